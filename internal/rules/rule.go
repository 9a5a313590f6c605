// Package rules holds the rules, one a file. A rule changes the release through
// its model and reports findings; the transform package says which run, and in
// which order.
package rules

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// Rule is one step of a transformation. docs/rules.md is generated from these.
type Rule struct {
	ID       string
	Action   string // what it does
	Reason   string // why
	Remedy   string // what to do about its findings
	Required bool   // the output would be wrong without it, so it cannot be turned off
	Run      func(*Pass) error
}

// Severity ranks findings.
type Severity int

// An Error is a known risk to data or privileges.
const (
	Note Severity = iota
	Warning
	Error
)

// Effect is a way in which the engine's behaviour differs from Helm's.
type Effect string

// The effects, as docs/conformance.md defines them.
const (
	Stuck   Effect = "stuck"
	Skipped Effect = "skipped"
	Rights  Effect = "rights"
	Lost    Effect = "state"
	Extra   Effect = "extra"
	Timing  Effect = "timing"
	Order   Effect = "order"
	Left    Effect = "left"
)

// Finding says what will happen to an object. The message does not name that
// object, so that equal findings can be shown as one.
type Finding struct {
	Rule     string
	Severity Severity
	Accepted bool
	Object   *object
	Related  []*object
	Message  string
	Remedy   string // the rule's, if empty
	Effects  []Effect
	Snippet  string
}

type object = release.Object

// Pass is one run of a list of rules over a release.
type Pass struct {
	*release.Release
	Settings Settings
	Findings []Finding
	// Output is the objects to print, if a rule has chosen an order for them.
	Output []*object

	rule *Rule
	plan plan
}

// NewPass starts a run.
func NewPass(r *release.Release, settings Settings) *Pass {
	return &Pass{Release: r, Settings: settings, plan: newPlan()}
}

// Run runs one rule, unless it is turned off.
func (p *Pass) Run(rule *Rule) error {
	if slices.Contains(p.Settings.Disable, rule.ID) {
		return nil
	}
	p.rule = rule
	return rule.Run(p)
}

// Finish ends the run, after the last rule.
func (p *Pass) Finish() {
	for _, o := range p.Objects() {
		rememberSteering(o)
		o.Tidy()
	}
}

// mayEdit reports whether the user lets the running rule touch o.
func (p *Pass) mayEdit(o *object) bool {
	return !o.Steering.LeaveAlone && !slices.Contains(o.Steering.Disable, p.rule.ID)
}

// editable returns the matching objects that the running rule may touch.
func (p *Pass) editable(match func(*object) bool) []*object {
	return p.Select(func(o *object) bool { return match(o) && p.mayEdit(o) })
}

func (p *Pass) hooksAt(events release.Events) []*object {
	return p.Select(func(o *object) bool { return o.RunsAt(events) })
}

// runnablesAt returns the Jobs, Pods and Workflows of the events, in Helm's order.
func (p *Pass) runnablesAt(events release.Events) []*object {
	return release.InHelmOrder(p.Select(func(o *object) bool { return o.RunsAt(events) && o.IsRunnable() }))
}

func (p *Pass) report(f Finding) {
	f.Rule, f.Remedy = p.rule.ID, cmp.Or(f.Remedy, p.rule.Remedy)
	f.Accepted = slices.Contains(p.Settings.Accept, f.Rule)
	if f.Object != nil {
		if slices.Contains(f.Object.Steering.Disable, f.Rule) {
			return
		}
		f.Accepted = f.Accepted || slices.Contains(f.Object.Steering.Accept, f.Rule)
	}
	p.Findings = append(p.Findings, f)
}

func (p *Pass) note(o *object, message string, effects ...Effect) {
	p.report(Finding{Severity: Note, Object: o, Message: message, Effects: effects})
}

func (p *Pass) warn(o *object, message string, effects ...Effect) {
	p.report(Finding{Severity: Warning, Object: o, Message: message, Effects: effects})
}

// removeEvents takes events from a hook, and the hook from the release if it has no other.
func (p *Pass) removeEvents(o *object, events release.Events) {
	o.Events &^= events
	if o.Events == 0 && !o.Tracked {
		p.Remove(o)
	}
}

// renameWithUsers renames an object, and has those follow that the running rule may touch.
func (p *Pass) renameWithUsers(o *object, name string) {
	old := o.Key
	p.Rename(o, name)
	for _, user := range p.Users(old) {
		if p.mayEdit(user) {
			p.Follow(user, map[release.Key]string{old: name})
		}
	}
}
