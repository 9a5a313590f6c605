package common

import (
	"cmp"
	"fmt"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// overrideRule applies what the user asks for single objects.
var overrideRule = &pass.Rule{
	ID:         finding.RuleOverride,
	Phase:      pass.Classify,
	Standalone: true,
	Required:   true,
	Run: func(p *pass.Pass) error {
		overrides := p.Settings.Overrides
		matched, changedHook := make([]bool, len(overrides)), make([]bool, len(overrides))
		knowsTemplates := false
		for _, o := range p.Objects() {
			if o.IsHelper() {
				o.Overrides.LeaveAlone = true
				continue
			}
			knowsTemplates = knowsTemplates || o.Template() != ""
			// rehook's own output has had its overrides, under the chart's names.
			isOutput := o.HasAnnotation(release.AnnotationOverridden) || o.HasAnnotation(release.AnnotationCopyOf)
			var matching []int
			for i, override := range overrides {
				if override.Matches(o) {
					matched[i], matching = true, append(matching, i)
					apply(override, o, isOutput)
				}
			}
			if err := o.Overrides.Validate(); err != nil {
				return o.Place.Errorf("%s: %w", o, err)
			}
			if o.Overrides.OnChange && !o.IsJob() {
				return o.Place.Errorf("%s: only a Job can run %s", o, release.RunOnChange)
			}
			if p.Settings.Standalone {
				continue
			}
			changeRole(p, o)
			for _, i := range matching {
				changes := isOutput || !o.Removed() && !o.Overrides.LeaveAlone && changeHook(o, overrides[i].Hook)
				changedHook[i] = changedHook[i] || changes || o.Removed()
				if reason := overrides[i].Reason; reason != "" && (changes || !onlyChangesHooks(overrides[i])) {
					p.Note(o, fmt.Sprintf("Override %d applies. Its reason: %s", i+1, reason))
				}
			}
		}
		for i, override := range overrides {
			var problem string
			switch {
			case !matched[i] && !knowsTemplates && override.Subchart+override.Template != "":
				problem = `matches no object: the input has lost Helm's "# Source:" comments, which tell an object's ` +
					`subchart and template.`
			case !matched[i]:
				problem = "matches no object."
			case !changedHook[i] && override.Hook != pass.HookChange{} && !p.Settings.Standalone:
				problem = "matches no hook that can take its deletePolicy, weight or deadline."
			default:
				continue
			}
			if override.Reason != "" {
				problem += " Its reason: " + override.Reason
			}
			p.Warn(nil, fmt.Sprintf("Override %d (%s) %s", i+1, override.Match, problem))
		}
		return nil
	},
}

func onlyChangesHooks(v pass.Override) bool {
	s := v.Overrides
	return !s.ChangesRole() && !s.LeaveAlone && len(s.Accept)+len(s.Disable) == 0
}

func apply(v pass.Override, o *object, isOutput bool) {
	s, wanted := &o.Overrides, v.Overrides
	s.Disable, s.Accept = release.Union(s.Disable, wanted.Disable), release.Union(s.Accept, wanted.Accept)
	if isOutput {
		return
	}
	s.OnChange = s.OnChange || wanted.OnChange
	if !wanted.Drop && !wanted.LeaveAlone && !wanted.Ordinary && wanted.Events == 0 {
		return
	}
	// Chosen by event, an override spares the hook's other events.
	if others := cmp.Or(s.Events, o.Hook.Events) &^ v.Event; v.Event != 0 && others != 0 &&
		(wanted.Drop || wanted.Events != 0) {
		wanted.Drop, wanted.Events = false, others|wanted.Events
	}
	s.Drop, s.LeaveAlone, s.Ordinary, s.Events = wanted.Drop, wanted.LeaveAlone, wanted.Ordinary, wanted.Events
}

func changeRole(p *pass.Pass, o *object) {
	switch s := o.Overrides; {
	case s.Drop:
		p.Remove(o)
		p.Note(o, "Dropped, as an override asks.")
		return
	case s.Ordinary:
		o.RemoveHelmHook()
		argocd.RemoveHook(o)
		o.Tracked, o.Events, o.Hook.Events, o.Hook.Unknown = true, 0, 0, ""
	case s.Events != 0:
		argocd.RemoveHook(o)
		if !o.Hook.Declared {
			o.Policies = release.BeforeCreation
		}
		o.Tracked, o.Events = false, s.Events
		o.Hook.Declared, o.Hook.Events, o.Hook.Unknown = true, s.Events, ""
	case !s.OnChange:
		return
	}
	o.MarkOverridden()
}
