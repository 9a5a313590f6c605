package main

import (
	"context"
	"crypto/rand"
	"net"
	"os"
	"path/filepath"

	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
)

// site is a test bed whose API server calls webhooks, and whose Argo CD has rehook as its helm.
type site struct {
	bed      *testbed.Bed
	services *services
	// bin holds rehook's two programs.
	bin  string
	stop func()
}

// buildPrograms makes both programs in dir, unless $REHOOK_E2E_BIN names a folder that has them.
func buildPrograms(ctx context.Context, dir string) (string, error) {
	if given := os.Getenv("REHOOK_E2E_BIN"); given != "" {
		return filepath.Abs(given)
	}
	for _, name := range []string{"rehook", "helm-rehook"} {
		if _, err := rehook.Build(ctx, name, dir); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// startSite adds to the options what every site has.
func startSite(ctx context.Context, options testbed.Options, bin string, charts []*chart) (_ *site, err error) {
	dir, err := os.MkdirTemp("", "rehook-whole-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(dir)
		}
	}()
	options.OpenSchema, options.LogDir, options.Proxy = true, os.Getenv("REHOOK_E2E_LOGS"), filepath.Join(dir, "proxy")
	options.RepoServer = testbed.Environment{Path: []string{dir}, Env: []string{"REHOOK_DIGEST_KEY=" + rand.Text()}}
	for _, c := range charts {
		options.Kinds = append(options.Kinds, c.unserved()...)
	}
	if options.ArgoCD != "" && options.ArgoCD.AtLeast(3, 5) {
		helm4, err := programs.Helm4.Ensure(ctx)
		if err != nil {
			return nil, err
		}
		options.RepoServer.Path = append(options.RepoServer.Path, helm4.Bin())
	}
	if err := os.Symlink(filepath.Join(bin, "rehook"), filepath.Join(dir, "helm")); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", options.Proxy)
	if err != nil {
		return nil, err
	}
	bed, err := testbed.Start(ctx, options)
	if err != nil {
		_ = listener.Close()
		return nil, err
	}
	s := &site{bed: bed, bin: bin, services: &services{client: bed.Client, own: map[string]keyPair{}}}
	s.stop = func() {
		bed.Stop()
		_ = listener.Close()
		_ = os.RemoveAll(dir)
	}
	go s.services.serve(ctx, listener)
	return s, nil
}
