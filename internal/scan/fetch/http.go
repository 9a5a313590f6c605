package fetch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/repo"
)

// URL downloads a file. It is not cached, since nothing says that it stays the same.
func (f *Fetcher) URL(ctx context.Context, address string) ([]byte, error) {
	if !isHTTP(address) {
		return nil, errors.New("only https and http addresses are fetched")
	}
	text, err := f.fetched.Do(address, func() (string, error) {
		data, err := Within(context.WithoutCancel(ctx), f.options.Timeout, func(context.Context) ([]byte, error) {
			return f.get(address, &repo.Entry{})
		})
		if err != nil {
			return "", &Error{address, err}
		}
		return string(data), nil
	})
	return []byte(text), err
}

// Alias returns the address of a repository that a chart's dependency names as @NAME or alias:NAME.
// Any other text is its own address.
func (f *Fetcher) Alias(repository string) (string, error) {
	name := strings.TrimPrefix(strings.TrimPrefix(repository, "@"), "alias:")
	if name == repository {
		return repository, nil
	}
	known, err := f.repositories()
	if err != nil {
		return "", err
	}
	if !known.Has(name) {
		return "", fmt.Errorf("there is no repository %q; add it with helm repo add", name)
	}
	return known.Get(name).URL, nil
}

func (f *Fetcher) repositories() (*repo.File, error) {
	known, err := repo.LoadFile(f.settings.RepositoryConfig)
	if errors.Is(err, fs.ErrNotExist) {
		return repo.NewFile(), nil
	}
	return known, err
}

// entry returns what helm repo add has stored for an address: credentials and certificates.
func (f *Fetcher) entry(address string) (*repo.Entry, error) {
	known, err := f.repositories()
	if err != nil {
		return nil, err
	}
	for _, entry := range known.Repositories {
		if strings.TrimRight(entry.URL, "/") == address {
			return entry, nil
		}
	}
	return &repo.Entry{URL: address}, nil
}

// get sends the entry's credentials only to the entry's host, unless the entry says otherwise.
func (f *Fetcher) get(address string, entry *repo.Entry) ([]byte, error) {
	client, err := getter.NewHTTPGetter(
		getter.WithURL(entry.URL), getter.WithTimeout(f.options.Timeout),
		getter.WithBasicAuth(entry.Username, entry.Password), getter.WithPassCredentialsAll(entry.PassCredentialsAll),
		getter.WithTLSClientConfig(entry.CertFile, entry.KeyFile, entry.CAFile),
		getter.WithInsecureSkipVerifyTLS(entry.InsecureSkipTLSverify),
	)
	if err != nil {
		return nil, err
	}
	body, err := client.Get(address)
	if err != nil {
		return nil, err
	}
	return body.Bytes(), nil
}

func (f *Fetcher) index(address string) (*repo.IndexFile, error) {
	return f.indexes.Do(address, func() (*repo.IndexFile, error) {
		entry, err := f.entry(address)
		if err != nil {
			return nil, err
		}
		location, err := repo.ResolveReferenceURL(address, "index.yaml")
		if err != nil {
			return nil, err
		}
		data, err := f.get(location, entry)
		if err != nil {
			return nil, err
		}
		// Helm reads an index only from a file.
		dir, err := os.MkdirTemp("", "rehook-index-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		file := filepath.Join(dir, "index.yaml")
		if err := os.WriteFile(file, data, 0o600); err != nil {
			return nil, err
		}
		index, err := repo.LoadIndexFile(file)
		if err != nil {
			return nil, errors.New("its index.yaml is not the index of a chart repository")
		}
		return index, nil
	})
}

func (f *Fetcher) findInIndex(chart Chart) (*repo.ChartVersion, error) {
	index, err := f.index(chart.Repository)
	if err != nil {
		return nil, err
	}
	found, err := index.Get(chart.Name, chart.Version)
	if err != nil || len(found.URLs) == 0 {
		return nil, errors.New("the repository's index does not list it")
	}
	return found, nil
}

func (f *Fetcher) resolveInIndex(chart Chart) (string, error) {
	found, err := f.findInIndex(chart)
	if err != nil {
		return "", err
	}
	return found.Version, nil
}

func (f *Fetcher) pullFromIndex(chart Chart) ([]byte, error) {
	found, err := f.findInIndex(chart)
	if err != nil {
		return nil, err
	}
	location, err := repo.ResolveReferenceURL(chart.Repository, found.URLs[0])
	if err != nil {
		return nil, err
	}
	if reference, ok := strings.CutPrefix(location, "oci://"); ok {
		// The tag follows the last colon, unless that is the port's.
		if colon := strings.LastIndex(reference, ":"); colon > strings.LastIndex(reference, "/") {
			reference = reference[:colon]
		}
		return f.pullFromRegistry(Chart{Repository: reference, Version: found.Version})
	}
	entry, err := f.entry(chart.Repository)
	if err != nil {
		return nil, err
	}
	entry.PassCredentialsAll = entry.PassCredentialsAll || chart.PassCredentials
	return f.get(location, entry)
}
