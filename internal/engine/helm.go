package engine

import (
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

// WriteHelmHook makes Helm's annotations say the object's plan.
func WriteHelmHook(o *release.Object) {
	written := o.WrittenHelmHook()
	if written.Events != o.Events {
		o.SetAnnotation(release.HelmHookAnnotation, o.Events.String())
		written = o.WrittenHelmHook()
	}
	if written.Weight != o.Hook.Weight {
		o.SetAnnotation(release.HelmWeightAnnotation, strconv.Itoa(o.Hook.Weight))
	}
	if written.Policies != o.Policies {
		o.SetAnnotation(release.HelmPolicyAnnotation, strings.Join(release.HelmPolicies.Format(o.Policies), ","))
	}
}
