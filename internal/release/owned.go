package release

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// injectorAnnotations ask cert-manager or OpenShift to write an object's caBundle.
var injectorAnnotations = []string{
	"cert-manager.io/inject-ca-from", "cert-manager.io/inject-ca-from-secret", "cert-manager.io/inject-apiserver-ca",
	"service.beta.openshift.io/inject-cabundle",
}

// InjectedBundles returns the caBundles that someone else is to write: those that hold no certificate, and all of an
// object that asks for an injector.
func (o *Object) InjectedBundles() []Field {
	var bundles []Field
	switch {
	case o.IsWebhook():
		bundles = o.Find("webhooks.*.clientConfig.caBundle")
	case o.Is("apiregistration.k8s.io", "APIService"):
		bundles = o.Find("spec.caBundle")
	case o.IsCRD() && o.MayContain("ReviewVersions"): // a rare first letter makes the search fast
		bundles = o.Find("spec.conversion.webhook.clientConfig.caBundle")
	}
	isInjected := slices.ContainsFunc(injectorAnnotations, func(key string) bool {
		return o.Annotation(key) != "" && o.Annotation(key) != "false"
	})
	return only(bundles, func(f Field) bool {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(yaml.Text(f.Value)))
		// Other text is for a later tool to replace, as are ${CA} and <path:ca>.
		return isInjected ||
			err == nil && !bytes.Contains(decoded, []byte("-----BEGIN")) && !bytes.ContainsAny(decoded, "$<")
	})
}

// FailsClosed reports whether a webhook refuses a request when its server is away.
func FailsClosed(webhook *yaml.Node) bool { return yaml.Text(webhook, "failurePolicy") != "Ignore" }

// FailsOpen reports whether it configures webhooks, none of which [FailsClosed].
func (o *Object) FailsOpen() bool {
	return o.IsWebhook() && !slices.ContainsFunc(yaml.Items(o.Get("webhooks")), FailsClosed)
}

// AggregatedRules returns the rules of a ClusterRole that Kubernetes fills from other roles, if it spells them out.
func (o *Object) AggregatedRules() []Field {
	if len(o.aggregationSelectors()) == 0 {
		return nil
	}
	return o.Find("rules")
}

// Scaled is a workload that states its replicas, although an autoscaler of the release sets them.
type Scaled struct {
	Workload, Autoscaler *Object
	Replicas             Field
}

// IsDefault reports whether the workload starts with as many pods if it states none.
func (s Scaled) IsDefault() bool { return isNull(s.Replicas) || s.Replicas.Value.Value == "1" }

// Autoscaled finds them. With no replicas at all a HorizontalPodAutoscaler stands still, so that is the user's choice.
func (r *Release) Autoscaled() []Scaled {
	var all []Scaled
	seen := map[*Object]bool{}
	for _, autoscaler := range r.Select(func(o *Object) bool {
		return !o.NeverApplied && (o.Is("autoscaling", "HorizontalPodAutoscaler") || o.Is("keda.sh", "ScaledObject"))
	}) {
		ref := autoscaler.Get("spec", "scaleTargetRef")
		key := Key{Group: "apps", Kind: cmp.Or(yaml.Text(ref, "kind"), "Deployment")}
		key.Namespace, key.Name = autoscaler.Namespace, yaml.Text(ref, "name")
		if group, _, versioned := strings.Cut(yaml.Text(ref, "apiVersion"), "/"); versioned {
			key.Group = group
		} else if group != "" {
			key.Group = ""
		}
		for _, workload := range r.Named(key) {
			for _, replicas := range workload.Find("spec.replicas") {
				if !seen[workload] && (!isZero(replicas) || autoscaler.IsCustom()) {
					seen[workload], all = true, append(all, Scaled{workload, autoscaler, replicas})
				}
			}
		}
	}
	return all
}
