// Package fetch brings git repositories, charts and values files into a cache, with the user's own
// git and Helm credentials. An address may come from anyone, so none leads to a local file or a program.
package fetch

import (
	"context"
	"fmt"
	"os"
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
	stored   Once[string, string]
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

// Error is a failure to fetch something.
type Error struct {
	// What is an address, or a chart.
	What string
	Err  error
}

func (e *Error) Error() string { return "fetching " + e.What + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// TimeoutError is the error of [Within] for work that took too long.
type TimeoutError struct{ Limit time.Duration }

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("no result after %s; --timeout sets the limit", e.Limit)
}

// Within returns what work returns, or an error once the time limit has passed. It does not
// wait for work that is late, since kustomize's calls and Helm's downloads take no context.
func Within[T any](ctx context.Context, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, &TimeoutError{limit})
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

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
