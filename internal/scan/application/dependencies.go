package application

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/rehook/rehook/internal/scan/fetch"
)

type stage struct {
	root, dir string
	// noDefaults leaves values.yaml out, as Flux does where it is given values files.
	noDefaults bool
}

// stage returns a folder that holds the chart with all its dependencies. Helm's own dependency
// build would write into the user's working tree, fetch afresh each time and run downloader plugins.
func (r *Renderer) stage(ctx context.Context, folder Folder, noDefaults bool) (string, error) {
	return r.staged.Do(stage{folder.root, folder.source, noDefaults}, func() (string, error) {
		chart, err := folder.load()
		if err != nil {
			return "", err
		}
		missing := missingDependencies(chart)
		if len(missing) == 0 && !noDefaults {
			return folder.source, nil
		}
		dir, err := r.temporaryFolder()
		if err != nil {
			return "", err
		}
		if noDefaults {
			chart.Raw = slices.DeleteFunc(chart.Raw, func(file *helmchart.File) bool {
				return file.Name == chartutil.ValuesfileName
			})
		}
		if err := writeChart(dir, chart); err != nil {
			return "", err
		}
		for i, dependency := range missing {
			subchart, err := r.dependency(ctx, folder, dependency)
			if err == nil {
				err = writeChart(filepath.Join(dir, chartutil.ChartsDir, fmt.Sprint("dependency-", i)), subchart)
			}
			if err != nil {
				return "", fmt.Errorf("the dependency %s: %w", dependency.Name, err)
			}
		}
		return dir, nil
	})
}

// WithDependencies returns a chart with all that it depends on.
func (r *Renderer) WithDependencies(ctx context.Context, chart Folder) (*helmchart.Chart, error) {
	dir, err := r.stage(ctx, chart, false)
	if err != nil {
		return nil, err
	}
	return loader.LoadDir(dir)
}

func (r Folder) load() (*helmchart.Chart, error) {
	if err := r.confineLinks(r.source, map[string]bool{}); err != nil {
		return nil, err
	}
	return loader.LoadDir(r.source)
}

// missingDependencies lists each chart once, at the version that Chart.lock gives it.
func missingDependencies(chart *helmchart.Chart) []helmchart.Dependency {
	var missing []helmchart.Dependency
	for _, declared := range chart.Metadata.Dependencies {
		if slices.ContainsFunc(chart.Dependencies(), func(c *helmchart.Chart) bool {
			return c.Name() == declared.Name
		}) {
			continue
		}
		wanted := *declared
		if chart.Lock != nil {
			for _, locked := range chart.Lock.Dependencies {
				if locked != nil && locked.Name == declared.Name &&
					chartutil.IsCompatibleRange(declared.Version, locked.Version) {
					wanted.Version = locked.Version
				}
			}
		}
		if !slices.ContainsFunc(missing, func(d helmchart.Dependency) bool {
			return d.Name == wanted.Name && d.Version == wanted.Version
		}) {
			missing = append(missing, wanted)
		}
	}
	return missing
}

func (r *Renderer) dependencyFolder(
	ctx context.Context, parent Folder, dependency helmchart.Dependency,
) (folder Folder, err error) {
	address, err := r.Fetcher.Alias(dependency.Repository)
	switch path, isLocal := strings.CutPrefix(address, "file://"); {
	case err != nil:
	case address == "":
		err = errors.New("it is not in the charts folder, and names no repository")
	case isLocal && filepath.IsAbs(path):
		err = errOutside
	case isLocal:
		folder, err = parent.Sub(path)
	default:
		folder, err = r.packaged(ctx, fetch.Chart{
			Repository: address, Name: dependency.Name, Version: dependency.Version,
		})
	}
	return folder, err
}

func (r *Renderer) dependency(
	ctx context.Context, parent Folder, dependency helmchart.Dependency,
) (*helmchart.Chart, error) {
	folder, err := r.dependencyFolder(ctx, parent, dependency)
	if err != nil {
		return nil, err
	}
	chart, err := folder.load()
	if err == nil && chart.Name() != dependency.Name {
		// It would still be missing, and Helm would set out to fetch it.
		err = fmt.Errorf("the chart there is called %s", chart.Name())
	}
	return chart, err
}

func writeChart(dir string, chart *helmchart.Chart) error {
	for _, file := range chart.Raw {
		// Its rules have been applied, and could hide the dependencies.
		if file.Name == ".helmignore" {
			continue
		}
		location := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(location), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(location, file.Data, 0o600); err != nil {
			return err
		}
	}
	return nil
}
