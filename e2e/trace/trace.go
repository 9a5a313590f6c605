// Package trace describes what an engine did with a release, and compares that with what Helm did.
package trace

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
)

// StepName is a step of a release's life.
type StepName string

// The steps, in order.
const (
	Install StepName = "install"
	Upgrade StepName = "upgrade"
	Delete  StepName = "delete"
)

// Adopt is a step between install and upgrade that Helm does not have.
const Adopt StepName = "adoption"

// Steps lists Helm's.
var Steps = []StepName{Install, Upgrade, Delete}

// Trace holds the steps up to and including the first that was stuck.
type Trace struct {
	Steps []Step `json:"steps"`
	// Adoption is set where the release was installed by the engine alone, and then put behind rehook.
	Adoption *Step `json:"adoption,omitempty"`
	// DeleteEvents are those of Helm's that the engine has.
	DeleteEvents []string `json:"deleteEvents,omitempty"`
}

// Step is what happened in one step.
type Step struct {
	Name StepName `json:"name"`
	// Stuck says why the step hung or failed.
	Stuck string `json:"stuck,omitempty"`
	// Restless says why the engine did not come to rest after the step.
	Restless string `json:"restless,omitempty"`
	// Blamed are the chart's objects that either reason names.
	Blamed []manifest.ID `json:"blamed,omitempty"`
	// NoReference marks a step of Helm's that ran without its hooks.
	NoReference bool  `json:"-"`
	Runs        []Run `json:"runs,omitempty"`
	// HelperPods counts the pods of rehook's helpers, failed ones too.
	HelperPods int `json:"helperPods,omitempty"`
	// Took is how long the engine needed.
	Took time.Duration `json:"took"`
	// Objects are those of the release's that existed after the step.
	Objects []Object `json:"objects,omitempty"`
}

// Run is one incarnation of a Job, with all its pods, or of a bare Pod, that did not fail.
type Run struct {
	// Workload names it as the chart does.
	Workload manifest.ID `json:"workload"`
	// Hook is false for an ordinary Job.
	Hook bool `json:"hook,omitempty"`
	// Probe is the revision that had been applied when it started.
	Probe  string          `json:"probe,omitempty"`
	Start  time.Time       `json:"start"`
	End    time.Time       `json:"end"`
	Rights []kubelet.Right `json:"rights,omitempty"`
}

// Object is a live object.
type Object struct {
	ID manifest.ID `json:"id"`
	// Input names it as the chart does, which differs for a copy.
	Input manifest.ID `json:"input"`
	UID   types.UID   `json:"uid"`
	// Ordinary is true if the chart holds it as something other than a hook.
	Ordinary bool `json:"ordinary,omitempty"`
	// DeleteEvents are the delete events that the chart makes it a hook of.
	DeleteEvents []string `json:"deleteEvents,omitempty"`
	// Transient marks a live delete hook whose policy tells Argo CD to remove it once it has succeeded.
	Transient bool `json:"transient,omitempty"`
}

// Stuck returns the step that hung or failed, or nil.
func (t Trace) Stuck() *Step {
	for i := range t.Steps {
		if t.Steps[i].Stuck != "" {
			return &t.Steps[i]
		}
	}
	if t.Adoption != nil && t.Adoption.Stuck != "" {
		return t.Adoption
	}
	return nil
}

func (s Step) object(id manifest.ID) (Object, bool) {
	for _, object := range s.Objects {
		if object.ID == id {
			return object, true
		}
	}
	return Object{}, false
}

func (s Step) runsOf(workload manifest.ID) []Run {
	var runs []Run
	for _, run := range s.Runs {
		if run.Workload == workload {
			runs = append(runs, run)
		}
	}
	return runs
}

// Finished reports whether the step was run, and neither hung nor failed.
func (t Trace) Finished(name StepName) bool {
	return slices.ContainsFunc(t.Steps, func(step Step) bool {
		return step.Name == name && step.Stuck == "" && !step.NoReference
	})
}
