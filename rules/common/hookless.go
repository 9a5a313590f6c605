package common

import (
	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/release"
)

// IsSyncHook reports whether Helm creates o as a hook of an install or upgrade, promoted since or not.
func IsSyncHook(o *object) bool { return o.Events.Has(release.Sync) }

// IsStaged reports whether an earlier run has dealt with o. It holds until Stages has run.
func IsStaged(o *object) bool {
	return o.HasAnnotation(release.AnnotationStage) && !IsSyncHook(o) && !o.Hook.Declared
}

// PhaseOf returns the first phase in which a hook is created.
func PhaseOf(o *object) engine.Phase {
	switch {
	case o.Events.Has(release.Pre):
		return engine.PrePhase
	case o.Events.Has(release.Post) && !o.Events.Has(release.Apply):
		return engine.PostPhase
	}
	return engine.ReleasePhase
}

// OnlyAt reports whether Helm creates the hook only at that side. For a Job,
// only the phase in which it now runs counts.
func OnlyAt(o *object, side release.Events) bool {
	among := release.BothSides
	if o.IsRunnable() {
		among = map[engine.Phase]release.Events{
			engine.PrePhase: release.Pre, engine.PostPhase: release.Post,
		}[PhaseOf(o)]
	}
	return IsSyncHook(o) && o.OneSide(among) == side
}

// IsUnversioned reports whether o is a Job, or a hook that acts by being created, that has yet to be told when to run
// again.
// An ordinary Job that is suspended waits for a person, and is theirs.
func IsUnversioned(o *object) bool {
	return (o.IsRunnable() || o.IsGeneratedData()) && !IsStaged(o) && !o.HasAnnotation(release.AnnotationDigest) &&
		(IsSyncHook(o) || o.IsJob() && o.Name != "" && o.StartsPods())
}

// IsKept reports whether o must outlive its removal from the release.
func IsKept(o *object) bool {
	return !IsStaged(o) && (o.Keep || o.HasKeepPolicy() && o.IsLeftInPlace())
}

// IsInstallData reports whether o holds data that Helm writes at install and never again.
func IsInstallData(o *object) bool {
	return OnlyAt(o, release.Install) && (o.IsSecret() || o.HoldsData() && o.IsLeftInPlace() && !o.HasFixedName())
}
