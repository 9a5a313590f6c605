// Package pass is what a rule works with: the release, the user's settings, and the results of earlier rules.
package pass

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

type object = release.Object

// Pass is one run of a list of rules over a release.
type Pass struct {
	*release.Release
	Settings Settings
	// Output is the objects to print, if a rule has chosen an order for them.
	Output []*object

	rule    *Rule
	said    []*finding.Difference
	results map[string]any // by rule, each read through its typed Result
}

// New starts a run.
func New(r *release.Release, settings Settings) *Pass {
	for _, o := range r.Objects() {
		// An author who kept it from Argo CD meant it to be kept under any engine.
		o.Keep = o.Keep || argocd.HasSyncOption(o, argocd.NoDelete)
	}
	return &Pass{Release: r, Settings: settings, results: map[string]any{}}
}

// Run runs one rule, unless it is turned off.
func (p *Pass) Run(rule *Rule) error {
	if slices.Contains(p.Settings.Disable, rule.ID) {
		return nil
	}
	p.rule = rule
	return rule.Run(p)
}

// Rule returns the running rule's ID.
func (p *Pass) Rule() string { return p.rule.ID }

// Finish ends the run, after the last rule.
func (p *Pass) Finish() {
	for _, o := range p.Objects() {
		rememberOverrides(o)
		o.Tidy()
	}
}

// MayEdit reports whether the user lets the running rule touch o.
func (p *Pass) MayEdit(o *object) bool {
	return !o.Overrides.LeaveAlone && !slices.Contains(o.Overrides.Disable, p.rule.ID)
}

// Editable returns the matching objects that the running rule may touch.
func (p *Pass) Editable(match func(*object) bool) []*object {
	return p.Select(func(o *object) bool { return match(o) && p.MayEdit(o) })
}

// InOutputOrder returns the objects as they will be printed, where a rule has sorted them.
func (p *Pass) InOutputOrder() []*object {
	if p.Output != nil {
		return p.Output
	}
	return p.Objects()
}

// Copy adds a hook of the given events that is a copy of o, under a free name with the suffix.
func (p *Pass) Copy(o *object, suffix string, events release.Events) *object {
	clone := p.Release.Copy(o, suffix, events)
	argocd.Forget(clone)
	return clone
}

// RenameEach gives objects new names. Every reference follows, in the objects that the running rule may touch.
func (p *Pass) RenameEach(objects []*object, nameOf func(*object) string) {
	names := map[release.Key]string{}
	var users []*object
	for _, o := range objects {
		old := o.Key
		users = append(users, p.Referrers(old)...)
		p.Rename(o, nameOf(o))
		names[old] = o.Name
	}
	followed := map[*object]bool{}
	for _, user := range users {
		if !followed[user] && p.MayEdit(user) {
			followed[user] = true
			p.Follow(user, names)
		}
	}
}
