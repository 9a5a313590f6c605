package rules

import (
	"github.com/rehook/rehook/internal/release"
)

// What the rules of the engines with no hooks have in common.

// isSyncHook reports whether Helm creates o as a hook of an install or upgrade, promoted since or not.
func isSyncHook(o *object) bool { return o.Events.Has(release.Sync) }

// isStaged reports whether an earlier run has dealt with o. It holds until Stages has run.
func isStaged(o *object) bool {
	return o.HasAnnotation(release.AnnotationStage) && !isSyncHook(o) && !o.Helm.Declared
}

// phaseOf returns the first phase in which a hook is created.
func phaseOf(o *object) release.Phase {
	switch {
	case o.Events.Has(release.Pre):
		return release.PrePhase
	case o.Events.Has(release.Post) && !o.Events.Has(release.Apply):
		return release.PostPhase
	}
	return release.ReleasePhase
}

// onlyAt reports whether Helm creates the hook only at that side. For a Job,
// only the phase in which it now runs counts.
func onlyAt(o *object, side release.Events) bool {
	among := bothSides
	if o.IsRunnable() {
		among = map[release.Phase]release.Events{release.PrePhase: release.Pre, release.PostPhase: release.Post}[phaseOf(o)]
	}
	return isSyncHook(o) && oneSide(o, among) == side
}

// isUnversioned reports whether o is a Job, or a hook like one, that has yet to be told when to run again.
// An ordinary Job that is suspended waits for a person, and is theirs.
func isUnversioned(o *object) bool {
	return o.IsRunnable() && !isStaged(o) && !o.HasAnnotation(release.AnnotationDigest) &&
		(isSyncHook(o) || o.IsJob() && o.Name != "" && o.StartsPods())
}

// setDefault writes an annotation, unless the author has.
func setDefault(o *object, key, value string) {
	if !o.HasAnnotation(key) {
		o.SetAnnotation(key, value)
	}
}
