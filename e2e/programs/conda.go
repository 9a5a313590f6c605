package programs

import (
	"context"
	"errors"
	"os/exec"
)

var (
	// Kubernetes holds etcd, redis-server, kube-apiserver, kube-controller-manager,
	// kubectl, Helm 3, kustomize and yq.
	Kubernetes = Conda("kubernetes-1.34.3", "etcd", "redis-server", "kubernetes-server=1.34.3",
		"kubernetes-client=1.34.3", "kubernetes-helm=3.19", "kustomize", "go-yq")
	// Helm4 stands apart because its executable has the name of Helm 3's.
	Helm4 = Conda("helm-4.2", "kubernetes-helm=4.2")
)

// Conda is a set of packages from conda-forge.
func Conda(name string, packages ...string) Program {
	return Program{Name: name, Install: func(ctx context.Context, dir string) error {
		if _, err := exec.LookPath("micromamba"); err != nil {
			return errors.New(
				"micromamba is not on PATH: install it, the suite uses it to get Kubernetes and Helm from conda-forge")
		}
		args := []string{
			"create", "--quiet", "--yes", "--prefix", dir, "--override-channels", "--channel", "conda-forge",
		}
		_, err := output(ctx, "", nil, "micromamba", append(args, packages...)...)
		return err
	}}
}
