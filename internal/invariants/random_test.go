package invariants

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rehook/rehook/internal/property"
	"github.com/rehook/rehook/transform"
)

// Few names make clashes and sharing likely. One leaves no room for a suffix, and one is another's copy.
var names = []string{"a", "a", "b", "b", "a-post-delete", strings.Repeat("long-", 12) + "end"}

type generator struct{ *rapid.T }

func (g generator) pick(label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(g.T, label)
}

func (g generator) name() string { return g.pick("name", names...) }

func (g generator) some(label string, least, most int, choices ...string) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(choices), least, most, rapid.ID).Draw(g.T, label)
}

func (g generator) annotations(kind string) string {
	text := ""
	events := g.some("events", 0, 3, "pre-install", "pre-upgrade", "post-install", "post-upgrade", "pre-delete",
		"post-delete", "test", "pre-rollback")
	if len(events) == 0 {
		if kind == "Deployment" {
			return g.pick("wave", "", "    argocd.argoproj.io/sync-wave: \"-2\"\n",
				"    argocd.argoproj.io/sync-wave: \"3\"\n")
		}
		return ""
	}
	text += "    helm.sh/hook: " + strings.Join(events, ",") + "\n"
	text += g.pick("weight", "", "    helm.sh/hook-weight: \"-1\"\n", "    helm.sh/hook-weight: \"1\" # later\n")
	if policies := g.some("policies", 0, 2, "hook-succeeded", "before-hook-creation",
		"hook-failed"); len(policies) > 0 {
		text += "    helm.sh/hook-delete-policy: " + strings.Join(policies, ",") + "\n"
	}
	if kind == "Job" && rapid.IntRange(0, 7).Draw(g.T, "pinned") == 7 {
		text += "    argocd.argoproj.io/hook: " + g.pick("phase", "PreSync", "Sync", "PostSync", "PostDelete") + "\n"
	}
	return text
}

func (g generator) pod(restart string) string {
	volumes := ""
	for i, kind := range g.some("volumes", 0, 2, "secret: {secretName: %s}", "configMap: {name: %s}",
		"persistentVolumeClaim: {claimName: %s}") {
		volumes += fmt.Sprintf("{name: v%d, "+kind+"}, ", i, g.name())
	}
	return fmt.Sprintf("{restartPolicy: %s, %s containers: [{name: main, image: example.org/shop}], volumes: [%s]}",
		restart, g.pick("account", "", "serviceAccountName: a,", "serviceAccountName: a,", "serviceAccount: b,"),
		volumes)
}

func (g generator) object() (kind, name, text string) {
	kind = g.pick("kind", "Job", "Job", "Job", "Pod", "Deployment", "ServiceAccount", "ServiceAccount", "Role",
		"ClusterRole",
		"RoleBinding", "ClusterRoleBinding", "Secret", "ConfigMap", "PersistentVolumeClaim",
		"ValidatingWebhookConfiguration")
	apiVersion, body := "v1", ""
	switch kind {
	case "Job":
		apiVersion, body = "batch/v1", "spec:\n"+g.pick("ttl", "", "", "  ttlSecondsAfterFinished: 0\n")+
			"  template:\n    spec: "+g.pod("Never")
	case "Pod":
		body = "spec: " + g.pod("Never")
	case "Deployment":
		apiVersion, body = "apps/v1", "spec:\n  template:\n    spec: "+g.pod("Always")
	case "Role", "ClusterRole":
		apiVersion, body = "rbac.authorization.k8s.io/v1",
			"rules:\n- {apiGroups: [''], resources: [secrets], verbs: [get], resourceNames: [a]}"
	case "RoleBinding", "ClusterRoleBinding":
		apiVersion = "rbac.authorization.k8s.io/v1"
		body = fmt.Sprintf("roleRef: {kind: %s, name: %s}\nsubjects:",
			g.pick("role", strings.TrimSuffix(kind, "Binding"), "ClusterRole"), g.name())
		for _, subject := range g.some("subjects", 1, 2, "ServiceAccount, name: a, namespace: shop",
			"ServiceAccount, name: b, namespace: shop",
			"ServiceAccount, name: default, namespace: shop", "Group, name: 'system:serviceaccounts:shop'") {
			body += "\n- {kind: " + subject + "}"
		}
	case "Secret":
		body = "stringData: {key: value}"
	case "ValidatingWebhookConfiguration":
		apiVersion = "admissionregistration.k8s.io/v1"
	}
	name = g.name()
	text = fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: %s\n", apiVersion, kind, name)
	if !isClusterScoped(kind) {
		text += g.pick("namespace", "", "", "  namespace: shop\n")
	}
	if annotations := g.annotations(kind); annotations != "" {
		text += "  annotations:\n" + annotations
	}
	return kind, name, text + body + "\n"
}

func (g generator) release() string {
	var ordinary []string
	texts := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) [3]string {
		kind, name, text := generator{t}.object()
		return [3]string{kind, name, text}
	}), 1, 16).Draw(g.T, "objects")
	release := ""
	for _, object := range texts {
		// Helm refuses two ordinary objects of one identity.
		if id := object[0] + "/" + object[1]; strings.Contains(object[2], helmHook) || !slices.Contains(ordinary, id) {
			if release += "---\n" + object[2]; !strings.Contains(object[2], helmHook) {
				ordinary = append(ordinary, id)
			}
		}
	}
	return release
}

func (g generator) options(engine transform.Engine) transform.Options {
	options := transform.Options{
		Engine: engine, Namespace: "shop", Accept: allRules(), AllowEmpty: true,
		Lifecycle: g.pick("lifecycle", "both", "both", "both", "install", "upgrade"),
	}
	if engine == transform.ArgoCD {
		options.ArgoCDVersion = g.pick("version", "", "2.10", "2.13", "3.3")
		options.AnnotationsOnly = rapid.Bool().Draw(g.T, "no helpers")
		options.Event = g.pick("event", "", "", "", "", "", "pre-delete", "post-delete", "test")
	}
	if rapid.IntRange(0, 3).Draw(g.T, "no wait") == 3 {
		options.Wait = new(bool)
	}
	return options
}

func TestRandomReleases(t *testing.T) {
	for _, engine := range []transform.Engine{transform.ArgoCD, transform.Helm, transform.Flux, transform.Plain} {
		t.Run(string(engine), func(t *testing.T) {
			property.Check(t, 500, func(t *rapid.T) {
				g := generator{t}
				release, options := g.release(), g.options(engine)
				t.Log(tagged(release))
				check(t, release, "shop", options)
			})
		})
	}
}
