package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/child"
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
	name               string
	argoCD, serverSide bool
	// fixed has scan --fix edit the Application, which opts in beforehand if optIn is set.
	fixed, optIn bool
}

var (
	underHelm              = column{name: "helm"}
	alone                  = column{name: "alone", argoCD: true}
	afterFix               = column{name: "fix", argoCD: true, fixed: true}
	behindRehook           = column{name: "rehook", argoCD: true, fixed: true, optIn: true}
	behindRehookServerSide = behindRehook.onServer()

	columns = []column{alone, afterFix, behindRehook, alone.onServer(), afterFix.onServer(), behindRehookServerSide}
)

func (c column) onServer() column {
	c.name, c.serverSide = c.name+"-server-side", true
	return c
}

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
	// annotations hold the Application's compare options.
	annotations map[string]string
}

func newApplication(ctx context.Context, s *site, c *chart, col column) (*application, error) {
	git, err := argocd.NewRepository(ctx, s.bed)
	if err != nil {
		return nil, err
	}
	source := git.Source(".")
	source.Helm = &argocd.HelmSource{ValueFiles: []string{valuesFile, chosenFile}}
	a := &application{site: s, name: c.name, git: git, spec: argocd.Spec{Source: &source}}
	a.spec.SyncPolicy.Automate()
	if col.serverSide {
		a.spec.SyncPolicy.SyncOptions = []string{"ServerSideApply=true"}
	}
	if col.optIn {
		source.Helm.FileParameters = argocd.OptIn()
	}
	if col.fixed {
		err = a.fix(ctx, c.at(install))
	}
	return a, err
}

// fix takes over what scan --fix writes into the Application.
func (a *application) fix(ctx context.Context, files map[string]string) error {
	dir, err := os.MkdirTemp(a.bed.Dir, "fix-")
	if err != nil {
		return err
	}
	text, err := yaml.Marshal(a.state())
	if err != nil {
		return err
	}
	file, chartDir := filepath.Join(dir, "apps", "app.yaml"), filepath.Join(dir, "chart")
	if err := errors.Join(writeFiles(chartDir, files),
		writeFiles(dir, map[string]string{"apps/app.yaml": string(text)})); err != nil {
		return err
	}
	cmd := child.Command(ctx, filepath.Join(a.bin, "helm-rehook"), "scan", filepath.Dir(file), "--fix",
		"--map", a.git.URL()+"="+chartDir, "--fail-on", "never",
		"--kube-version", kubeVersion, "--argocd-version", string(a.bed.Options.ArgoCD))
	if _, err := child.Output(cmd); err != nil {
		return err
	}
	if text, err = os.ReadFile(file); err != nil {
		return err
	}
	var fixed argocd.State
	// Strict, so that no field which --fix wrote is lost on the way.
	err = yaml.UnmarshalStrict(text, &fixed)
	a.spec, a.annotations = fixed.Spec, fixed.Annotations
	return err
}

// settings lists what the Application has beside its source.
func (a *application) settings() []string {
	settings := slices.Concat(a.spec.SyncPolicy.SyncOptions, slices.Sorted(maps.Values(a.annotations)))
	if len(a.spec.IgnoreDifferences) > 0 {
		settings = append(settings, "ignoreDifferences")
	}
	if len(a.spec.Source.Helm.FileParameters) > 0 {
		settings = append(settings, "rehook.enabled")
	}
	return settings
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
		if a.Application, err = a.state().Create(ctx, a.bed); err != nil {
			return err
		}
	}
	if err := a.AwaitAutomated(ctx, strings.TrimSpace(commit)); err != nil {
		return err
	}
	if len(a.spec.IgnoreDifferences) == 0 || files[chosenFile] == nothingChosen {
		return nil
	}
	// A list cannot follow the user's values by itself, so --fix takes out the entries that now hide one.
	if err := a.fix(ctx, files); err != nil {
		return err
	}
	list, err := json.Marshal(a.spec.IgnoreDifferences)
	return errors.Join(err, a.Patch(ctx, "spec: {ignoreDifferences: "+string(list)+"}"))
}

func (a *application) state() *argocd.State {
	state := argocd.New(a.name, a.spec)
	state.Annotations = a.annotations
	return state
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
