package fluxdir

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/release"
)

// With wait, Flux checks every object but those that it skips. So it would hang
// on what Helm never waits for, and at its first retry pass over a created-once
// Job that has failed. Such stages name what to check instead.

// awaitHooks waits for the stage's Job, as Helm does.
func (c *chain) awaitHooks(spec *spec, s *stage) {
	spec.Wait = !slices.ContainsFunc(s.objects, func(o *release.Object) bool {
		if o.IsRunnable() {
			return flux.IsCreatedOnce(o)
		}
		return !o.IsPassive() || o.IsClaim()
	})
	if !spec.Wait {
		spec.HealthChecks = c.checks(s, func(o *release.Object) bool { return o.IsRunnable() })
	}
	for _, o := range s.objects {
		if o.IsRunnable() && !o.IsJob() {
			// To Flux, a Pod is healthy while it runs and after it has failed.
			spec.HealthCheckExprs = []healthExpr{{
				APIVersion: o.Origin().APIVersion, Kind: o.Kind,
				Current: "status.phase == 'Succeeded'", Failed: "status.phase in ['Failed', 'Error']",
			}}
		}
	}
}

// waitsForRelease reports whether anything must wait for healthy workloads. If
// not, pruning does not either, and a release that never came up can be deleted.
func (c *chain) waitsForRelease() bool {
	if i := slices.IndexFunc(c.stages, func(s *stage) bool { return s.Phase == engine.PostPhase }); i >= 0 {
		return !c.stages[i].NoWait
	}
	return c.options.Wait
}

// awaitRelease waits as Helm's --wait does.
func (c *chain) awaitRelease(spec *spec, s *stage) {
	mounted := map[release.Key]bool{}
	for _, o := range s.objects {
		if o.StartsPods() {
			for _, ref := range o.Refs() {
				mounted[ref.Target] = true
			}
		}
	}
	spec.Wait = !slices.ContainsFunc(s.objects, func(o *release.Object) bool {
		// A custom resource may get ready only through a post hook.
		return o.IsClaim() && !mounted[o.Key] || o.IsRunnable() && flux.IsCreatedOnce(o) ||
			o.IsCustom() && !isAwaited(o)
	})
	if !spec.Wait {
		spec.HealthChecks = c.checks(s, isAwaited)
	}
}

func isAwaited(o *release.Object) bool { return o.StartsPods() }

func (c *chain) checks(s *stage, match func(*release.Object) bool) []reference {
	var checks []reference
	for _, o := range s.objects {
		if match(o) {
			checks = append(checks, reference{APIVersion: o.Origin().
				APIVersion, Kind: o.Kind, Name: o.Name, Namespace: cmp.Or(o.Namespace, c.target)})
		}
	}
	return checks
}
