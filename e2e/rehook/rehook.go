// Package rehook runs the built rehook binary, as a user would.
package rehook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/manifest"
)

// Binary is the path of a rehook executable.
type Binary string

// Build compiles cmd/NAME of the checkout into dir: "rehook" or "helm-rehook".
func Build(ctx context.Context, name, dir string) (Binary, error) {
	root, err := checkout.Path()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	cmd := child.Command(ctx, "go", "build", "-o", path, "./cmd/"+name)
	cmd.Dir = root
	if _, err := child.Output(cmd); err != nil {
		return "", fmt.Errorf("building %s: %w", name, err)
	}
	return Binary(path), nil
}

// Result is what rehook made of a render.
type Result struct {
	Manifests manifest.Stream
	Findings  []Finding
	// Accepted lists the rules whose errors had to be accepted.
	Accepted []string
}

// Merge adds the findings and accepted rules of another revision.
func (r *Result) Merge(other Result) {
	for _, finding := range other.Findings {
		if !slices.ContainsFunc(r.Findings, func(f Finding) bool { return reflect.DeepEqual(f, finding) }) {
			r.Findings = append(r.Findings, finding)
		}
	}
	r.Accepted = slices.Compact(slices.Sorted(slices.Values(append(r.Accepted, other.Accepted...))))
}

// Transform runs rehook on manifests for a namespace. If errors stop it, it accepts their rules and runs it again.
func (b Binary) Transform(
	ctx context.Context, namespace string, manifests manifest.Stream, args ...string,
) (Result, error) {
	dir, err := os.MkdirTemp("", "rehook-input-")
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	input := filepath.Join(dir, namespace+".yaml")
	if err := os.WriteFile(input, []byte(manifests.String()), 0o600); err != nil {
		return Result{}, err
	}

	var result Result
	for {
		all := slices.Concat([]string{"-n", namespace, "--findings", "json"}, args)
		for _, rule := range result.Accepted {
			all = append(all, "--accept", rule)
		}
		var stdout, stderr bytes.Buffer
		cmd := child.Command(ctx, string(b), append(all, input)...)
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		failed := cmd.Run()
		var report struct {
			Findings []Finding `json:"findings"`
		}
		unreadable := json.Unmarshal(stderr.Bytes(), &report)
		result.Findings = report.Findings
		if failed == nil && unreadable == nil {
			result.Manifests, err = manifest.Parse(stdout.String(), namespace)
			return result, err
		}
		exit := new(exec.ExitError)
		if !errors.As(failed, &exit) || exit.ExitCode() != 1 || !result.acceptErrors() {
			return result, fmt.Errorf("rehook %s: %w: %s", strings.Join(all, " "), cmp.Or(failed, unreadable),
				stderr.String())
		}
	}
}

// acceptErrors reports whether there was a rule left to accept.
func (r *Result) acceptErrors() bool {
	before := len(r.Accepted)
	for _, finding := range r.Findings {
		if finding.Severity == "error" && !finding.Accepted && !slices.Contains(r.Accepted, finding.Rule) {
			r.Accepted = append(r.Accepted, finding.Rule)
		}
	}
	return len(r.Accepted) > before
}

// StandIn returns a folder in dir for the repo server's PATH, in which rehook is called helm.
func (b Binary) StandIn(dir string) (string, error) {
	program, err := filepath.Abs(string(b))
	if err != nil {
		return "", err
	}
	if dir, err = os.MkdirTemp(dir, "stand-in-"); err != nil {
		return "", err
	}
	return dir, os.Symlink(program, filepath.Join(dir, "helm"))
}
