package release

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Events is a set of moments in a release's life.
type Events uint16

// Helm's events, and two moments that only Argo CD has hooks for.
const (
	PreInstall Events = 1 << iota
	PreUpgrade
	PostInstall
	PostUpgrade
	PreDelete
	PostDelete
	PreRollback
	PostRollback
	Test
	Apply   // together with the ordinary objects
	Failure // after a failed sync
)

// Groups of events.
const (
	Pre       = PreInstall | PreUpgrade
	Post      = PostInstall | PostUpgrade
	Install   = PreInstall | PostInstall
	Upgrade   = PreUpgrade | PostUpgrade
	BothSides = Install | Upgrade
	Sync      = Pre | Post | Apply | Failure
	Delete    = PreDelete | PostDelete
	Rollback  = PreRollback | PostRollback
)

var eventNames = map[Events]string{
	PreInstall: "pre-install", PreUpgrade: "pre-upgrade", PostInstall: "post-install", PostUpgrade: "post-upgrade",
	PreDelete: "pre-delete", PostDelete: "post-delete", PreRollback: "pre-rollback", PostRollback: "post-rollback",
	Test: "test", Apply: "sync", Failure: "sync-fail",
}

// ParseEvent reads one event's name as Helm does.
func ParseEvent(name string) (Events, error) {
	normal := strings.ToLower(strings.TrimSpace(name))
	if normal == "test-success" {
		return Test, nil
	}
	for event := PreInstall; event <= Test; event <<= 1 {
		if eventNames[event] == normal {
			return event, nil
		}
	}
	return 0, fmt.Errorf("%q is not a Helm hook event (%s)", strings.TrimSpace(name), Test<<1-1)
}

// ParseEvents reads a list of names.
func ParseEvents(names []string) (Events, error) {
	var events Events
	for _, name := range names {
		event, err := ParseEvent(name)
		if err != nil {
			return 0, err
		}
		events |= event
	}
	return events, nil
}

// Has reports whether the sets overlap.
func (e Events) Has(other Events) bool { return e&other != 0 }

// Only reports whether e is not empty and lies within other.
func (e Events) Only(other Events) bool { return e != 0 && e&^other == 0 }

// Each iterates over the single events.
func (e Events) Each() iter.Seq[Events] {
	return func(yield func(Events) bool) {
		for event := PreInstall; event <= Failure; event <<= 1 {
			if e.Has(event) && !yield(event) {
				return
			}
		}
	}
}

func (e Events) String() string {
	var names []string
	for event := range e.Each() {
		names = append(names, eventNames[event])
	}
	return strings.Join(names, ",")
}

// Policies is a set of moments at which a hook is deleted.
type Policies uint8

// Helm's delete policies.
const (
	BeforeCreation Policies = 1 << iota
	Succeeded
	Failed
)

// Has reports whether the sets overlap.
func (p Policies) Has(other Policies) bool { return p&other != 0 }

// PolicyNames spells the policies in the order of their bits.
type PolicyNames [3]string

// Parse passes over words that it does not know.
func (names PolicyNames) Parse(values []string) Policies {
	var policies Policies
	for _, value := range values {
		for i, name := range names {
			if value == name {
				policies |= 1 << i
			}
		}
	}
	return policies
}

// Format spells the policies.
func (names PolicyNames) Format(policies Policies) []string {
	var values []string
	for i, name := range names {
		if policies.Has(1 << i) {
			values = append(values, name)
		}
	}
	return values
}

// SplitList reads a comma-separated annotation.
func SplitList(list string) []string {
	var values []string
	for value := range strings.SplitSeq(list, ",") {
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// Union adds to a list the values that it lacks.
func Union[T comparable](a, b []T) []T {
	for _, value := range b {
		if !slices.Contains(a, value) {
			a = append(slices.Clip(a), value)
		}
	}
	return a
}
