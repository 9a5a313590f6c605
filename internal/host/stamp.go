package host

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
)

// stamp shows in the cluster that rehook has filtered the release. The version goes only where
// Argo CD does not compare it, since otherwise a new rehook would start a sync of every application.
func stamp(r *release.Release, version argocd.Version) {
	const program = "rehook"
	var tracked []*release.Object
	for _, o := range r.Objects() {
		switch reading := argocd.Read(o); {
		case o.Overrides.LeaveAlone || reading.Skip:
		case reading.Hook:
			o.SetAnnotation(release.AnnotationFilteredBy, program+" "+Version())
		default:
			tracked = append(tracked, o)
		}
	}
	// Hooks may be gone after the sync, so one tracked object has it too.
	o := stampHolder(tracked)
	switch {
	case o == nil:
	case version.IsSet() && version.Has(argocd.IgnoreDifferencesAnnotation):
		o.SetAnnotation(release.AnnotationFilteredBy, program+" "+Version())
		argocd.IgnoreFields(o, argocd.Pointer("metadata", "annotations", release.AnnotationFilteredBy))
	default:
		o.SetAnnotation(release.AnnotationFilteredBy, program)
	}
}

// stampHolder prefers what kubectl get all lists, and avoids what a change would run again.
func stampHolder(tracked []*release.Object) *release.Object {
	for _, suits := range []func(*release.Object) bool{
		func(o *release.Object) bool { return o.Is("", "Service") },
		(*release.Object).IsWorkload,
		func(o *release.Object) bool { return !o.IsCRD() && !o.IsRunnable() },
		(*release.Object).IsCRD,
	} {
		if i := slices.IndexFunc(tracked, suits); i >= 0 {
			return tracked[i]
		}
	}
	return nil
}
