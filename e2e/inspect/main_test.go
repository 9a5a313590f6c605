package inspect

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
)

func needTestBed(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a test bed")
	}
}

func argoCDVersions(t *testing.T) []programs.ArgoCDVersion {
	t.Helper()
	needTestBed(t)
	return must.Get(programs.ParseArgoCDVersions(os.Getenv("REHOOK_E2E_ARGOCD")))(t)
}

func build(t *testing.T) rehook.Binary {
	t.Helper()
	if dir := os.Getenv("REHOOK_E2E_BIN"); dir != "" {
		return rehook.Binary(filepath.Join(dir, "rehook"))
	}
	return must.Get(rehook.Build(t.Context(), "rehook", t.TempDir()))(t)
}

func startBed(t *testing.T, options testbed.Options) *testbed.Bed {
	t.Helper()
	options.LogDir = os.Getenv("REHOOK_E2E_LOGS")
	bed := must.Get(testbed.Start(t.Context(), options))(t)
	t.Cleanup(bed.Stop)
	return bed
}

func readCase(t *testing.T, name string) string {
	t.Helper()
	return string(must.Get(os.ReadFile(must.Get(checkout.Path("testdata", "cases", name+".yaml"))(t)))(t))
}
