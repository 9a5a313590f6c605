package hints

import (
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// MissingFinalizers reports the ApplicationSets whose applications would not run PostDelete.
func MissingFinalizers(r *release.Release, version argocd.Version, report Report) {
	if version.IsSet() && version.Has(argocd.KeepsHookFinalizers) {
		return
	}
	for _, o := range r.Select(argocd.LacksFinalizers) {
		f := finding.Finding{Rule: finding.RuleApplicationSetFinalizers, Severity: finding.Warning, Remedy: "Set `--argocd-version`.", Effects: []string{finding.Skipped}, Message: "On Argo CD 2.10 its applications never run their PostDelete hooks."}
		if !version.IsSet() {
			f.FixedIn = argocd.KeepsHookFinalizers.Since.String()
		} else {
			f.Severity = finding.Error
			f.Remedy = "List " + strings.Join(argocd.PostDeleteFinalizers, " and ") + " wherever its template or templatePatch sets finalizers."
		}
		report(o, f)
	}
}
