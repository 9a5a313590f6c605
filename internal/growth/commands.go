package growth

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Commands covers each command, engine and report format. DIR stands for an empty folder.
var Commands = []string{
	"",
	"--findings json --argocd-version 2.13",
	"--findings json --exact=false",
	"--exact=false --argocd-version 2.13",
	"--engine helm",
	"--engine flux --output-dir DIR --flux-path shop",
	"--engine plain --findings json",
	"--event post-delete --allow-empty",
	"post-render --engine argocd",
	"check",
	"check --format json --engine flux",
	"check --format sarif --engine plain",
	"explain --diff",
	"explain --format markdown --exact=false",
}

// Arguments completes a command, so that it reads a release from stdin and no finding of the rules stops it.
func Arguments(command, dir string, rules []string) []string {
	args := strings.Fields(command)
	if i := slices.Index(args, "DIR"); i >= 0 {
		args[i] = dir
	}
	args = append(args, "--namespace=shop", "--release-name=shop")
	switch args[0] {
	case "check":
		return append(args, "--fail-on=never")
	case "explain":
		return args
	}
	for _, rule := range rules {
		args = append(args, "--accept="+rule)
	}
	return args
}

// FolderSize adds up the files that a command wrote.
func FolderSize(dir string) (size int64, err error) {
	err = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	})
	return size, err
}
