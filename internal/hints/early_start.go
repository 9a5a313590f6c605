package hints

import (
	"slices"
	"sync"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// EarlyStart says which post hooks cannot wait until every workload is healthy, and what they still wait for.
type EarlyStart struct {
	// Hooks is empty if all can wait.
	Hooks map[*object]bool
	// Cause is the first sign. Its Workload is nil if there is none but that Helm does not wait.
	Cause Wait
	// Guessed is set if the only sign is what a Job seems to do.
	Guessed bool
	// Backends are the workloads that the Jobs talk to, and that are to be healthy first.
	Backends []*object
	// First holds the backends, and what they need to get healthy.
	First map[*object]bool
	// Leading holds the Jobs that are to run one by one before the other workloads: on a guess, all but the last.
	Leading []*object
}

// Initialises reports whether a Job seems to migrate, initialise or join something, which workloads may need before
// they get ready.
func Initialises(job *object) bool {
	return does(job, initWords) || slices.ContainsFunc(topics, func(topic words) bool { return does(job, topic) })
}

// BacksUp reports whether a Job seems to save data, which is of use only before anything changes.
func BacksUp(job *object) bool { return does(job, backupWords) }

func does(job *object, signs words) bool {
	return signs.in(job.Name) ||
		slices.ContainsFunc(yaml.Items(job.PodSpec(), "containers"), func(c *yaml.Node) bool {
			return signs.in(purposeOf(c))
		})
}

// FindEarlyStart looks at the post hooks that may be moved.
// With always, a post-install Job is reason enough, as for Helm.
func FindEarlyStart(r *release.Release, hooks []*object, waits []Wait, always bool) EarlyStart {
	hooks = release.InHelmOrder(slices.Clone(hooks))
	f := backendFinder{
		waiters:         map[*object]bool{},
		network:         sync.OnceValue(func() *Network { return NewNetwork(r) }),
		keepsStateInAPI: sync.OnceValue(func() func(*object) bool { return stateInAPI(r) }),
	}
	start := EarlyStart{Guessed: len(waits) == 0 && !always}
	last := -1
	for i, o := range hooks {
		if o.IsRunnable() && o.Events.Has(release.PostInstall) &&
			(always || start.Guessed && Initialises(o) && f.showsItsNeeds(o)) {
			last, start.Cause = i, Wait{Hook: o, How: "may need what this Job does"}
		}
	}
	switch {
	case len(waits) > 0:
		start.Cause = waits[0]
	case last < 0:
		return EarlyStart{}
	case start.Guessed:
		hooks = hooks[:last+1]
	}
	for _, w := range waits {
		f.waiters[w.Workload], always = true, always || w.Certain
	}
	start.Hooks = map[*object]bool{}
	var jobs []*object
	for _, o := range hooks {
		// An upgrade-only hook cannot block the first sync, so it is never moved on a guess.
		if always || o.Events.Has(release.PostInstall) {
			if start.Hooks[o] = true; o.IsRunnable() {
				jobs = append(jobs, o)
			}
		}
	}
	// A Job that initialises needs its database, however the hooks have come to start early.
	initialises := len(waits) == 0 && slices.ContainsFunc(jobs, func(job *object) bool {
		return Initialises(job) && f.showsItsNeeds(job)
	})
	start.Backends = f.backends(jobs, initialises)
	start.First = f.withNeeds(start.Backends)
	if len(waits) > 0 {
		return start
	}
	others := r.Select(func(o *object) bool {
		return o.IsOrdinary() && o.IsWorkload() && o.StartsPods() && !start.First[o]
	})
	if len(others) == 0 || start.First == nil {
		return EarlyStart{}
	}
	if start.Guessed {
		start.Cause.Workload, start.Leading = others[0], jobs[:len(jobs)-1]
		// A Job that calls the application needs it to be up, and not the reverse. But one that
		// has the image of the other workloads prepares those, and a backend with another image only serves it.
		isOfOthers := sharesImageWith(others...)
		isApplication := func(o *object) bool {
			return !storesData(o) && (!isOfOthers(start.Cause.Hook) || isOfOthers(o) || shareImage(start.Cause.Hook, o))
		}
		// Nor is a guess worth the hooks' order.
		if slices.ContainsFunc(start.Backends, isApplication) ||
			len(jobs) > 1 && slices.ContainsFunc(hooks, func(o *object) bool {
				return o.IsRunnable() && !f.showsItsNeeds(o) || o.Tracked && !o.IsPassive()
			}) {
			return EarlyStart{}
		}
	}
	return start
}

// ComesLater reports whether o cannot get healthy, or would be in the way, before the workloads that are no backends.
func (s EarlyStart) ComesLater(o *object) bool {
	return s.First != nil && !s.First[o] &&
		(o.PodSpec() != nil || o.IsClaim() || (o.IsSetting() || o.IsCustom()) && !o.IsNetworkPolicy())
}
