// Package fetch brings git repositories, charts and values files into a cache, with the user's own
// git and Helm credentials. An address may come from anyone, so none leads to a local file or a program.
package fetch

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	helmcli "helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/repo"
)

// Options says where to keep what is fetched, and what need not be.
type Options struct {
	Cache string
	// Timeout limits each fetch.
	Timeout time.Duration
	// Folders stand in for repositories, by URL.
	Folders map[string]string
	// PlainHTTP reaches registries without TLS.
	PlainHTTP bool
}

// Fetcher fetches each thing once, however many ask for it at the same time.
type Fetcher struct {
	options  Options
	folders  map[string]string // by Identity
	settings *helmcli.EnvSettings
	fetched  Once[string, string]
	trees    Once[string, Tree]
	indexes  Once[string, *repo.IndexFile]
	refs     Once[string, map[string]string]
}

// New returns a fetcher for one run: a branch or a version range is resolved once.
func New(options Options) *Fetcher {
	f := &Fetcher{options: options, folders: map[string]string{}, settings: helmcli.New()}
	for address, folder := range options.Folders {
		f.folders[Identity(address)] = folder
	}
	return f
}

// Folder returns the folder that stands in for a repository, if one does.
func (f *Fetcher) Folder(address string) (string, bool) {
	folder, ok := f.folders[Identity(address)]
	return folder, ok
}

// Within returns what work returns, or an error once the time limit has passed. Helm's and
// kustomize's calls take no context, so work may be left running.
func Within[T any](ctx context.Context, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no result after %s; --timeout sets the limit", limit))
	defer cancel()
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			// A library that fails on one odd source must not end the scan of the others.
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("internal error: %v", cause)
			}
			done <- r
		}()
		r.value, r.err = work(ctx)
	}()
	select {
	case r := <-done:
		if r.err == nil || ctx.Err() == nil {
			return r.value, r.err
		}
	case <-ctx.Done():
	}
	var none T
	return none, context.Cause(ctx)
}

// place returns the cache's folder for a key. Its name is a digest, since an address may hold a password.
func (f *Fetcher) place(kind string, key ...string) string {
	digest := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	return filepath.Join(f.options.Cache, kind, fmt.Sprintf("%x", digest[:16]))
}

// store fills a folder of the cache unless it is there. The folder appears whole or not at all.
func store(folder string, fill func(dir string) error) error {
	if exists(folder) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return err
	}
	partial, err := os.MkdirTemp(filepath.Dir(folder), "partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := fill(partial); err != nil {
		return err
	}
	// Another run may have been faster.
	if err := os.Rename(partial, folder); err != nil && !exists(folder) {
		return err
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
