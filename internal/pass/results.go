package pass

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
)

// Result is what one rule hands to later ones. It is the zero value if that rule has not run.
type Result[T any] struct {
	value T
	rule  string
}

// Set gives the running rule's result.
func (r *Result[T]) Set(p *Pass, value T) { r.value, r.rule = value, p.rule.ID }

// Get returns the result. Reading that of a rule which the running one has not declared is a bug.
func (r *Result[T]) Get(p *Pass) T {
	if r.rule != "" && r.rule != p.rule.ID && !slices.Contains(p.rule.Earlier, r.rule) {
		panic("the rule " + p.rule.ID + " reads the result of " + r.rule + ", which it does not declare")
	}
	return r.value
}

// Results has a field for each rule that has a result.
type Results struct {
	// ArgoOnlyHooks, from argo-hook, holds the hooks that Helm knows nothing of.
	ArgoOnlyHooks Result[map[*object]bool]
	// Generated, from generated-data, holds the hooks that keep their generateName.
	Generated Result[map[*object]bool]
	// RemovedAtDeletion, from removal-hook, holds what Helm removes through a delete hook of the same name.
	RemovedAtDeletion Result[map[*object]bool]
	// Unpromotable, from state, holds the data that an author's Argo CD phase keeps a hook.
	Unpromotable Result[[]*object]
	// Permanent, from blocking-delete-hook, holds the delete hooks that an old Argo CD gets as ordinary objects.
	Permanent Result[[]*object]
	// LeftOutHooks, from lifecycle, is set if it has dropped some.
	LeftOutHooks Result[bool]
	// WithRelease, from flux-jobs, is a pre hook that is to be applied with the ordinary objects, or nil.
	WithRelease Result[*object]
	PreHooks    Result[PreHooks]
	PostHooks   Result[PostHooks]
	Schedule    Result[Placement]
	Held        Result[Held]
}

// PreHooks is the result of the rule needs.
type PreHooks struct {
	InSync       bool                  // they run in Sync waves below all others
	Immovable    map[*object]bool      // needed by a pre hook, but its controller comes later
	Unreferenced map[*object][]*object // what a Job needs without naming it
}

// PostHooks is the result of the rule post-hooks.
type PostHooks struct {
	Joined map[*object]bool // they run in the workloads' wave
	Wave   int
	// AddsWait is set if Argo CD alone runs none of them, and so waits for no health.
	AddsWait bool
	// AfterBackends and each of the Leading Jobs take a wave ahead of the objects for which ComesLater holds.
	AfterBackends bool
	Leading       []*object
	ComesLater    func(*object) bool
}

// Placement is the result of the rule waves.
type Placement struct {
	Places      argocd.Places
	Markers     argocd.Place     // of the first marker that --exact writes
	Unskippable map[*object]bool // one-sided, but its claim would never bind without it
}

// Held is the result of the rule exact.
type Held struct {
	Ordered map[*object]bool // a helper starts it in Helm's order
	Gated   map[*object]bool // a helper skips it where Helm would not run it
}
