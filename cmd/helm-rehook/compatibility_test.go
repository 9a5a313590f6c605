package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rehook/rehook/internal/yaml"
)

var programs = flag.String("programs", "",
	"run TestCompatibility with the rehook and helm-rehook of this folder, to see that it is true of a release")

// TestCompatibility holds both programs to what commit bdb69de released: its
// command line, and what users stored with it. That commit wrote the outputs in
// testdata/compatibility/stored, so they are never written anew.
// The Go API is in transform/compatibility_test.go.
func TestCompatibility(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/compatibility", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			if *programs != "" {
				env.Setenv("PATH", *programs+string(filepath.ListSeparator)+env.Getenv("PATH"))
			}
			env.Setenv("GOGC", os.Getenv("GOGC"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			return errors.Join(
				os.CopyFS(filepath.Join(env.WorkDir, "stored"), os.DirFS("testdata/compatibility/stored")),
				os.CopyFS(filepath.Join(env.WorkDir, "chart"), os.DirFS("../../testdata/charts/shop")),
				os.CopyFS(filepath.Join(env.WorkDir, "before"), os.DirFS("testdata/compatibility/stored/flux-folder")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exitcode": exitCode, "keeps": keeps, "keepsfiles": keepsFiles, "haskeys": hasKeys, "haswords": hasWords,
			"takes": takes, "each": each,
		},
	})
}

// exitcode CODE COMMAND [ARG]...
func exitCode(ts *testscript.TestScript, _ bool, args []string) {
	code := "0"
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		code = strconv.Itoa(exit.ExitCode())
	} else {
		ts.Check(err)
	}
	if code != args[0] {
		ts.Fatalf("exit code %s, want %s", code, args[0])
	}
}

// takes FILE,... COMMAND [ARG]... adds all words of the files to the command, which must succeed.
func takes(ts *testscript.TestScript, _ bool, args []string) {
	var words []string
	for file := range strings.SplitSeq(args[0], ",") {
		words = append(words, strings.Fields(ts.ReadFile(file))...)
	}
	ts.Check(ts.Exec(args[1], append(args[2:], words...)...))
}

// each FILE COMMAND [ARG]... runs the command once for each word of FILE, as its last argument.
func each(ts *testscript.TestScript, _ bool, args []string) {
	for word := range strings.FieldsSeq(ts.ReadFile(args[0])) {
		if err := ts.Exec(args[1], append(args[2:], word)...); err != nil {
			ts.Fatalf("%s: %v", word, err)
		}
	}
}

// haswords TEXT FILE checks that TEXT has each word of FILE.
func hasWords(ts *testscript.TestScript, _ bool, args []string) {
	for word := range strings.FieldsSeq(ts.ReadFile(args[1])) {
		if !strings.Contains(ts.ReadFile(args[0]), word) {
			ts.Fatalf("%s lacks %s", args[0], word)
		}
	}
}

// keeps NEW OLD [PREFIX]... checks that NEW has each object of OLD, with the fields by which a cluster knows it,
// except those that start with a PREFIX.
func keeps(ts *testscript.TestScript, _ bool, args []string) {
	now, before := storedFields(ts, args[0]), storedFields(ts, args[1])
	if len(before) == 0 {
		ts.Fatalf("%s has no objects", args[1])
	}
	var lost []string
	for field, value := range before {
		excepted := slices.ContainsFunc(args[2:], func(prefix string) bool { return strings.HasPrefix(field, prefix) })
		if got, ok := now[field]; !excepted && (!ok || got != value) {
			lost = append(lost, fmt.Sprintf("%s: was %q, is %q", field, value, got))
		}
	}
	if lost != nil {
		ts.Fatalf("%s differs from %s:\n%s", args[0], args[1], strings.Join(lost, "\n"))
	}
}

// keepsfiles NEW OLD is keeps for each YAML file of two folders.
func keepsFiles(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(args[1])), ".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == ".yaml" {
			keeps(ts, false, []string{filepath.Join(args[0], name), filepath.Join(args[1], name)})
		}
		return err
	}))
}

// A change to one of these would run a Job again, orphan an object, or make an upgrade look like an install.
var storedPaths = [][]string{
	{"metadata", "annotations", "rehook/digest"},
	{"metadata", "annotations", "rehook/copy-of"},
	{"metadata", "annotations", "rehook/stage"},
	{"metadata", "labels", "app.kubernetes.io/managed-by"},
	{"spec", "template", "metadata", "annotations", "rehook/digest"},
	{"data"},
	// Of Flux's and kustomize's Kustomizations.
	{"spec", "path"}, {"spec", "prune"}, {"spec", "sourceRef"}, {"spec", "commonMetadata"}, {"resources"},
}

func storedFields(ts *testscript.TestScript, file string) map[string]string {
	s, err := yaml.Read(yaml.ParseAll, yaml.Input{Name: file, Data: []byte(ts.ReadFile(file))})
	ts.Check(err)
	fields := map[string]string{}
	for _, m := range s.Manifests() {
		// An object with no namespace is in the release's.
		namespace := strings.TrimPrefix(yaml.Text(m.Get("metadata", "namespace")), "shop")
		object := yaml.Text(m.Get("kind")) + " " + namespace + "/" + yaml.Text(m.Get("metadata", "name"))
		fields[object] = "present"
		for _, path := range storedPaths {
			if value := m.Get(path...); value != nil {
				fields[object+" "+strings.Join(path, ".")] = string(yaml.Canonical(nil, value))
			}
		}
	}
	return fields
}

// haskeys JSON KEYS checks that JSON has each PATH:TYPE of the file KEYS somewhere.
func hasKeys(ts *testscript.TestScript, _ bool, args []string) {
	var document any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &document))
	found := map[string]bool{}
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, field := range value {
				visit(path+"."+key, field)
			}
		case []any:
			for _, item := range value {
				visit(path+"[]", item)
			}
		default:
			found[fmt.Sprintf("%s:%T", path, value)] = true
		}
	}
	visit("", document)
	var missing []string
	for key := range strings.FieldsSeq(ts.ReadFile(args[1])) {
		if !found[key] {
			missing = append(missing, key)
		}
	}
	if missing != nil {
		ts.Fatalf("%s lacks %s", args[0], strings.Join(missing, " "))
	}
}
