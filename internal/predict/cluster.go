package predict

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

// cluster is the state of one play.
type cluster struct {
	Setup
	reports
	chart     *Chart
	applied   *release.Release
	originals map[*object]*object // nil if the chart's own objects are applied
	operation Operation
	life      Life
	live      map[release.Key]*instance
	seen      map[*object]bool // the chart's objects that have been created so far
	created   map[during]bool

	makers      map[release.Key]*object
	permissions map[*object][]string
	rights      map[release.Key]*rights // by account
	grants      map[string]*grants      // by the bindings' namespaces and roles
	lost        lostBindings

	patchesWebhooks func(job *object) bool
}

// during is one of the chart's objects in one operation.
type during struct {
	operation Operation
	object    *object
}

func newCluster(chart *Chart, applied *release.Release, setup Setup) *cluster {
	c := &cluster{
		Setup: setup, reports: newReports(), chart: chart, applied: applied, originals: chart.originalsOf(applied),
		live: map[release.Key]*instance{}, seen: map[*object]bool{}, created: map[during]bool{},
		makers: map[release.Key]*object{}, permissions: map[*object][]string{}, grants: map[string]*grants{},
		lost: lostBindings{}, patchesWebhooks: hints.PatchesWebhooks(chart.Release),
	}
	for _, o := range applied.Objects() {
		for _, ref := range o.Refs() {
			if ref.Relation == release.Makes {
				c.makers[ref.Target] = o
			}
		}
	}
	return c
}

// behindRehook reports whether the engine gets rehook's output.
func (c *cluster) behindRehook() bool { return c.originals != nil }

// original returns the chart's object that an applied one stands for, or itself if there is none.
func (c *cluster) original(o *object) *object { return cmp.Or(c.originals[o], o) }

// play runs one operation.
func (c *cluster) play(operation Operation, run func()) {
	c.operation = operation
	run()
	c.life[operation].live = maps.Clone(c.live)
}

func (c *cluster) exists(o *object) bool { return c.live[keyOf(o)] != nil }

// create replaces what has the object's name.
func (c *cluster) create(o *object) {
	c.put(o, c.operation)
	if !o.IsPassive() {
		c.created[during{c.operation, c.original(o)}] = true
	}
}

// apply creates an object or updates it, and reports whether it is new.
func (c *cluster) apply(o *object) bool {
	old := c.live[keyOf(o)]
	if old == nil {
		c.create(o)
	} else if old.object != o {
		c.put(o, old.born)
	}
	return old == nil
}

func (c *cluster) put(o *object, born Operation) {
	if old := c.live[keyOf(o)]; old == nil || old.object != o {
		c.changed(o)
	}
	c.live[keyOf(o)], c.seen[c.original(o)] = &instance{o, born}, true
}

func (c *cluster) remove(o *object) {
	delete(c.live, keyOf(o))
	c.changed(o)
}

func (c *cluster) changed(o *object) {
	if o.IsRole() || o.IsBinding() {
		c.rights = nil
	}
}

// removeAll returns how many live objects matched.
func (c *cluster) removeAll(match func(*object) bool) int {
	before := len(c.live)
	for _, live := range c.live {
		if match(live.object) {
			c.remove(live.object)
		}
	}
	return before - len(c.live)
}

// record adds a step. Its objects must be in the cluster already, since they give each other rights.
func (c *cluster) record(side Side, title string, started []*object, others int) {
	timeline := &c.life[c.operation]
	step := Step{Side: side, Title: title, Others: others}
	for _, o := range started {
		step.Runs = append(step.Runs, Run{Object: c.original(o), Side: side, step: len(timeline.Steps),
			order: holdOf(o).order, rights: c.rightsOf(o)})
	}
	slices.SortStableFunc(step.Runs, func(a, b Run) int { return a.order - b.order })
	if len(started)+others > 0 {
		timeline.Steps = append(timeline.Steps, step)
	}
}
