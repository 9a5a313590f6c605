package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

// Override is one entry of the config's overrides.
type Override struct {
	Kind     string
	Name     string // a glob
	Event    release.Events
	Steering release.Steering
}

// Overrides applies what the user asks for single objects.
var Overrides = &Rule{
	ID:       "override",
	Action:   "Applies the config's overrides and the `rehook/` annotations. Warns of an override that matches nothing.",
	Reason:   "Users must be able to steer without forking a chart, and a renamed object must not silently escape its override.",
	Remedy:   "Correct the override's kind, name or event, or remove it.",
	Required: true,
	Run: func(p *Pass) error {
		matched := make([]bool, len(p.Settings.Overrides))
		for _, o := range p.Objects() {
			if o.IsHelper() {
				o.Steering.LeaveAlone = true
				continue
			}
			for i, override := range p.Settings.Overrides {
				if override.Matches(o) {
					matched[i] = true
					override.addTo(o)
				}
			}
			if err := o.Steering.Validate(); err != nil {
				return o.Place.Errorf("%s: %w", o, err)
			}
			if o.Steering.OnChange && !o.IsJob() {
				return o.Place.Errorf("%s: only a Job can run %s", o, release.RunOnChange)
			}
			p.changeRole(o)
		}
		for i, override := range p.Settings.Overrides {
			if !matched[i] {
				p.warn(nil, fmt.Sprintf("Override %d (%s) matches no object.", i+1, override))
			}
		}
		return nil
	},
}

func (v Override) String() string {
	return fmt.Sprintf("kind %s, name %s, event %s", cmp.Or(v.Kind, "any"), cmp.Or(v.Name, "any"), cmp.Or(v.Event.String(), "any"))
}

// Matches reports whether the override is for the object.
func (v Override) Matches(o *release.Object) bool {
	// Argo CD's sync phases do not say which event they stand for; its delete phases do.
	events := o.Helm.Events | o.Argo().Phases&release.Delete
	// The pattern was checked with the options.
	nameMatches, _ := path.Match(cmp.Or(v.Name, "*"), cmp.Or(o.Name, o.Origin.GenerateName))
	return nameMatches && (v.Kind == "" || strings.EqualFold(v.Kind, o.Kind)) && (v.Event == 0 || events.Has(v.Event))
}

func (v Override) addTo(o *object) {
	s, wanted := &o.Steering, v.Steering
	s.Disable, s.Accept = union(s.Disable, wanted.Disable), union(s.Accept, wanted.Accept)
	// rehook's own output has had its overrides, under the chart's names.
	if o.HasAnnotation(release.AnnotationOverridden) || o.HasAnnotation(release.AnnotationCopyOf) {
		return
	}
	s.OnChange = s.OnChange || wanted.OnChange
	if !wanted.Drop && !wanted.LeaveAlone && !wanted.Ordinary && wanted.Events == 0 {
		return
	}
	// Chosen by event, an override spares the hook's other events.
	if others := cmp.Or(s.Events, o.Helm.Events) &^ v.Event; v.Event != 0 && others != 0 && (wanted.Drop || wanted.Events != 0) {
		wanted.Drop, wanted.Events = false, others|wanted.Events
	}
	s.Drop, s.LeaveAlone, s.Ordinary, s.Events = wanted.Drop, wanted.LeaveAlone, wanted.Ordinary, wanted.Events
}

func (p *Pass) changeRole(o *object) {
	switch s := o.Steering; {
	case s.Drop:
		p.Remove(o)
		p.report(Finding{Object: o, Message: "Dropped, as an override asks.", Remedy: "Nothing.", Effects: []Effect{Skipped}})
		return
	case s.Ordinary:
		o.RemoveHelmHook()
		o.RemoveArgoHook()
		o.Tracked, o.Events, o.Helm.Events, o.Helm.Unknown = true, 0, 0, ""
	case s.Events != 0:
		o.RemoveArgoHook()
		if !o.Helm.Declared {
			o.Policies = release.BeforeCreation
		}
		o.Tracked, o.Events = false, s.Events
		o.Helm.Declared, o.Helm.Events, o.Helm.Unknown = true, s.Events, ""
	case !s.OnChange:
		return
	}
	o.MarkOverridden()
}

// rememberSteering writes the rules that the config turns off or accepts onto
// an object that changed. An override may have matched a name or an event
// that the output no longer shows, and must still hold when it is read again.
func rememberSteering(o *object) {
	if s := o.Steering; len(s.Disable)+len(s.Accept) > 0 && o.Changed() {
		remember(o, release.AnnotationDisable, s.Disable)
		remember(o, release.AnnotationAccept, s.Accept)
	}
}

func remember(o *object, annotation string, rules []string) {
	if len(rules) > len(release.SplitList(o.Annotation(annotation))) {
		o.SetAnnotation(annotation, strings.Join(rules, ","))
	}
}

func union(a, b []string) []string {
	for _, value := range b {
		if !slices.Contains(a, value) {
			a = append(slices.Clip(a), value)
		}
	}
	return a
}
