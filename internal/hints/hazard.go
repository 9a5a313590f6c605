package hints

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

type object = release.Object

// Report takes a finding about an object.
type Report func(o *object, f finding.Finding)

// OfAnyEngine reports the Workflows and ApplicationSets that fare ill whatever applies them.
func OfAnyEngine(r *release.Release, report Report) {
	unreachedOptOuts(r, under(finding.RuleWorkflowSidecars, report))
	httpHooks(r, under(finding.RuleWorkflowHTTPHook, report))
	vanishingSources(r, under(finding.RuleVanishingSource, report))
}

func under(rule string, report Report) Report {
	return func(o *object, f finding.Finding) {
		f.Rule = rule
		report(o, f)
	}
}
