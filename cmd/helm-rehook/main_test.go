package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rehook/rehook/internal/cli"
)

var update = flag.Bool("update", false, "rewrite the golden files in the scripts")

func TestMain(m *testing.M) {
	// The tests start this program very often, and at Go's default it collects garbage during each start.
	if err := os.Setenv("GOGC", "400"); err != nil {
		panic(err)
	}
	testscript.Main(m, map[string]func(){
		"helm-rehook": main, "helm": main, "helm-sdk": helmSDK, "rehook": func() { os.Exit(cli.Main("rehook", nil)) },
	})
}

// TestScripts runs testdata. $SHOP is the example chart.
// The tests with real Helm, kustomize and Argo CD are in e2e/hosts.
func TestScripts(t *testing.T) {
	shop, err := filepath.Abs("../../testdata/charts/shop")
	if err != nil {
		t.Fatal(err)
	}
	standIn, err := exec.LookPath("helm")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOGC", os.Getenv("GOGC"))
			env.Setenv("SHOP", shop)
			env.Setenv("FAULTS", filepath.Join(shop, "..", "..", "faults"))
			env.Setenv("ROOT", filepath.Join(shop, "..", "..", ".."))
			env.Setenv("STAND_IN", filepath.Dir(standIn))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"publish": publish, "exitcode": exitCode, "copy": copyFolder, "samevalues": sameValues,
		},
	})
}

// copy FROM TO copies a folder into another.
func copyFolder(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}
