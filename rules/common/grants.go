package common

import (
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// NewGrants is the one check of rights, whichever rule or override made a hook permanent.
func NewGrants(p *pass.Pass) []hints.Grant {
	return hints.NewGrants(p.Release, func(o *object) bool {
		return o.Tracked || o.RunsAt(release.Sync) && (o.IsLeftInPlace() || p.Settings.Engine.IsStaged())
	})
}

// IsForDeletion reports whether the rights are kept for the sake of a delete hook.
func IsForDeletion(grant hints.Grant) bool {
	return grant.Cause.HasAnnotation(release.AnnotationForEvent)
}

// RefuseGrant stops the run on rights that are too broad.
func RefuseGrant(p *pass.Pass, grant hints.Grant) {
	p.Refuse(grant.Object, "These rights would become permanent, and they "+grant.Risk+".", causeOf(grant)...)
}

// causeOf returns the object that Helm would remove, unless the finding is about it already.
func causeOf(grant hints.Grant) []*object {
	if grant.Cause == grant.Object {
		return nil
	}
	return []*object{grant.Cause}
}
