package pass

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
)

// Override is one entry of the config's overrides.
type Override struct {
	Match
	Overrides release.Overrides
	Hook      HookChange
	Reason    string
}

// HookChange is what an override sets on a hook. A field that is zero stays the chart's.
type HookChange struct {
	Policies         release.Policies
	Weight, Deadline *int
}

// Match chooses an override's objects. Its globs have been checked.
type Match struct {
	Kind                     string
	Name, Subchart, Template string // globs
	Event                    release.Events
	Selector                 release.Selector
	Labels                   string // the selector as it was given
}

func (m Match) String() string {
	text := fmt.Sprintf("kind %s, name %s, event %s", cmp.Or(m.Kind, "any"), cmp.Or(m.Name, "any"),
		cmp.Or(m.Event.String(), "any"))
	for _, field := range [][2]string{{"subchart", m.Subchart}, {"template", m.Template}, {"labels", m.Labels}} {
		if field[1] != "" {
			text += ", " + field[0] + " " + field[1]
		}
	}
	return text
}

// Matches reports whether the override is for the object.
func (m Match) Matches(o *release.Object) bool {
	// Argo CD's sync phases do not say which event they stand for; its delete phases do.
	events := o.Hook.Events | argocd.HookOf(o).Phases&release.Delete
	nameMatches, _ := path.Match(cmp.Or(m.Name, "*"), cmp.Or(o.Name, o.Origin().GenerateName))
	return nameMatches && (m.Kind == "" || strings.EqualFold(m.Kind, o.Kind)) &&
		(m.Event == 0 || events.Has(m.Event)) &&
		(m.Subchart == "" || o.IsFromSubchart(m.Subchart)) && (m.Template == "" || o.IsFromTemplate(m.Template)) &&
		m.Selector.Matches(o)
}

// rememberOverrides writes the rules that the config turns off or accepts onto
// an object that changed. An override may have matched a name or an event
// that the output no longer shows, and must still hold when it is read again.
func rememberOverrides(o *object) {
	if s := o.Overrides; len(s.Disable)+len(s.Accept) > 0 && o.Changed() {
		remember(o, release.AnnotationDisable, s.Disable)
		remember(o, release.AnnotationAccept, s.Accept)
	}
}

func remember(o *object, annotation string, rules []string) {
	if len(rules) > len(release.SplitList(o.Annotation(annotation))) {
		o.SetAnnotation(annotation, strings.Join(rules, ","))
	}
}
