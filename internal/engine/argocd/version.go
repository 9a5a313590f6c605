package argocd

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/rehook/rehook/internal/release"
)

// Version is an Argo CD release. The zero value is a current one.
type Version struct{ Major, Minor int }

// Capability is something that Argo CD can do from a release on.
type Capability struct{ Since Version }

// The capabilities. Rules and the predictor ask for these, and compare no versions.
var (
	// PostDelete hooks exist. rehook serves no older release.
	PostDelete = Capability{Version{2, 10}}
	// KeepsHookFinalizers: the ApplicationSet controller no longer overwrites an application's finalizers from the
	// template.
	KeepsHookFinalizers = Capability{Version{2, 11}}
	// AnyKindAsDeleteHook: a delete hook with no health check no longer panics the controller.
	AnyKindAsDeleteHook = Capability{Version{2, 12}}
	// HookFinalizer keeps a TTL from removing a hook Job before Argo CD has seen it finish.
	HookFinalizer = Capability{Version{3, 0}}
	// AnnotationTracking: by default an annotation ties an object to its application, and no longer a label.
	AnnotationTracking = Capability{Version{3, 0}}
	// ComparesWholeCRDs: a CRD's preserveUnknownFields is no longer left out of the diff.
	ComparesWholeCRDs = Capability{Version{3, 0}}
	// OmitsNullTimestamps: like Kubernetes 1.34, it writes no "creationTimestamp: null" into a claim template.
	OmitsNullTimestamps = Capability{Version{3, 2}}
	// ReleasesHookFinalizer: that finalizer is also taken off when a sync fails or is stopped, and before a hook is
	// deleted.
	ReleasesHookFinalizer = Capability{Version{3, 4}}
	// PreDelete hooks exist. Earlier releases silently never run them.
	PreDelete = Capability{Version{3, 3}}
	// RetriesDeleteHooks: a failed delete hook is reported and run again. Earlier it counts as done.
	RetriesDeleteHooks = Capability{Version{3, 3}}
	// DeleteEventLists: a delete event counts beside other events in one annotation.
	DeleteEventLists = Capability{Version{3, 3}}
	// ClusterScopedDeleteHooks no longer block deletion with "already exists".
	ClusterScopedDeleteHooks = Capability{Version{3, 4}}
	// ValueFileGlobs: helm.valueFiles takes globs, and a file that is named twice counts only the first time.
	ValueFileGlobs = Capability{Version{3, 4}}
	// DisableExtensionFilter: a directory source can be told to read files of any name.
	DisableExtensionFilter = Capability{Version{3, 6}}
	// IgnoreDifferencesAnnotation: an object can name its own fields to leave out of the diff.
	IgnoreDifferencesAnnotation = Capability{Version{3, 6}}
	// DiffsServerSideApplyOnServer: server-side apply brings a diff by dry run.
	// The earlier, local one knows no defaults.
	DiffsServerSideApplyOnServer = Capability{Version{3, 6}}
)

// Has reports whether the release has the capability. A release that was not named has them all.
func (v Version) Has(c Capability) bool {
	return !v.IsSet() || cmp.Or(cmp.Compare(v.Major, c.Since.Major), cmp.Compare(v.Minor, c.Since.Minor)) >= 0
}

var versionPattern = release.Pattern(`^v?(\d{1,4})\.(\d{1,4})(\.\d+([-+].*)?)?$`)

// ParseVersion reads X.Y, or a full version as Argo CD prints it.
func ParseVersion(text string) (Version, error) {
	if text == "" {
		return Version{}, nil
	}
	match := versionPattern().FindStringSubmatch(text)
	if match == nil {
		return Version{}, fmt.Errorf("%q is not a version such as 2.13", text)
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	version := Version{major, minor}
	if !version.IsSet() || !version.Has(PostDelete) {
		return Version{}, fmt.Errorf("%s is older than %s, the first with delete hooks", text, PostDelete.Since)
	}
	return version, nil
}

// IsSet reports whether the user named a version.
func (v Version) IsSet() bool { return v != Version{} }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// HasHealthCheck reports whether Argo CD itself knows when the kind is healthy.
func HasHealthCheck(o *release.Object) bool {
	return o.IsRunnable() || o.IsClaim() || o.Is("apps", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet") ||
		o.Is("", "Service") || o.Is("networking.k8s.io", "Ingress") || o.Is("autoscaling", "HorizontalPodAutoscaler") ||
		o.Is("apiregistration.k8s.io", "APIService")
}

// BlocksDeletion reports whether the object, as a delete hook, keeps this release from ever deleting the application.
func (v Version) BlocksDeletion(r *release.Release, o *release.Object) bool {
	return !v.Has(ClusterScopedDeleteHooks) && r.IsClusterScoped(o) || !v.Has(AnyKindAsDeleteHook) && !HasHealthCheck(o)
}
