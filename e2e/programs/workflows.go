package programs

import (
	"context"
	"encoding/json"
	"path/filepath"
)

// WorkflowCRDs holds the full CRDs of Argo Workflows, from its Go module, in the folder crds.
var WorkflowCRDs = Program{Name: "argo-workflows-crds-4.0.5", Install: func(ctx context.Context, dir string) error {
	text, err := output(ctx, filepath.Dir(dir), []string{"GOWORK=off"}, "go", "mod", "download", "-json",
		"github.com/argoproj/argo-workflows/v4@v4.0.5")
	if err != nil {
		return err
	}
	var module struct{ Dir string }
	if err := json.Unmarshal([]byte(text), &module); err != nil {
		return err
	}
	return copyAssets(filepath.Join(module.Dir, "manifests", "base", "crds", "full", "argoproj.io_*.yaml"),
		filepath.Join(dir, "crds"))
}}

// WorkflowController holds the executable workflow-controller, and the CRDs without their schemas in the folder crds.
var WorkflowController = GoModule{
	Name:     "argo-workflows-4.0.5",
	Binary:   "workflow-controller",
	Upstream: "github.com/argoproj/argo-workflows/v4",
	Assets:   map[string]string{"crds": "manifests/base/crds/minimal/argoproj.io_*.yaml"},
}.Program()
