package helm

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

// patchesRule lends its ID to the findings of --patches.
var patchesRule = &pass.Rule{
	ID:     finding.RulePatches,
	Phase:  pass.Inspect,
	Action: "Reports the changes that a HelmRelease's patches cannot express.",
	Reason: "A patch can change or drop an object, but not add one, and kustomize must first accept the chart as it is.",
	Remedy: "Change the chart, or commit the output of `--engine helm` as a chart of your own.",
}
