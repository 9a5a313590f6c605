package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// stableNameRule names the hooks that have only generateName.
var stableNameRule = &pass.Rule{
	ID:       finding.RuleStableName,
	Phase:    pass.Classify,
	Requires: []string{finding.RuleOverride},
	After:    []string{finding.RuleNeverRuns, finding.RuleGeneratedData},
	Action:   "Gives a hook with `generateName` a name that is the same at every render.",
	Reason:   "kustomize, `kubectl apply` and Argo CD's delete hooks refuse an object with no name, and generated names pile up.",
	Remedy:   "Nothing.",
	Run: func(p *pass.Pass) error {
		generated := p.Results.Generated.Get(p)
		for _, o := range p.Editable(func(o *object) bool { return o.IsHook() && o.Name == "" && !generated[o] }) {
			// The release's name keeps two releases in one namespace apart.
			owner := o.Label(release.InstanceLabel)
			// Other names are in clusters already, and a new one would run the Job again or leave the old object behind.
			if owner == "" && !o.IsLeftInPlace() && !o.IsInstallOnly() {
				owner = p.Settings.ReleaseName
			}
			f := finding.Finding{Message: "Has a stable name in place of generateName."}
			if owner == "" {
				f.Severity = finding.Warning
				f.Message += " Another release of this chart in the namespace would get the same name, and replace it."
				f.Remedy = "Give it the label " + release.InstanceLabel + ", or install each release in a namespace of its own."
				if !o.IsLeftInPlace() && !o.IsInstallOnly() {
					f.Remedy = "Set `--release-name`."
				}
			}
			p.Report(o, f)
			p.Rename(o, p.SuffixedName(o, "-"+release.Hash([]byte(o.Origin().GenerateName+"\x00"+owner))))
		}
		return nil
	},
}
