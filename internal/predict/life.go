// Package predict is the judge. It plays a release through install, upgrade and deletion, as
// Helm would and as an engine would, and says where the two part. It reads manifests and settings alone. It assumes
// that every Job succeeds, that an upgrade changes every hook's pod, and that a
// claim binds only once a pod uses it. It plays on past a hang, so that one
// problem hides no other.
package predict

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

type object = release.Object

// Operation is one part of a release's life.
type Operation int

// The operations, in order.
const (
	Install Operation = iota
	Upgrade
	Delete
)

// Operations lists them.
var Operations = []Operation{Install, Upgrade, Delete}

// Step returns the operation as a finding names it.
func (o Operation) Step() finding.Steps { return finding.Install << o }

func (o Operation) String() string { return o.Step().Names()[0] }

// Side says when a step happens, measured against the apply or the removal of the ordinary objects.
type Side int

// The sides, in order.
const (
	Before Side = iota
	With
	After
)

// Step is what happens at once.
type Step struct {
	Side Side
	// Title is the event or the phase.
	Title string
	Runs  []Run
	// Others counts the objects that are applied or removed besides.
	Others int
}

// Run is one run of a Job, a Pod or a Workflow.
type Run struct {
	// Object is the chart's, also where the engine gets a copy.
	Object *object
	Side   Side

	step   int
	order  int // its turn within the step, if a helper gives it one
	rights *rights
}

// Turn returns the run's place in its step, where a helper starts the runs one at a time, or else 0.
func (r Run) Turn() int { return r.order }

func (r Run) isEarly() bool { return r.Side == Before }

func (r Run) precedes(other Run) bool {
	return r.step < other.step || r.step == other.step && r.order > 0 && r.order < other.order
}

// Timeline is one operation.
type Timeline struct {
	Steps []Step
	live  map[release.Key]*instance // at its end
}

// Life holds a timeline for each operation.
type Life [Delete + 1]Timeline

// instance is an object in the cluster, from its creation to its deletion.
type instance struct {
	*object
	born Operation
}

func (t Timeline) runs() []Run {
	var runs []Run
	for _, step := range t.Steps {
		runs = append(runs, step.Runs...)
	}
	return runs
}

// Prediction is what an engine will do.
type Prediction struct {
	Life Life
	// Differences name the chart's objects, also where the engine gets a copy.
	Differences []finding.Difference
}
