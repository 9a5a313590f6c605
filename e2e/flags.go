package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/suite"
)

const usage = `Usage: go -C e2e run . [flags] FILE|DIR...

Takes each rendered chart through install, upgrade and deletion with Helm and
with each column, and prints the differences. FILE is the release for the
namespace of its own name: helm template shop ./chart -n shop --include-crds > shop.yaml

`

type flags struct {
	suite          suite.Suite
	conditions     []suite.Condition
	paths          []string
	expectations   []string
	allCRDs        bool
	verbose        bool
	markdown, json string
}

func parseFlags(args []string) (flags, error) {
	f := flags{suite: suite.Suite{Progress: os.Stderr}}
	var choices suite.Choices
	set := pflag.NewFlagSet("e2e", pflag.ContinueOnError)
	set.SortFlags = false
	set.Usage = func() { fmt.Fprint(os.Stderr, usage, set.FlagUsages()) }
	versions := set.String("argocd", "",
		fmt.Sprintf("Argo CD `versions`, from %v (default all)", programs.ArgoCDVersions))
	columns := set.StringSlice("columns", []string{"rehook"}, "`names` to compare with Helm, each beside its engine "+
		"alone: all, or from "+strings.Join(suite.ColumnNames(), ", "))
	var known []string
	for _, condition := range suite.Conditions {
		known = append(known, condition.Name)
	}
	conditions := set.StringSlice("conditions", known[:1],
		"`names` of conditions: all, or from "+strings.Join(known, ", "))
	set.BoolVar(&f.suite.Oracle.V4, "helm4", false, "compare with Helm 4, not Helm 3")
	set.StringVar((*string)(&f.suite.Rehook), "rehook", "", "rehook `binary` (default: built from this checkout)")
	set.StringArrayVar(&f.suite.RehookFlags, "rehook-flag", nil,
		"one more `argument` for rehook, such as --rehook-flag=--wait=false")
	set.StringArrayVar(&choices.SyncOptions, "sync-option", nil, "sync `option` for every Application")
	set.StringArrayVar(&f.expectations, "expectations", nil,
		"`folder` with more expectations, in NAME.yaml or _all.yaml")
	set.BoolVar(&f.allCRDs, "all-crds", false, "apply every CRD, not one of each sort (slow)")
	set.BoolVar(&f.suite.Reuse, "reuse", false, "take earlier traces where the engine and the manifests are the same")
	set.IntVar(&f.suite.Parallel, "parallel", 8, "`number` of releases that run at once")
	set.BoolVarP(&f.verbose, "verbose", "v", false, "explain every difference, not only those that fail the run")
	set.StringVar(&f.markdown, "markdown", "", "write the tables as Markdown to `file`")
	set.StringVar(&f.json, "json", "", "write differences, findings and traces as JSON to `file`")
	set.StringVar(&f.suite.LogDir, "logs", "", "keep the applied manifests and every program's log in `folder`")
	if err := set.Parse(args); err != nil {
		return f, err
	}
	if f.paths = set.Args(); len(f.paths) == 0 {
		set.Usage()
		return f, errors.New("name at least one file or folder")
	}
	if f.suite.Parallel < 1 {
		return f, errors.New("--parallel must be at least 1")
	}
	for _, path := range []*string{(*string)(&f.suite.Rehook), &f.markdown, &f.json, &f.suite.LogDir} {
		if *path != "" {
			*path = fromShell(*path)
		}
	}
	for _, name := range orAll(*conditions, known) {
		i := slices.Index(known, name)
		if i < 0 {
			return f, fmt.Errorf("no condition %q: choose from %v", name, known)
		}
		f.conditions = append(f.conditions, suite.Conditions[i])
	}
	var err error
	if choices.ArgoCD, err = programs.ParseArgoCDVersions(*versions); err != nil {
		return f, err
	}
	f.suite.Columns, err = suite.Columns(orAll(*columns, suite.ColumnNames()), choices)
	return f, err
}

func orAll(names, all []string) []string {
	if slices.Contains(names, "all") {
		return all
	}
	return names
}
