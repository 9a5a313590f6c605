package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// Immovable holds what a pre hook needs, but whose controller comes later.
type Immovable map[*object]bool

// CanComeFirst reports whether a needed object would work before the release's workloads do.
func (m Immovable) CanComeFirst(p *pass.Pass, need release.Need) bool {
	o := need.Object
	if m[o] {
		return false
	}
	if !o.IsOrdinary() || !hints.HasControllerOf(p.Release, o) {
		return true
	}
	m[o] = true
	p.Note(o, "A pre hook needs it, but it was not moved ahead: its controller comes with this release, after "+
		"the hook.", need.User).
		Advise("Install the controller as an application of its own, or start with %s.", finding.InstallLifecycle)
	return false
}
