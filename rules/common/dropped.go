package common

import (
	"slices"

	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// NoteDropped says why the hooks of a delete event are left out.
func NoteDropped(p *pass.Pass, hooks []*object, why string) {
	gone := slices.DeleteFunc(slices.Clone(hooks), func(o *object) bool {
		return !o.IsRunnable() && o.Events.Has(release.Sync)
	})
	if len(gone) > 0 {
		at := max(slices.IndexFunc(gone, (*object).IsRunnable), 0)
		first := gone[at]
		p.Note(first, "Left out of the deletion: "+why, slices.Delete(gone, at, at+1)...)
	}
}
