package testbed

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"

	"github.com/rehook/rehook/e2e/programs"
)

// FluxNamespace holds every source and Kustomization.
const FluxNamespace = "flux-system"

// The API resources of Flux that the suite uses.
var (
	KustomizationResource = schema.GroupVersionResource{
		Group: "kustomize.toolkit.fluxcd.io", Version: "v1", Resource: "kustomizations",
	}
	GitRepositoryResource = schema.GroupVersionResource{
		Group: "source.toolkit.fluxcd.io", Version: "v1", Resource: "gitrepositories",
	}
)

// No source-controller runs. The suite writes a source's status, so the kinds need no schema.
const sourceCRD = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]s.source.toolkit.fluxcd.io}
spec:
  group: source.toolkit.fluxcd.io
  scope: Namespaced
  names: {kind: %[1]s, plural: %[2]s}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
`

type flux struct {
	artifacts      string // the address that serves them
	kustomizations cache.GenericNamespaceLister
}

// Kustomizations returns a watched cache of Flux's Kustomizations.
func (b *Bed) Kustomizations() cache.GenericNamespaceLister { return b.flux.kustomizations }

// ServeArtifact returns the URL at which the controller finds the data.
func (b *Bed) ServeArtifact(name string, data []byte) (string, error) {
	return "http://" + b.flux.artifacts + "/" + name, os.WriteFile(filepath.Join(b.Dir, "artifacts", name), data, 0o600)
}

func (b *Bed) startFlux() error {
	installed, err := programs.KustomizeController.Ensure(b.life)
	if err != nil {
		return err
	}
	if err := b.startArtifactServer(); err != nil {
		return err
	}
	if err := b.CreateNamespace(b.life, FluxNamespace); err != nil {
		return err
	}
	crds := ""
	for kind, plural := range map[string]string{
		"GitRepository": "gitrepositories", "OCIRepository": "ocirepositories", "Bucket": "buckets",
		"ExternalArtifact": "externalartifacts",
	} {
		crds += fmt.Sprintf(sourceCRD, kind, plural)
	}
	if _, err := b.Kubectl(b.life, crds, "create", "--validate=false", "-f", "-", "-f",
		filepath.Join(string(installed), "crds")); err != nil {
		return err
	}
	if err := b.AwaitStart("Flux's API", func() error {
		_, err := b.Kubectl(b.life, "", "get",
			"kustomizations,gitrepositories,ocirepositories,buckets,externalartifacts")
		return err
	}); err != nil {
		return err
	}
	ports, err := FreePorts(1)
	if err != nil {
		return err
	}
	if err := b.Serve("kustomize-controller", Environment{}, installed.Bin("kustomize-controller"),
		"--metrics-addr=0", "--health-addr="+Address(ports[0]), "--log-encoding=console", "--no-remote-bases",
		// A stage that waits holds a worker. By default the next stage looks only every 30 seconds.
		"--concurrent=40", "--requeue-dependency=5s", "--kube-api-qps=1000", "--kube-api-burst=2000",
	); err != nil {
		return err
	}
	informers := dynamicinformer.NewFilteredDynamicSharedInformerFactory(b.Dynamic, 0, FluxNamespace, nil)
	b.flux.kustomizations = informers.ForResource(KustomizationResource).Lister().ByNamespace(FluxNamespace)
	informers.Start(b.life.Done())
	informers.WaitForCacheSync(b.life.Done())
	return b.AwaitListener("kustomize-controller", "tcp", Address(ports[0]))
}

func (b *Bed) startArtifactServer() error {
	dir := filepath.Join(b.Dir, "artifacts")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", Address("0"))
	if err != nil {
		return err
	}
	b.flux.artifacts = listener.Addr().String()
	server := &http.Server{Handler: http.FileServer(http.Dir(dir)), ReadHeaderTimeout: time.Minute}
	context.AfterFunc(b.life, func() { _ = server.Close() })
	b.background.Go(func() { b.end(fmt.Errorf("the artifact server ended: %w", server.Serve(listener))) })
	return nil
}
