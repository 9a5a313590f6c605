package predict

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
)

type (
	cause      = finding.Cause
	difference = finding.Difference
)

var say = finding.Say

// The effects that causes have.
var (
	stuck, skipped, lost = []string{finding.Stuck}, []string{finding.Skipped}, []string{finding.Lost}
	extra, left          = []string{finding.Extra}, []string{finding.Left}
	timing, order        = []string{finding.Timing}, []string{finding.Order}
	fewerRights          = []string{finding.Rights}
)

// neverRests heads the causes of endless drift.
const neverRests = "The application never comes to rest"

// reports is what one play has found.
type reports struct {
	differences []difference
	reported    map[statement]int
	// absences says why the engine leaves an object out of an operation, for the comparison to quote.
	absences map[during]difference
	// harmed holds the objects with sure harm, and blocked those of them that start no pod, of which no more need be
	// said.
	harmed, blocked map[during]bool
	// lacking holds the objects that are reported to wait for another.
	lacking map[*object]bool
}

// statement is what makes the differences of several operations one.
type statement struct {
	object          *object
	cause           *cause
	details, effect string
}

func newReports() reports {
	return reports{
		reported: map[statement]int{}, absences: map[during]difference{},
		harmed: map[during]bool{}, blocked: map[during]bool{}, lacking: map[*object]bool{},
	}
}

// report notes a difference in the current operation.
func (c *cluster) report(o *object, d difference, related ...*object) {
	c.reportAt(c.operation.Step(), o, d, related...)
}

// reportAt notes a difference that shows at these steps. The object is nil if it is about the whole release.
func (c *cluster) reportAt(steps finding.Steps, o *object, d difference, related ...*object) {
	o = c.original(o)
	d.Object = o.Describe()
	for _, other := range related {
		d.Related = append(slices.Clip(d.Related), c.original(other).Describe())
	}
	for _, operation := range Operations {
		if now := (during{operation, o}); steps&operation.Step() != 0 && d.IsSureHarm() {
			c.harmed[now] = true
			startsNoPod := d.Cause.Symptom == immutable || len(related) > 0 && related[0].IsAccount()
			c.blocked[now] = c.blocked[now] || d.Effect() == finding.Stuck && startsNoPod
		}
	}
	if steps &= c.Steps; steps == 0 {
		return
	}
	if d.Cause == lacksHooks || d.Rule == finding.RuleMissingNeed && d.Effect() != finding.Rights {
		c.lacking[o] = true
	}
	key := statement{o, d.Cause, strings.Join(d.Details, "\x00"), d.Effect()}
	i, known := c.reported[key]
	if !known {
		i, c.reported[key] = len(c.differences), len(c.differences)
		c.differences = append(c.differences, d)
	}
	said := &c.differences[i]
	if said.Steps |= steps; d.Grade > said.Grade {
		said.Grade, said.Guess = d.Grade, d.Guess
	}
}

// leaveOut notes why an object has no part in the current operation. It is reported only if it has one under Helm.
func (c *cluster) leaveOut(o *object, why difference) {
	key := during{c.operation, c.original(o)}
	if _, known := c.absences[key]; !known {
		c.absences[key] = why
	}
}

// unmetNeed starts the difference of an object that lacks something. Behind rehook, one ID names all such.
func (c *cluster) unmetNeed(why *cause) difference {
	d := why.Of()
	switch {
	case !c.behindRehook():
	case c.NoHooks && d.Effect() == finding.Stuck:
		return lacksHooks.Of()
	default:
		d.Rule, d.Remedy = finding.RuleMissingNeed, finding.EntryOf(finding.RuleMissingNeed).Remedy
	}
	return d
}

// orExact names the helpers as a way out, where rehook could add them and has not.
func (c *cluster) orExact(d difference) difference {
	if c.behindRehook() && c.CanBeExact {
		d.Option = finding.Exact
	}
	return d
}

// orInStages gives a difference the ID that it has under an engine with no hooks.
func (c *cluster) orInStages(rule string, d difference) difference {
	if c.Simulator.HasHooks() {
		return d
	}
	return d.Under(rule)
}

// isOff reports whether the user keeps a rule from changing one of the chart's objects.
func (c *cluster) isOff(rule string, o *object) bool {
	return o.Overrides.LeaveAlone || slices.Contains(o.Overrides.Disable, rule) || slices.Contains(c.Disabled, rule)
}
