package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/programs"
)

const (
	kubeVersion = "1.34.3"
	// valuesFile and chosenFile are what the suite calls the user's values, inside its copy of the chart.
	valuesFile = "e2e-values.yaml"
	chosenFile = "e2e-chosen.yaml"

	nothingChosen = "{}"
)

// chart is a folder with its values, under the name of its release and namespace.
type chart struct {
	name, dir string
	files     map[string]string
	// chosen holds the values that the user sets after the upgrade, if any.
	chosen string
	render manifest.Stream
}

// loadChart reads a chart, and beside its folder NAME.values.json and NAME.chosen.json, which may be missing.
func loadChart(ctx context.Context, dir, name string) (*chart, error) {
	c := &chart{name: name, dir: dir, files: map[string]string{chosenFile: nothingChosen}}
	folder := os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		// A chart's .gitignore would keep its dependencies out of the commit, and Argo CD would try to download them.
		if err != nil || entry.IsDir() || entry.Name() == ".gitignore" {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		c.files[path] = string(content)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", dir, err)
	}
	if c.files[valuesFile], err = optionalFile(dir + ".values.json"); err != nil {
		return nil, err
	}
	if c.chosen, err = optionalFile(dir + ".chosen.json"); err != nil {
		return nil, err
	}
	tools, err := programs.Kubernetes.Ensure(ctx)
	if err != nil {
		return nil, err
	}
	text, err := c.output(ctx, tools.Bin("helm"), "template", "--include-crds")
	if err != nil {
		return nil, err
	}
	c.render, err = manifest.Parse(text, name)
	return c, err
}

func optionalFile(path string) (string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}

// output runs a program that takes a chart as helm template does.
func (c *chart) output(ctx context.Context, program, verb string, args ...string) (string, error) {
	args = append([]string{verb, c.name, c.dir, "-n", c.name, "--kube-version", kubeVersion, "-f", "-"}, args...)
	cmd := child.Command(ctx, program, args...)
	cmd.Stdin = strings.NewReader(c.files[valuesFile])
	return child.Output(cmd)
}

// at returns the chart's files at a step. A ConfigMap of the suite's own makes the upgrade a change.
func (c *chart) at(s step) map[string]string {
	files := maps.Clone(c.files)
	files["templates/e2e-probe.yaml"] = fmt.Sprintf(
		"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: e2e-probe\ndata:\n  upgraded: %q\n",
		fmt.Sprint(s != install))
	if s == choose {
		files[chosenFile] = c.chosen
	}
	return files
}

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// external returns what the pods need and the chart does not render, which a Job or an operator would make.
func (c *chart) external() ([]manifest.ID, error) {
	var ids []manifest.ID
	for _, o := range c.render {
		pod, err := o.PodSpec()
		if err != nil {
			return nil, err
		} else if pod != nil {
			ids = append(ids, slices.DeleteFunc(manifest.Needs(pod, o.ID.Namespace), c.render.Has)...)
		}
	}
	return ids, nil
}

// unserved returns the kinds whose health waits for a program that does not run here.
func (c *chart) unserved() []manifest.CustomKind {
	var kinds []manifest.CustomKind
	for _, o := range c.render {
		if o.ID.IsCustom() || o.ID.Kind == "APIService" || o.ID.Kind == "HorizontalPodAutoscaler" {
			kind := schema.FromAPIVersionAndKind(o.APIVersion, o.ID.Kind)
			kinds = append(kinds, manifest.CustomKind{GroupVersionKind: kind, DefinedBy: c.name})
		}
	}
	return kinds
}
