package suite

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/testbed"
	"github.com/rehook/rehook/e2e/trace"
)

// The known races of Argo CD 3 and of Kubernetes. Each is told by the mark that it leaves, and is shown in the table.
const (
	// HookFinalizerRace leaves Argo CD's finalizer on a Job of two phases, and whatever deletes the Job next waits for
	// ever. The second phase adds the finalizer to the finished Job, while the cache still shows the Job without it.
	// A manifest can avoid it, so behind rehook it fails the run.
	HookFinalizerRace = "hook-finalizer"
	// StaleHookRace leaves that finalizer on the last Job of a sync. The cache still shows the finished Job of the sync
	// before, so Argo CD takes the new one for done and ends. It needs a cache that lags, and hits Argo CD alone too.
	// Its mark is Argo CD's own record of a sync that succeeded before the Job had ended.
	StaleHookRace = "stale-hook"
	// CleanUpRace leaves a delete hook with HookSucceeded behind. Argo CD asks the API server whether
	// the hooks have ended, but its cache which ones to remove, and the cache may not have them yet.
	CleanUpRace = "delete-hook-clean-up"
	// AggregationRace brings a deleted ClusterRole back: Kubernetes writes its aggregated rules by server-side apply.
	AggregationRace = "role-aggregation"
)

// knownRace names the race that a difference comes from, if any.
func (j judge) knownRace(d trace.Difference) string {
	engine, ok := j.column.Engine.(driver.ArgoCD)
	switch {
	case d.Kind == trace.Left && slices.ContainsFunc(j.release.All(), func(o manifest.Object) bool {
		return o.ID == d.Objects[0] && isAggregated(o)
	}):
		return AggregationRace
	case !ok || !engine.Version.AtLeast(3, 0):
		return ""
	case d.Kind == trace.Stuck && j.column.Rehook == nil && j.holdsJobOfTwoPhases(d):
		return HookFinalizerRace
	case d.Kind == trace.Stuck && holdsOvertakenJob(d):
		return StaleHookRace
	case d.Kind == trace.Left && d.Transient:
		return CleanUpRace
	}
	return ""
}

const heldByArgoCD = " is held by argocd.argoproj.io/hook-finalizer"

// holdsJobOfTwoPhases reports whether Argo CD's finalizer holds such a Job of the chart's.
func (j judge) holdsJobOfTwoPhases(d trace.Difference) bool {
	return slices.ContainsFunc(j.release.All(), func(o manifest.Object) bool {
		has := func(when string) bool { return o.HasEvent(when+"-install") || o.HasEvent(when+"-upgrade") }
		return has("pre") && has("post") && strings.Contains(d.Detail, "Job/"+o.ID.Name+heldByArgoCD)
	})
}

// holdsOvertakenJob reports whether the finalizer holds a Job that Argo CD took for done too early.
func holdsOvertakenJob(d trace.Difference) bool {
	lines := strings.Split(d.Detail, "\n")
	return slices.ContainsFunc(lines, func(line string) bool {
		job, _, held := strings.Cut(line, heldByArgoCD)
		return held && slices.Contains(lines, job+testbed.Overtaken)
	})
}

func isAggregated(o manifest.Object) bool {
	var role rbacv1.ClusterRole
	return o.ID.Kind == "ClusterRole" && !o.IsHelmHook() && o.Decode(&role) == nil && role.AggregationRule != nil
}
