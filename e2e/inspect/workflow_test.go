package inspect

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/testbed"
)

// TestWorkflowsAreValid has an API server hold rehook's output against the full CRDs of Argo Workflows.
func TestWorkflowsAreValid(t *testing.T) {
	needTestBed(t)
	binary, bed := build(t), startBed(t, testbed.Options{})
	crds := filepath.Join(string(must.Get(programs.WorkflowCRDs.Ensure(t.Context()))(t)), "crds")
	for _, plural := range []string{"workflows", "workflowtemplates", "cronworkflows"} {
		must.Get(bed.Kubectl(t.Context(), "", "create", "--validate=false", "-f",
			filepath.Join(crds, "argoproj.io_"+plural+".yaml")))(t)
	}
	// kubectl wait fails on a CRD that has no conditions yet.
	must.Succeed(t, bed.AwaitStart("the Workflows API", func() error {
		_, err := bed.Kubectl(t.Context(), "", "get", "workflows,workflowtemplates,cronworkflows")
		return err
	}))
	validate := func(manifests string) error {
		_, err := bed.Kubectl(t.Context(), manifests, "create", "-n", "default", "--dry-run=server",
			"--validate=strict", "-f", "-")
		return err
	}

	hook := readCase(t, "workflow-http-hook")
	_, spec, _ := strings.Cut(hook, "\nspec:\n")
	const head = "apiVersion: argoproj.io/v1alpha1\nmetadata: {name: migrate}\n"
	for kind, test := range map[string]struct{ input, edit string }{
		"Workflow":         {hook, "activeDeadlineSeconds: 3600"},
		"with a TTL":       {hook + "  ttlStrategy: {secondsAfterSuccess: 0}\n", "secondsAfterSuccess: 600"},
		"WorkflowTemplate": {head + "kind: WorkflowTemplate\nspec:\n" + spec, "podMetadata"},
		"CronWorkflow": {
			head + "kind: CronWorkflow\nspec:\n schedules: ['0 0 * * *']\n workflowSpec:\n" + spec, "podMetadata",
		},
	} {
		output := must.Get(binary.Transform(t.Context(), "default",
			must.Get(manifest.Parse(test.input, "default"))(t)))(t).Manifests.String()
		if !strings.Contains(output, test.edit) {
			t.Errorf("%s: the output lacks %s", kind, test.edit)
		}
		if err := validate(output); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
		if err := validate(strings.Replace(output, "podMetadata", "podMeta", 1)); err == nil ||
			!strings.Contains(err.Error(), "podMeta") {
			t.Errorf("%s: the CRD should refuse a misspelt field, but: %v", kind, err)
		}
	}
}
