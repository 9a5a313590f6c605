package argocd

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// Reading is what Argo CD makes of an object's annotations, Helm's included.
// Unlike Helm, it knows only the exact spelling of each word.
type Reading struct {
	Hook    bool
	Skip    bool
	Phases  release.Events // of a sync
	Deletes release.Events
	// DeletesAlone holds the delete events that are an annotation's whole value. Older releases see no others.
	DeletesAlone release.Events
	Policies     release.Policies
}

// Read reads the annotations as they stand now.
func Read(o *release.Object) Reading {
	argo, helm := HookOf(o), release.SplitList(o.Annotation(release.HelmHookAnnotation))
	reading := Reading{
		Hook: argo.Declared || o.HasAnnotation(release.HelmHookAnnotation) &&
			o.Annotation(release.HelmHookAnnotation) != release.CRDInstall,
		Skip:   argo.Skip,
		Phases: argo.Phases & release.Sync, Deletes: argo.Phases & release.Delete,
		Policies: argo.Policies |
			release.HelmPolicies.Parse(release.SplitList(o.Annotation(release.HelmPolicyAnnotation))),
	}
	if reading.Policies == 0 {
		reading.Policies = release.BeforeCreation
	}
	lists := func(event release.Events) bool { return slices.Contains(helm, event.String()) }
	for _, phase := range []release.Events{release.Pre, release.Post} {
		if argo.Phases == 0 && !argo.Skip && (lists(phase&release.Install) || lists(phase&release.Upgrade)) {
			reading.Phases |= phase
		}
	}
	for event := range release.Delete.Each() {
		if lists(event) {
			reading.Deletes |= event
		}
		if o.Annotation(release.HelmHookAnnotation) == event.String() ||
			o.Annotation(hookAnnotation) == PhaseNames(event) {
			reading.DeletesAlone |= event
		}
	}
	return reading
}

// RacesWithHookSucceeded reports whether this release can delete a finished hook Job and leave its finalizer on it.
func (v Version) RacesWithHookSucceeded() bool {
	return v.Has(HookFinalizer) && !v.Has(ReleasesHookFinalizer)
}
