// Package hints holds the guesses about a release, which rest on words in names and scripts, for the rules and the
// judge alike.
// It changes nothing.
package hints

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

type object = release.Object

// IsHookOfAnyEngine also holds for Argo CD's own hooks where no rule has read them.
func IsHookOfAnyEngine(o *object) bool { return o.IsHook() || argocd.HookOf(o).Phases != 0 }

// CloudIdentity returns the annotation that shows one, or "".
func CloudIdentity(account, user *object) string {
	for _, annotations := range []*yaml.Node{
		account.Get("metadata", "annotations"), yaml.Get(user.PodTemplate(), "metadata", "annotations"),
	} {
		for key := range yaml.Fields(annotations) {
			switch domain, name, _ := strings.Cut(key, "/"); domain {
			case "eks.amazonaws.com", "iam.gke.io", "azure.workload.identity", "pod-identity.alibabacloud.com":
				return key
			case "vault.hashicorp.com", "vault.security.banzaicloud.io":
				if strings.HasSuffix(name, "role") {
					return key
				}
			}
		}
	}
	return ""
}

// PastedFields returns the fields of o that only the API server may set.
func PastedFields(o *release.Object) []string {
	var fields []string
	for _, field := range []string{"uid", "resourceVersion"} {
		if yaml.Text(o.Get("metadata", field)) != "" {
			fields = append(fields, field)
		}
	}
	if o.IsJob() && !yaml.True(o.Get("spec", "manualSelector")) &&
		slices.ContainsFunc([]string{"", "batch.kubernetes.io/"}, func(prefix string) bool {
			return o.Get("spec", "selector", "matchLabels", prefix+"controller-uid") != nil
		}) {
		fields = append(fields, "selector")
	}
	return fields
}

// HasControllerOf reports whether the controller that serves o comes with the release.
func HasControllerOf(r *release.Release, o *object) bool {
	if o.Kind == "StorageClass" {
		return len(r.Named(release.Key{Group: o.Group, Kind: "CSIDriver", Name: yaml.Text(o.Get("provisioner"))})) > 0
	}
	if !o.ProvidesSecrets() {
		return false
	}
	image := map[string]string{"cert-manager.io": "cert-manager-controller", "external-secrets.io": "external-secrets",
		"bitnami.com": "sealed-secrets"}[o.Group]
	workloads := r.Select(func(o *object) bool { return o.Tracked && o.IsWorkload() })
	return len(workloads) > 0 && r.Definition(o) != nil || slices.ContainsFunc(workloads, func(workload *object) bool {
		return slices.ContainsFunc(workload.Containers(), func(c *yaml.Node) bool {
			return strings.Contains(yaml.Text(c, "image"), image)
		})
	})
}
