package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/registry"
)

// Chart names a packaged chart.
type Chart struct {
	// Repository is an HTTP repository or a registry, with or without oci://.
	// Without a name, it is the chart's whole reference.
	Repository, Name string
	// Version is a version, a range or, in a registry, a digest.
	Version         string
	PassCredentials bool
}

func (c Chart) String() string {
	return strings.TrimSpace(strings.TrimSuffix(c.Repository+"/"+c.Name, "/") + " " + c.Version)
}

// Chart returns the folder of an unpacked chart. One of an exact version comes from the cache, with no request.
func (f *Fetcher) Chart(ctx context.Context, chart Chart) (string, error) {
	chart.Repository, chart.Version = strings.TrimRight(chart.Repository, "/"), cmp.Or(chart.Version, "*")
	return f.fetched.Do(chart.String(), func() (string, error) {
		dir, err := Within(context.WithoutCancel(ctx), f.options.Timeout, func(context.Context) (string, error) {
			return f.locate(chart)
		})
		if err != nil {
			err = &Error{"the chart " + chart.String(), err}
		}
		return dir, err
	})
}

func (f *Fetcher) locate(chart Chart) (string, error) {
	if folder, ok := f.Folder(chart.Repository); ok {
		return f.fromFolder(folder, chart)
	}
	resolve, pull := f.resolveInIndex, f.pullFromIndex
	if prefix := scheme.FindString(chart.Repository); prefix == "" || prefix == "oci://" {
		resolve, pull = f.resolveInRegistry, f.pullFromRegistry
	} else if !isHTTP(prefix) {
		return "", errors.New(
			"only https, http and oci addresses are fetched; --map URL=DIR reads a repository from a folder")
	}
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(chart.Version, "v")); err != nil &&
		!isDigest(chart.Version) {
		if chart.Version, err = resolve(chart); err != nil {
			return "", err
		}
	}
	entry := f.place("charts", Identity(chart.Repository), chart.Name, chart.Version)
	return f.unpack(entry, func() ([]byte, error) { return pull(chart) })
}

func isDigest(version string) bool { return strings.HasPrefix(version, "sha256:") }

// unpack returns the chart's own folder, which is the only one in its archive.
func (f *Fetcher) unpack(entry string, archive func() ([]byte, error)) (string, error) {
	folder, err := f.store(entry, func(dir string) error {
		data, err := archive()
		if err != nil {
			return err
		}
		return chartutil.Expand(dir, bytes.NewReader(data))
	})
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(folder)
	if err != nil || len(entries) != 1 {
		return "", cmp.Or(err, errors.New("the archive holds no chart"))
	}
	return filepath.Join(folder, entries[0].Name()), nil
}

// fromFolder finds a chart in a folder that stands in for its repository: as an archive, as a subfolder, or as the
// folder itself.
func (f *Fetcher) fromFolder(folder string, chart Chart) (string, error) {
	if !filepath.IsLocal(cmp.Or(chart.Name, ".")) {
		return "", errors.New("its name leads out of the repository")
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	var versions []string
	for _, entry := range entries {
		if rest, ok := strings.CutPrefix(entry.Name(), chart.Name+"-"); ok && strings.HasSuffix(rest, ".tgz") &&
			entry.Type().IsRegular() {
			versions = append(versions, strings.TrimSuffix(rest, ".tgz"))
		}
	}
	if version := highest(versions, chart.Version); version != "" {
		data, err := os.ReadFile(filepath.Join(folder, chart.Name+"-"+version+".tgz"))
		if err != nil {
			return "", err
		}
		return f.unpack(f.place("charts", string(data)), func() ([]byte, error) { return data, nil })
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	for _, dir := range []string{chart.Name, "."} {
		if _, err := root.Stat(filepath.Join(dir, chartutil.ChartfileName)); err != nil {
			continue
		}
		metadata, err := chartutil.LoadChartfile(filepath.Join(folder, dir, chartutil.ChartfileName))
		if dir == chart.Name || err == nil && (chart.Name == "" || metadata.Name == chart.Name) {
			return filepath.Join(folder, dir), nil
		}
	}
	return "", fmt.Errorf("%s has neither such an archive nor such a folder", folder)
}

func (f *Fetcher) registry() (*registry.Client, error) {
	options := []registry.ClientOption{
		registry.ClientOptEnableCache(true), registry.ClientOptCredentialsFile(f.settings.RegistryConfig),
	}
	if f.options.PlainHTTP {
		options = append(options, registry.ClientOptPlainHTTP())
	}
	return registry.NewClient(options...)
}

func (c Chart) reference() string {
	return strings.TrimSuffix(strings.TrimPrefix(c.Repository, "oci://")+"/"+c.Name, "/")
}

func (f *Fetcher) resolveInRegistry(chart Chart) (string, error) {
	client, err := f.registry()
	if err != nil {
		return "", err
	}
	if _, err := semver.NewConstraint(chart.Version); err != nil {
		// A tag such as "latest" moves, so the cache knows the chart by its digest.
		descriptor, err := client.Resolve(chart.reference() + ":" + chart.Version)
		return descriptor.Digest.String(), err
	}
	tags, err := client.Tags(chart.reference())
	if err != nil {
		return "", err
	}
	return registry.GetTagMatchingVersionOrConstraint(tags, chart.Version)
}

func (f *Fetcher) pullFromRegistry(chart Chart) ([]byte, error) {
	client, err := f.registry()
	if err != nil {
		return nil, err
	}
	separator := ":"
	if isDigest(chart.Version) {
		separator = "@"
	}
	pulled, err := client.Pull(chart.reference() + separator + chart.Version)
	if err != nil {
		return nil, err
	}
	return pulled.Chart.Data, nil
}
