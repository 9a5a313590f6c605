package host

import (
	"cmp"
	"runtime/debug"
)

// stamped is set by the linker in a release.
var stamped string

// Version falls back on what Go recorded: the module's version, or one made from the commit.
func Version() string {
	var recorded string
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return cmp.Or(stamped, recorded, "(devel)")
}
