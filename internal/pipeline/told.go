package pipeline

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// told holds the rules' findings by object and effect. Where a rule has said why an object comes to some harm, the judge does not say it again.
type told map[topic][]mention

type topic struct {
	object finding.Object
	effect string
}

type mention struct {
	*finding.Finding
	asRelated bool
}

// outcomes are the rules under which the judge says what happens without knowing why.
var outcomes = []string{finding.RuleOverride, finding.RuleMissingNeed, finding.RuleLifecycle, finding.RuleLeftBehind, finding.RuleHookOrder, finding.RuleStages}

func toldBy(p *pass.Pass) told {
	index := told{}
	for f := range p.Reported {
		for _, effect := range f.Effects {
			index[topic{f.Object, effect}] = slices.Insert(index[topic{f.Object, effect}], 0, mention{f, false})
			for _, related := range f.Related {
				index[topic{related, effect}] = append(index[topic{related, effect}], mention{f, true})
			}
		}
	}
	return index
}

// explains reports whether a rule's finding stands for the judge's, and gives it what the judge knows besides.
func (t told) explains(judged finding.Finding) bool {
	if len(judged.Effects) == 0 {
		return false
	}
	mentions := t[topic{judged.Object, judged.Effects[0]}]
	i := slices.IndexFunc(mentions, func(m mention) bool { return m.standsFor(judged) })
	if i < 0 {
		return false
	}
	f := mentions[i]
	f.Breaks = f.Breaks || f.Severity == finding.Warning && judged.Severity == finding.Error
	f.Steps = release.Union(f.Steps, judged.Steps)
	return true
}

func (m mention) standsFor(judged finding.Finding) bool {
	switch {
	case judged.Severity == finding.Note, judged.Rule == finding.RuleOverride:
		// Only the rule that left an object out knows whether the user asked for that.
		return true
	case m.Rule != judged.Rule && (m.Severity == finding.Note || !slices.Contains(outcomes, judged.Rule)):
		return false
	}
	return !m.asRelated || slices.Contains(judged.Related, m.Object)
}
