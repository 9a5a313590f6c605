// Package testbed runs a real Kubernetes control plane, and on request a real Argo CD or Flux,
// as local processes on loopback. Only the kubelet is a stand-in.
package testbed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/programs"
)

// Options says what runs beside the control plane.
type Options struct {
	// ArgoCD is the version to start, if any.
	ArgoCD programs.ArgoCDVersion
	// Plugins each get a plugin server.
	Plugins []Plugin
	// ApplicationSets starts the ApplicationSet controller.
	ApplicationSets bool
	// SecretLag is how late Argo CD's cache learns of a change to a Secret.
	SecretLag time.Duration
	// RepoServer adds to the repo server's environment.
	RepoServer Environment
	// Flux starts kustomize-controller.
	Flux bool
	// FlowControl turns on API Priority and Fairness, without which some clients slow themselves to five requests a
	// second.
	FlowControl bool
	// Proxy is the Unix socket of an HTTP proxy. With it the API server calls webhooks, and only through that proxy.
	Proxy string
	// Kinds are served from the start: see [Bed.ServeKinds].
	Kinds []manifest.CustomKind
	// OpenSchema drops the schema of Applications, which saves much time and lets a wrong field pass.
	OpenSchema bool
	// LogDir keeps the programs' logs, in a new folder for each test bed. Otherwise they go with it.
	LogDir string
}

// Bed is a running test bed.
type Bed struct {
	Options Options
	// Dir is a scratch folder that is removed at Stop.
	Dir string
	// Tools holds kubectl, helm, kustomize and yq.
	Tools programs.Installed
	// Kubeconfig, Config and the clients are an administrator's.
	Kubeconfig string
	Config     *rest.Config
	Client     kubernetes.Interface
	Dynamic    dynamic.Interface
	Kubelet    *kubelet.Kubelet

	metadata metadata.Interface
	mapper   meta.ResettableRESTMapper
	activity activity
	argoCD   argoCD
	flux     flux
	kindsMu  sync.Mutex
	kinds    map[manifest.CustomKind]bool

	// life ends at Stop, or with the reason why a program died.
	life       context.Context
	end        context.CancelCauseFunc
	background sync.WaitGroup
	logDir     string
	dataDir    string
}

// Start installs what is missing and starts a test bed, which lives until Stop or the end of ctx.
func Start(ctx context.Context, options Options) (*Bed, error) {
	bed := &Bed{Options: options, kinds: map[manifest.CustomKind]bool{}}
	bed.life, bed.end = context.WithCancelCause(ctx)
	if err := bed.start(); err != nil {
		bed.Stop()
		return nil, fmt.Errorf("starting the test bed: %w", err)
	}
	return bed, nil
}

func (b *Bed) start() (err error) {
	if b.Tools, err = programs.Kubernetes.Ensure(b.life); err != nil {
		return err
	}
	if b.Options.ArgoCD != "" {
		if b.argoCD.installed, err = b.Options.ArgoCD.Program().Ensure(b.life); err != nil {
			return err
		}
	}
	if err := b.makeFolders(); err != nil {
		return err
	}
	if err := b.startControlPlane(); err != nil {
		return err
	}
	if err := b.watchActivity(); err != nil {
		return err
	}
	if b.Options.Flux {
		if err := b.startFlux(); err != nil {
			return err
		}
	}
	if b.Options.ArgoCD == "" {
		return b.ServeKinds(b.life, b.Options.Kinds)
	}
	return b.startArgoCD()
}

func (b *Bed) makeFolders() (err error) {
	if b.Dir, err = scratchDir(os.TempDir()); err != nil {
		return err
	}
	if b.dataDir, err = scratchDir(fastDisk()); err != nil {
		return err
	}
	b.Kubeconfig = filepath.Join(b.Dir, "kubeconfig")
	if b.Options.LogDir == "" {
		b.logDir = b.Dir
		return nil
	}
	if err := os.MkdirAll(b.Options.LogDir, 0o755); err != nil {
		return err
	}
	b.logDir, err = os.MkdirTemp(b.Options.LogDir, "bed-")
	return err
}

// Stop ends every process and removes the test bed's files.
func (b *Bed) Stop() {
	b.end(errors.New("the test bed was stopped"))
	if b.Kubelet != nil {
		b.Kubelet.Wait()
	}
	b.background.Wait()
	_ = os.RemoveAll(b.Dir)
	_ = os.RemoveAll(b.dataDir)
}

// Done is closed when the test bed ends.
func (b *Bed) Done() <-chan struct{} { return b.life.Done() }
