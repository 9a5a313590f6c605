package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
)

// engine takes a chart through its life. An error is a [*testbed.StuckError] where the engine is at fault.
type engine interface {
	deploy(ctx context.Context, files map[string]string) error
	rest(ctx context.Context) error
	remove(ctx context.Context) error
}

// column is a way to run a chart.
type column struct {
	name                      string
	argoCD, optIn, serverSide bool
}

var (
	underHelm              = column{name: "helm"}
	alone                  = column{name: "alone", argoCD: true}
	behindRehook           = column{name: "rehook", argoCD: true, optIn: true}
	aloneServerSide        = column{name: "alone-server-side", argoCD: true, serverSide: true}
	behindRehookServerSide = column{name: "rehook-server-side", argoCD: true, optIn: true, serverSide: true}

	columns = []column{alone, behindRehook, aloneServerSide, behindRehookServerSide}
)

type helmRelease struct {
	bed  *testbed.Bed
	name string
}

func (h helmRelease) deploy(ctx context.Context, files map[string]string) error {
	dir, err := os.MkdirTemp(h.bed.Dir, "chart-")
	if err != nil {
		return err
	}
	if err := writeFiles(dir, files); err != nil {
		return err
	}
	return h.helm(ctx, "upgrade", "--install", h.name, dir,
		"-f", filepath.Join(dir, valuesFile), "-f", filepath.Join(dir, chosenFile))
}

// rest waits for the pods, as a user does before the next upgrade.
func (h helmRelease) rest(ctx context.Context) error {
	_, err := h.bed.RunStep(ctx, h.name, testbed.Environment{},
		"kubectl", "rollout", "status", "deployment", "-n", h.name)
	return err
}

func (h helmRelease) remove(ctx context.Context) error { return h.helm(ctx, "uninstall", h.name) }

func (h helmRelease) helm(ctx context.Context, args ...string) error {
	args = append(args, "--namespace="+h.name, "--timeout=2h", "--qps=1000", "--burst-limit=2000")
	_, err := h.bed.RunStep(ctx, h.name, testbed.Environment{}, "helm", args...)
	return err
}

// application is a native Helm source that syncs by itself, with pruning and self-heal.
type application struct {
	*argocd.Application
	*site
	name string
	git  *argocd.Repository
	spec argocd.Spec
	// compareOptions go into the Application's annotation.
	compareOptions []string
}

// newApplication gives one that opts in the settings that rehook asks for, and no others.
func newApplication(ctx context.Context, s *site, c *chart, col column) (*application, error) {
	git, err := argocd.NewRepository(ctx, s.bed)
	if err != nil {
		return nil, err
	}
	source := git.Source(".")
	source.Helm = &argocd.HelmSource{ValueFiles: []string{valuesFile, chosenFile}}
	a := &application{site: s, name: c.name, git: git, spec: argocd.Spec{Source: &source}}
	policy := &a.spec.SyncPolicy
	policy.Automate()
	if col.serverSide {
		policy.SyncOptions = []string{"ServerSideApply=true"}
	}
	if !col.optIn {
		return a, nil
	}
	source.Helm.Parameters = []argocd.NameValue{{Name: "rehook.enabled", Value: "true"}}
	asked, err := s.settingsFor(ctx, c)
	for _, settings := range asked {
		a.spec.IgnoreDifferences = append(a.spec.IgnoreDifferences, settings.IgnoreDifferences...)
		policy.SyncOptions = append(policy.SyncOptions, settings.SyncOptions...)
		a.compareOptions = append(a.compareOptions, settings.CompareOptions...)
	}
	policy.SyncOptions = slices.Compact(slices.Sorted(slices.Values(policy.SyncOptions)))
	return a, err
}

type settings struct {
	rehook.Settings
	CompareOptions []string
}

func (s *site) settingsFor(ctx context.Context, c *chart) ([]settings, error) {
	var stderr bytes.Buffer
	cmd := child.Command(ctx, filepath.Join(s.bin, "helm-rehook"), "template", c.name, c.dir, "-n", c.name,
		"--kube-version", kubeVersion, "-f", "-", "--include-crds", "--findings", "json",
		"--argocd-version", string(s.bed.Options.ArgoCD))
	cmd.Stdin, cmd.Stderr = strings.NewReader(c.files[valuesFile]), &stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("helm rehook template: %w: %s", err, &stderr)
	}
	var report struct{ Findings []struct{ Settings settings } }
	// Helm's own warnings may come first.
	if err := json.Unmarshal(stderr.Bytes()[bytes.Index(stderr.Bytes(), []byte("\n{"))+1:], &report); err != nil {
		return nil, fmt.Errorf("reading the findings: %w: %s", err, &stderr)
	}
	var asked []settings
	for _, f := range report.Findings {
		asked = append(asked, f.Settings)
	}
	return asked, nil
}

func (a *application) deploy(ctx context.Context, files map[string]string) error {
	if err := a.git.Commit(ctx, files); err != nil {
		return err
	}
	commit, err := a.git.Head(ctx)
	if err != nil {
		return err
	}
	if a.Application == nil {
		if a.Application, err = argocd.Create(ctx, a.bed, a.name, a.spec); err != nil {
			return err
		}
		if options := strings.Join(a.compareOptions, ","); options != "" {
			patch := fmt.Sprintf("metadata: {annotations: {argocd.argoproj.io/compare-options: %q}}", options)
			if err := a.Patch(ctx, patch); err != nil {
				return err
			}
		}
	}
	return a.AwaitAutomated(ctx, strings.TrimSpace(commit))
}

// rest waits until a new render finds the Application synced, and it stays so for a while with no sync.
// One look is too few either way, since Argo CD's cache lags.
func (a *application) rest(ctx context.Context) error {
	var since time.Duration
	return a.bed.Await(ctx, a.name, func(progress *testbed.Progress) (bool, error) {
		since = cmp.Or(since, progress.Clock())
		first, err := a.HardRefresh(ctx)
		if err != nil {
			return true, err
		}
		time.Sleep(3 * time.Second)
		state, err := a.Refresh(ctx)
		if err != nil {
			return true, err
		}
		if isIdle(first) && isIdle(state) &&
			first.Status.OperationState.StartedAt == state.Status.OperationState.StartedAt {
			return true, nil
		}
		if progress.Hold(0); progress.Clock()-since < testbed.Patience {
			return false, nil
		}
		if !isIdle(first) {
			state = first
		}
		reason := "self-heal does not end:"
		for _, r := range state.Status.Resources {
			if r.Status == "OutOfSync" {
				reason += " " + r.Kind + "/" + r.Name
			}
		}
		for _, condition := range state.Status.Conditions {
			reason += "\n" + condition.Message
		}
		return true, &testbed.StuckError{Reason: reason}
	})
}

func isIdle(s *argocd.State) bool { return s.Status.Sync.Status == "Synced" && s.Operation == nil }

func (a *application) remove(ctx context.Context) error { return a.Delete(ctx) }
