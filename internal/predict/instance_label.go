package predict

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var overwrittenInstance = &cause{
	Rule: finding.RuleInstanceLabel, Grade: finding.Risk, Title: "A selector matches nothing",
	Message: "It selects objects whose label " + release.InstanceLabel + " is %s. " +
		"Argo CD overwrites that label with the Application's name, %s.",
}

// podSelectors are the keys under which custom resources select pods, whose labels Argo CD leaves alone.
var podSelectors = []string{"selector", "podSelector", "endpointSelector", "labelSelector", "workloadSelector"}

// checkInstanceLabel finds the selectors that lose their objects where Argo CD tracks by label.
func (a *argoCD) checkInstanceLabel() {
	if a.Application == nil || !a.writesInstanceLabel() {
		return
	}
	overwritten := map[string]bool{}
	for _, o := range a.objects {
		if value := o.Label(release.InstanceLabel); value != "" && value != a.Application.Name && !o.IsCRD() {
			overwritten[value] = true
		}
	}
	for _, o := range a.objects {
		if len(overwritten) == 0 || !o.IsCustom() && !o.Is(release.GroupRBAC, "ClusterRole") || o.PodSpec() != nil {
			continue
		}
		selectsServices := strings.Contains(o.Kind, "ServiceMonitor") || strings.Contains(o.Kind, "ServiceScrape")
		for _, parent := range []string{"spec", "aggregationRule"} {
			for key, selectors := range yaml.Fields(o.Get(parent)) {
				selectsPods := slices.Contains(podSelectors, key) && !selectsServices
				if selectsPods || !strings.Contains(strings.ToLower(key), "selector") {
					continue
				}
				for _, selector := range slices.Concat(yaml.Items(selectors), []*yaml.Node{selectors}) {
					if value := selectedInstance(selector); overwritten[value] {
						a.reportAt(finding.Syncs, o, overwrittenInstance.Of(value, a.Application.Name))
					}
				}
			}
		}
	}
}

func (a *argoCD) writesInstanceLabel() bool {
	if a.Application == nil || a.Application.Tracking == "" {
		return !a.Version.Has(argocd.AnnotationTracking)
	}
	return a.Application.Tracking != "annotation"
}

func selectedInstance(selector *yaml.Node) string {
	for _, expression := range yaml.Items(selector, "matchExpressions") {
		if yaml.Text(expression, "key") == release.InstanceLabel && yaml.Text(expression, "operator") == "In" {
			return strings.Join(yaml.Texts(expression, "values"), ",")
		}
	}
	return yaml.Text(selector, "matchLabels", release.InstanceLabel)
}
