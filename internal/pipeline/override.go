package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Override steers the objects that it matches.
type Override struct {
	Match Match `yaml:"match"`
	// Drop leaves the object out.
	Drop bool `yaml:"drop"`
	// LeaveAlone passes the object through unchanged.
	LeaveAlone bool `yaml:"leaveAlone"`
	// Events makes the object a hook of these Helm events.
	Events []string `yaml:"events"`
	// Ordinary makes a hook an ordinary object.
	Ordinary bool `yaml:"ordinary"`
	// Run is "on-change", to run a Job only when it or its Secrets and ConfigMaps have changed.
	Run string `yaml:"run"`
	// DeletePolicy replaces a hook's, in Helm's words: before-hook-creation, hook-succeeded, hook-failed.
	DeletePolicy []string `yaml:"deletePolicy"`
	// Weight replaces a hook's.
	Weight *int `yaml:"weight"`
	// Deadline is the activeDeadlineSeconds of a hook Job, Pod or Workflow.
	Deadline *int `yaml:"deadline"`
	// Disable lists the rules that pass the object over.
	Disable []string `yaml:"disable"`
	// Accept lists the rules whose findings on the object do not fail the run.
	Accept []string `yaml:"accept"`
	// Reason says why. Findings show it.
	Reason string `yaml:"reason"`
}

// Match chooses objects. Every field that is set must match. Globs are those of [path.Match].
type Match struct {
	Kind string `yaml:"kind"`
	// Name is a glob.
	Name string `yaml:"name"`
	// Event is a Helm event. With it, Drop and Events spare the hook's other events.
	Event string `yaml:"event"`
	// Subchart is a glob for the name or alias of a subchart, at any depth.
	Subchart string `yaml:"subchart"`
	// Template is a glob for the last parts of the template's path, such as templates/jobs/*.yaml.
	Template string `yaml:"template"`
	// Labels is a selector, such as "app.kubernetes.io/component=migration".
	Labels selector `yaml:"labels"`
}

// selector is text, so that a Match can be compared.
type selector string

// UnmarshalYAML also takes a map, as in matchLabels.
func (s *selector) UnmarshalYAML(n *yaml.Node) error {
	if yaml.IsScalar(n) {
		*s = selector(n.Value)
		return nil
	}
	var labels map[string]string
	err := n.Decode(&labels)
	var terms []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		terms = append(terms, key+"="+labels[key])
	}
	*s = selector(strings.Join(terms, ","))
	return err
}

func (v Override) parse() (pass.Override, error) {
	parsed := pass.Override{
		Overrides: release.Overrides{
			Drop: v.Drop, LeaveAlone: v.LeaveAlone, Ordinary: v.Ordinary, Disable: v.Disable, Accept: v.Accept,
		},
		Hook:   pass.HookChange{Weight: v.Weight, Deadline: v.Deadline},
		Reason: strings.Join(strings.Fields(v.Reason), " "),
	}
	s := &parsed.Overrides
	var matchErr, eventsErr, runErr, policyErr error
	parsed.Match, matchErr = v.Match.parse()
	s.Events, eventsErr = release.ParseEvents(v.Events)
	s.OnChange, runErr = release.ParseRun(v.Run)
	for _, policy := range v.DeletePolicy {
		policyErr = cmp.Or(policyErr, unless(policy != "", "deletePolicy has an empty item"),
			oneOf(policy, release.HelmPolicies[:]...))
	}
	parsed.Hook.Policies = release.HelmPolicies.Parse(v.DeletePolicy)
	changesHook := parsed.Hook != pass.HookChange{}
	return parsed, cmp.Or(
		matchErr, eventsErr, runErr, policyErr, s.Validate(), checkRules(v.Accept, v.Disable),
		unless(v.Deadline == nil || *v.Deadline > 0 && *v.Deadline <= math.MaxInt32,
			"the deadline must be a positive number of seconds"),
		unless(!changesHook || !v.Drop && !v.LeaveAlone && !v.Ordinary,
			"deletePolicy, weight and deadline exclude drop, leaveAlone and ordinary"),
		unless(s.ChangesRole() || s.LeaveAlone || changesHook || len(s.Disable)+len(s.Accept) > 0,
			"it asks for nothing"),
	)
}

func (m Match) parse() (pass.Match, error) {
	parsed := pass.Match{Kind: m.Kind, Name: m.Name, Subchart: m.Subchart, Template: strings.TrimPrefix(m.Template,
		"./"), Labels: string(m.Labels)}
	var eventErr, labelsErr error
	if m.Event != "" {
		parsed.Event, eventErr = release.ParseEvent(m.Event)
	}
	parsed.Selector, labelsErr = release.ParseSelector(parsed.Labels)
	checkGlob := func(field, glob string) error {
		_, err := path.Match(glob, "")
		return unless(err == nil, fmt.Sprintf("the %s %q is not a valid glob", field, glob))
	}
	return parsed, cmp.Or(
		unless(m != Match{}, "match needs a kind, a name, an event, a subchart, a template or labels"),
		checkGlob("name", m.Name), checkGlob("subchart", m.Subchart), checkGlob("template", m.Template),
		eventErr, labelsErr,
		unless(m.Labels == "" || len(parsed.Selector) > 0, "labels names no label"),
	)
}
