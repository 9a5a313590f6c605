package sdk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/downloader"
	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/repo"
)

// buildDependencies fills the chart's charts folder, as helm dependency build does.
func (r *Renderer) buildDependencies(dir string, chart *helmchart.Chart) error {
	scratch, err := os.MkdirTemp("", "rehook-dependencies-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	var progress bytes.Buffer
	manager := downloader.Manager{
		Out: &progress, ChartPath: dir, Keyring: r.source.Keyring, Getters: getter.All(r.settings),
		RepositoryConfig: filepath.Join(scratch, "repositories.yaml"), RepositoryCache: scratch,
	}
	if manager.RegistryClient, err = r.registryClient(); err != nil {
		return err
	}
	repositories, err := r.repositoriesOf(chart)
	if err != nil {
		return err
	}
	if err := repositories.WriteFile(manager.RepositoryConfig, 0o600); err != nil {
		return err
	}
	build := manager.Build
	if r.dependencyUpdate {
		build = manager.Update
	}
	if err := build(); err != nil {
		// Why a repository did not answer is only in the progress text.
		return errors.New(strings.TrimSpace(err.Error() + "\n" + progress.String()))
	}
	return nil
}

// repositoriesOf lists the repositories that the chart's dependencies name: the user's own entries,
// with their credentials, and new ones for the rest, which Helm would want added by hand.
func (r *Renderer) repositoriesOf(chart *helmchart.Chart) (*repo.File, error) {
	known, err := repo.LoadFile(r.settings.RepositoryConfig)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	needed := repo.NewFile()
	for i, dependency := range chart.Metadata.Dependencies {
		address := dependency.Repository
		isNamed := func(entry *repo.Entry) bool {
			return address == "@"+entry.Name || address == "alias:"+entry.Name ||
				strings.TrimSuffix(address, "/") == strings.TrimSuffix(entry.URL, "/")
		}
		switch index := slices.IndexFunc(known.Repositories, isNamed); {
		case slices.ContainsFunc(needed.Repositories, isNamed):
		case index >= 0:
			needed.Add(known.Repositories[index])
		case strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://"):
			needed.Add(&repo.Entry{Name: fmt.Sprint("dependency-", i+1), URL: address})
		}
	}
	return needed, nil
}
