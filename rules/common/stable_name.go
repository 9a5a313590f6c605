package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// KeepsGenerateName holds the hooks that are to have no fixed name.
var KeepsGenerateName = pass.Result[map[*object]bool]{Of: finding.RuleGeneratedData}

// stableNameRule names the hooks that have only generateName.
var stableNameRule = &pass.Rule{
	ID:       finding.RuleStableName,
	Phase:    pass.Classify,
	Requires: []string{finding.RuleOverride},
	After:    []string{finding.RuleNeverRuns, finding.RuleGeneratedData},
	Run: func(p *pass.Pass) error {
		generated := KeepsGenerateName.Get(p)
		for _, o := range p.Editable(func(o *object) bool { return o.IsHook() && o.Name == "" && !generated[o] }) {
			// The release's name keeps two releases in one namespace apart.
			owner := o.Label(release.InstanceLabel)
			// Other names are in clusters already, and a new one would run the Job again or leave the old object
			// behind.
			if owner == "" && !o.IsLeftInPlace() && !o.IsInstallOnly() {
				owner = p.Settings.ReleaseName
			}
			const named = "Has a stable name in place of generateName."
			if owner != "" {
				p.Note(o, named)
			} else {
				warning := p.Warn(o,
					named+" Another release of this chart in the namespace would get the same name, and replace it.")
				warning.Advise("Give it the label " + release.InstanceLabel +
					", or install each release in a namespace of its own.")
				if !o.IsLeftInPlace() && !o.IsInstallOnly() {
					warning.Advise("Set %s.", finding.ReleaseName)
				}
			}
			p.Rename(o, p.SuffixedName(o, "-"+release.Hash([]byte(o.Origin().GenerateName+"\x00"+owner))))
		}
		return nil
	},
}
