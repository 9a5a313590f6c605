package pass

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// What a rule can say of its own work. What follows from that is for the judge to say.
var (
	edit    = &finding.Cause{Grade: finding.Edited, Message: "%s"}
	doubt   = &finding.Cause{Grade: finding.Differs, Message: "%s", Title: "Check what rehook has done"}
	refusal = &finding.Cause{Grade: finding.Stops, Message: "%s", Title: "rehook does not take this risk unasked"}
)

// Note reports a change that needs no decision. The object is nil if it is about the whole run.
func (p *Pass) Note(o *object, message string, related ...*object) *finding.Difference {
	return p.say(edit.Of(message), o, related)
}

// Warn reports a change that the user should check, or one that the rule could not make.
func (p *Pass) Warn(o *object, message string, related ...*object) *finding.Difference {
	return p.say(doubt.Of(message), o, related)
}

// Refuse stops the run, unless the user accepts the rule.
func (p *Pass) Refuse(o *object, message string, related ...*object) *finding.Difference {
	return p.say(refusal.Of(message), o, related)
}

func (p *Pass) say(d finding.Difference, o *object, related []*object) *finding.Difference {
	d.Rule, d.Object, d.Related = p.rule.ID, o.Describe(), release.Describe(related)
	if o == nil || !slices.Contains(o.Overrides.Disable, d.Rule) {
		p.said = append(p.said, &d)
	}
	return &d
}

// Said returns what the rules have reported, in their order.
func (p *Pass) Said() []finding.Difference {
	var all []finding.Difference
	for _, d := range p.said {
		all = append(all, *d)
	}
	return all
}
