package staged

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

// fluxNameRule changes nothing. It names a finding of the code that writes the folders.
var fluxNameRule = &pass.Rule{
	ID:     finding.RuleFluxName,
	Phase:  pass.Inspect,
	Action: "Warns where a folder's Kustomizations have, or may have, the names of another release's. It never fails a run.",
	Reason: "Each of the two releases would prune the other's objects. A new folder gets a name that no other release can have; an existing one keeps its own.",
	Remedy: "Give one of the two another `--flux-name`.",
}
