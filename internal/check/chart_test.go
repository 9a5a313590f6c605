package check_test

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rehook/rehook/internal/cli"
	"github.com/rehook/rehook/internal/render/sdk"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"helm-rehook": func() { os.Exit(cli.Main("helm-rehook", sdk.Charts{})) }})
}

// TestCharts runs the scripts that need Helm to render.
func TestCharts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			return nil
		},
	})
}
