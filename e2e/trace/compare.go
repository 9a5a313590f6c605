package trace

import (
	"fmt"
	"slices"

	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
)

// stateKinds hold data, or take data with them when they are deleted.
var stateKinds = []string{"Secret", "ConfigMap", "PersistentVolumeClaim", "Namespace", "CustomResourceDefinition"}

func holdsState(id manifest.ID) bool { return slices.Contains(stateKinds, id.Kind) || id.IsCustom() }

// Compare returns how an engine's trace differs from Helm's.
// Only steps that both finished are compared, but a stuck engine always counts.
func Compare(helm, engine Trace) []Difference {
	var c comparison
	for i, step := range engine.Steps {
		c.step = step.Name
		if step.Stuck != "" {
			c.add(Stuck, step.Stuck, step.Blamed...)
			break
		}
		if step.Name == Install && engine.Adoption != nil {
			// The install was the engine's own.
			c.adoption(helm, *engine.Adoption)
			continue
		}
		if step.Restless != "" {
			c.add(Restless, step.Restless, step.Blamed...)
		}
		if i >= len(helm.Steps) || helm.Steps[i].Stuck != "" || helm.Steps[i].NoReference {
			continue
		}
		c.runs(helm.Steps[i], step)
		c.order(helm.Steps[i], step)
		switch step.Name {
		case Install:
			c.missing(helm.Steps[i], step)
		case Upgrade:
			c.missing(helm.Steps[i], step)
			c.recreated(helm.Steps[i-1], helm.Steps[i], engine.Steps[i-1], step)
		case Delete:
			c.left(helm.Steps[i], step)
			c.lost(helm, engine)
		}
	}
	return c.differences
}

type comparison struct {
	step        StepName
	differences []Difference
}

func (c *comparison) add(kind Kind, detail string, objects ...manifest.ID) {
	c.differences = append(c.differences, Difference{Kind: kind, Step: c.step, Objects: objects, Detail: detail})
}

// adoption may run what Helm runs at an upgrade, and nothing else.
func (c *comparison) adoption(helm Trace, step Step) {
	c.step = Adopt
	if step.Stuck != "" {
		c.add(Stuck, step.Stuck, step.Blamed...)
	}
	if step.Restless != "" {
		c.add(Restless, step.Restless, step.Blamed...)
	}
	if !helm.Finished(Upgrade) {
		return
	}
	for _, run := range step.Runs {
		if len(helm.Steps[1].runsOf(run.Workload)) == 0 {
			c.add(Extra, fmt.Sprintf("%s ran, and Helm does not run it at an upgrade", run.Workload), run.Workload)
		}
	}
}

func (c *comparison) runs(helm, engine Step) {
	var seen []manifest.ID
	for _, run := range slices.Concat(helm.Runs, engine.Runs) {
		workload := run.Workload
		if slices.Contains(seen, workload) {
			continue
		}
		seen = append(seen, workload)
		want, got := helm.runsOf(workload), engine.runsOf(workload)
		if len(got) > len(want) {
			c.add(Extra, fmt.Sprintf("%s ran %s, under Helm %s", workload, times(len(got)), times(len(want))), workload)
		}
		// A hook of two events in one step runs twice, once on each side of the apply.
		var unmatched []Run
		for _, expected := range want {
			if i := slices.IndexFunc(got, func(r Run) bool { return r.Probe == expected.Probe }); i >= 0 {
				c.rights(expected, got[i])
				got = slices.Delete(got, i, i+1)
			} else {
				unmatched = append(unmatched, expected)
			}
		}
		for i, expected := range unmatched {
			if i >= len(got) {
				c.add(Skipped, fmt.Sprintf("%s did not run %s", workload, c.side(expected)), workload)
				c.differences[len(c.differences)-1].PreDelete = c.step == Delete && expected.Probe != ""
				continue
			}
			c.add(Timing, fmt.Sprintf("%s ran %s, under Helm %s", workload, c.side(got[i]), c.side(expected)), workload)
			c.rights(expected, got[i])
		}
	}
}

func times(n int) string {
	if n < 3 {
		return []string{"never", "once", "twice"}[n]
	}
	return fmt.Sprintf("%d times", n)
}

func (c *comparison) side(run Run) string {
	applied := map[StepName]string{Install: "1", Upgrade: "2", Delete: ""}
	what := "the apply"
	if c.step == Delete {
		what = "the deletion"
	}
	if run.Probe == applied[c.step] {
		return "after " + what
	}
	return "before " + what
}

func (c *comparison) rights(helm, engine Run) {
	lacking := slices.DeleteFunc(slices.Clone(helm.Rights), func(want kubelet.Right) bool {
		return slices.ContainsFunc(engine.Rights, func(got kubelet.Right) bool { return got.Covers(want) })
	})
	if len(lacking) > 0 {
		c.add(Rights, fmt.Sprintf("%s lacked %d of its %d rights, such as %s", helm.Workload, len(lacking),
			len(helm.Rights), lacking[0]), helm.Workload)
	}
}

// order looks at the hooks that ran on one side of the apply under both; timing covers the rest.
func (c *comparison) order(helm, engine Step) {
	counterpart := func(run Run) (Run, bool) {
		runs := engine.runsOf(run.Workload)
		i := slices.IndexFunc(runs, func(r Run) bool { return r.Probe == run.Probe })
		switch {
		case !run.Hook || len(runs) == 0:
			return Run{}, false
		case i < 0:
			return runs[0], len(helm.runsOf(run.Workload)) == 1
		}
		return runs[i], true
	}
	for i, first := range helm.Runs {
		for _, second := range helm.Runs[i+1:] {
			a, ranFirst := counterpart(first)
			b, ranSecond := counterpart(second)
			if !ranFirst || !ranSecond || first.Probe != second.Probe || !precedes(first, second) || precedes(a, b) {
				continue
			}
			how := "together with"
			if precedes(b, a) {
				how = "before"
			}
			c.add(Order, fmt.Sprintf("%s ran %s %s, under Helm after it", second.Workload, how, first.Workload),
				first.Workload, second.Workload)
		}
	}
}

func precedes(a, b Run) bool { return !a.End.IsZero() && !a.End.After(b.Start) }

func (c *comparison) missing(helm, engine Step) {
	for _, object := range helm.Objects {
		// A Job that has run has done its work, whether or not it stays.
		if _, exists := engine.object(object.ID); !exists && object.Ordinary && len(engine.runsOf(object.ID)) == 0 {
			c.add(State, fmt.Sprintf("%s is missing", object.ID), object.ID)
		}
	}
}

func (c *comparison) recreated(helmBefore, helmAfter, before, after Step) {
	for _, object := range helmBefore.Objects {
		kept, _ := helmAfter.object(object.ID)
		if kept.UID != object.UID || !holdsState(object.ID) {
			continue
		}
		old, existed := before.object(object.ID)
		switch now, exists := after.object(object.ID); {
		case existed && exists && now.UID != old.UID:
			c.add(State, fmt.Sprintf("%s was deleted and created again", object.ID), object.ID)
		case !exists && !kept.Ordinary:
			c.add(State, fmt.Sprintf("%s, which Helm keeps, is missing", object.ID), object.ID)
		}
	}
}

func (c *comparison) left(helm, engine Step) {
	for _, object := range engine.Objects {
		if _, kept := helm.object(object.Input); kept {
			continue
		}
		detail := fmt.Sprintf("%s remains", object.ID)
		if object.Input != object.ID {
			detail = fmt.Sprintf("%s, a copy of %s, remains", object.ID, object.Input.Name)
		}
		c.add(Left, detail, object.Input)
		c.differences[len(c.differences)-1].Transient = object.Transient
	}
}

// lost looks for the data that outlasts helm uninstall. What Helm replaces at each upgrade holds none.
func (c *comparison) lost(helm, engine Trace) {
	const install, upgrade, deletion = 0, 1, 2
	for _, object := range helm.Steps[deletion].Objects {
		first, installed := helm.Steps[install].object(object.ID)
		if !holdsState(object.ID) || installed && first.UID != object.UID {
			continue
		}
		before, existed := engine.Steps[upgrade].object(object.ID)
		after, exists := engine.Steps[deletion].object(object.ID)
		switch {
		case existed && (!exists || after.UID != before.UID):
			c.add(State, fmt.Sprintf("%s, which Helm leaves, was deleted", object.ID), object.ID)
		case !existed && !slices.ContainsFunc(engine.Steps[deletion].Objects, func(o Object) bool {
			return o.Input == object.ID
		}) &&
			slices.ContainsFunc(object.DeleteEvents, func(event string) bool {
				return slices.Contains(engine.DeleteEvents, event)
			}):
			c.add(State, fmt.Sprintf("%s, which a delete hook leaves under Helm, is missing", object.ID), object.ID)
		}
	}
}
