package kubelet

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/rehook/rehook/e2e/child"
)

// inPod mounts the folder $0 where a pod finds its account, seen by this process alone, and runs the rest.
var inPod = []string{"--map-root-user", "--mount", "sh", "-c", `at=/var/run/secrets/kubernetes.io/serviceaccount
mount -t tmpfs tmpfs /var/run && mkdir -p $at && mount --bind "$0" $at && exec "$@"`}

// InCluster reports whether helper steps get a real in-cluster set-up. Where the OS
// refuses a private mount namespace, they get a kubeconfig with the same token instead.
var InCluster = sync.OnceValue(func() bool {
	return exec.Command("unshare", append(slices.Clone(inPod), os.TempDir(), "true")...).Run() == nil
})

// sandbox is what the containers of one helper pod see.
type sandbox struct {
	cluster               Cluster
	dir, namespace, token string
}

func (s sandbox) prepare() error {
	if !InCluster() {
		return clientcmd.WriteToFile(api.Config{
			Clusters: map[string]*api.Cluster{"pod": {
				Server:                   "https://" + net.JoinHostPort(s.cluster.Host, s.cluster.Port),
				CertificateAuthorityData: s.cluster.CA,
			}},
			AuthInfos:      map[string]*api.AuthInfo{"pod": {Token: s.token}},
			Contexts:       map[string]*api.Context{"pod": {Cluster: "pod", AuthInfo: "pod", Namespace: s.namespace}},
			CurrentContext: "pod",
		}, filepath.Join(s.dir, ".kube", "config"))
	}
	for name, content := range map[string]string{
		"token": s.token, "namespace": s.namespace, "ca.crt": string(s.cluster.CA),
	} {
		if err := os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (s sandbox) kubectl(ctx context.Context, env map[string]string, args []string) *exec.Cmd {
	cmd := child.Command(ctx, s.cluster.Kubectl, args...)
	if InCluster() {
		cmd = child.Command(ctx, "unshare", slices.Concat(inPod, []string{s.dir, s.cluster.Kubectl}, args)...)
	}
	cmd.Dir = s.dir
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Env = append(cmd.Env,
		"HOME="+s.dir,
		"PATH="+os.Getenv("PATH"),
		"KUBERNETES_SERVICE_HOST="+s.cluster.Host,
		"KUBERNETES_SERVICE_PORT="+s.cluster.Port,
		// A kubectl that loses its in-cluster config calls port 8080 of this machine.
		// Plain HTTP to the test bed's TLS port fails just as surely, and disturbs nobody.
		"KUBERNETES_MASTER=http://"+net.JoinHostPort(s.cluster.Host, s.cluster.Port),
	)
	return cmd
}
