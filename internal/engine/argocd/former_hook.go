package argocd

import "github.com/rehook/rehook/internal/release"

// postRendered marks what Helm 4 has handed to a post-renderer.
const postRendered = "postrenderer.helm.sh/postrender-filename"

// TakeOverLiveHook makes Argo CD track the live object, which Helm or Argo CD alone may have created as a hook.
// An apply leaves the annotations that another manager wrote, so helm.sh/hook gets the one value that is no hook.
func TakeOverLiveHook(o *release.Object) {
	// Helm 4 would drop the object, for an event that it does not know.
	if !o.HasAnnotation(postRendered) {
		o.SetAnnotation(release.HelmHookAnnotation, release.CRDInstall)
		o.SetAnnotation(release.AnnotationFormerHook, "true")
	}
}
