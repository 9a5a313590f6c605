package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// lookupRule reports what is rendered without the cluster that it asks for.
var lookupRule = &pass.Rule{
	ID:     finding.RuleLookup,
	Phase:  pass.Inspect,
	Action: "Given a chart, reports the objects whose templates call `lookup`. A Secret that is left with an empty value is a warning.",
	Reason: "An engine renders with no cluster, so `lookup` always comes back empty.",
	Remedy: "Give the chart, as a value, what it would look up.",
	Run: func(p *pass.Pass) error {
		known := p.Settings.Changes
		if known == nil {
			return nil
		}
		for _, o := range p.Select(func(o *object) bool { return known.LooksUp[o.Identity()] && !o.ChangesInChart() && !o.NeverApplied }) {
			if o.IsSecret() && lacksValue(o) {
				p.Warn(o, "Its template calls `lookup`, which finds nothing here, and it has an empty value.", finding.Lost)
			} else if !known.Carried {
				p.Note(o, "Its template calls `lookup`, which finds nothing here. It may differ from what Helm would apply.")
			}
		}
		return nil
	},
}

func lacksValue(secret *object) bool {
	keys := 0
	for _, field := range []string{"data", "stringData"} {
		for _, value := range yaml.Fields(secret.Get(field)) {
			if keys++; yaml.Text(value) == "" {
				return true
			}
		}
	}
	return keys == 0
}

// releaseStateRule reports the Jobs that count on a revision which never goes up.
var releaseStateRule = &pass.Rule{
	ID:     finding.RuleReleaseState,
	Phase:  pass.Inspect,
	After:  []string{finding.RuleOrdinaryJobTTL, finding.RuleOnChange},
	Action: "Given a chart, reports an ordinary Job with the revision in its name. `check` also reports all that differs when the chart is rendered as an upgrade.",
	Reason: "For an engine each render is an install: `.Release.Revision` is 1 and `.Release.IsUpgrade` is false.",
	Remedy: volatile.RevisionRemedy,
	Run: func(p *pass.Pass) error {
		known := p.Settings.Changes
		if known == nil {
			return nil
		}
		for _, job := range p.Select(func(o *object) bool {
			return known.NamedByRevision[o.Identity()] && o.Tracked && !o.HasAnnotation(release.AnnotationDigest) && !volatile.IsReplaced(o)
		}) {
			p.Warn(job, volatile.RevisionMessage, finding.Stuck)
		}
		return nil
	},
}

// secretInFileRule changes nothing. It names a finding of the command line, which knows where the output goes.
var secretInFileRule = &pass.Rule{
	ID:     finding.RuleSecretInFile,
	Phase:  pass.Inspect,
	Action: "Warns once when the values of Secrets are written to a file. It never fails a run.",
	Reason: "Whoever can read the file, or the repository that it is committed to, can read them.",
	Remedy: "Encrypt the files before you commit them, or keep these Secrets out of the chart.",
}
