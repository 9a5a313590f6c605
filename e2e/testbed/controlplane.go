package testbed

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/rehook/rehook/e2e/kubelet"
)

const controllers = "job,ttl-after-finished,deployment,replicaset,statefulset,daemonset,disruption," +
	"garbagecollector,namespace,serviceaccount,pvc-protection,clusterrole-aggregation"

func (b *Bed) startControlPlane() error {
	ports, err := FreePorts(3)
	if err != nil {
		return err
	}
	etcd, peer, port := "http://"+Address(ports[0]), "http://"+Address(ports[1]), ports[2]
	if err := b.Serve("etcd", Environment{}, "etcd", "--data-dir="+filepath.Join(b.dataDir, "etcd"),
		"--unsafe-no-fsync",
		"--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer,
	); err != nil {
		return err
	}
	if err := b.writeCredentials(port); err != nil {
		return err
	}
	if err := b.AwaitListener("etcd", "tcp", Address(ports[0])); err != nil {
		return err
	}
	if err := b.startAPIServer(etcd, port); err != nil {
		return err
	}
	if err := b.Serve("kube-controller-manager", Environment{}, "kube-controller-manager",
		"--kubeconfig="+b.Kubeconfig, "--controllers="+controllers, "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=1000", "--kube-api-burst=2000",
	); err != nil {
		return err
	}
	b.Kubelet, err = kubelet.Start(b.life, kubelet.Cluster{
		Client: b.Client, Host: Loopback, Port: port, CA: b.Config.CAData, Kubectl: b.Tools.Bin("kubectl"), Dir: b.Dir,
	})
	return err
}

func (b *Bed) startAPIServer(etcd, port string) error {
	// No request should ever have to queue.
	const seats = "10000"
	// Nothing would count a quota or lift a node's taints, and only a proxy can answer a webhook.
	disabled := "ResourceQuota,TaintNodesByCondition"
	if b.Options.Proxy == "" {
		disabled += ",MutatingAdmissionWebhook,ValidatingAdmissionWebhook"
	}
	egress, err := b.writeEgress()
	if err != nil {
		return err
	}
	if err := b.Serve("kube-apiserver", Environment{}, "kube-apiserver",
		"--etcd-servers="+etcd, "--etcd-compaction-interval=1m",
		"--bind-address="+Loopback, "--secure-port="+port,
		"--advertise-address="+Loopback, "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/16",
		"--tls-cert-file=serving.crt", "--tls-private-key-file=serving.key",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--allow-privileged",
		"--service-account-issuer=rehook-e2e", "--service-account-key-file=accounts.key",
		"--service-account-signing-key-file=accounts.key",
		"--disable-admission-plugins="+disabled, "--egress-selector-config-file="+egress,
		"--enable-priority-and-fairness="+strconv.FormatBool(b.Options.FlowControl), "--max-requests-inflight="+seats,
		"--max-mutating-requests-inflight="+seats,
		// Streamed lists need a newer etcd than some systems get.
		"--feature-gates=WatchList=false",
	); err != nil {
		return err
	}
	if err := b.connect(); err != nil {
		return err
	}
	if err := b.AwaitListener("kube-apiserver", "tcp", Address(port)); err != nil {
		return err
	}
	return b.AwaitStart("kube-apiserver", func() error {
		return b.Client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(b.life).Error()
	})
}

// writeEgress returns the file that sends all calls but those to etcd through the proxy, if there is one.
func (b *Bed) writeEgress() (string, error) {
	if b.Options.Proxy == "" {
		return "", nil
	}
	path := filepath.Join(b.Dir, "egress.yaml")
	return path, os.WriteFile(path, fmt.Appendf(nil, `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
- {name: cluster, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %[1]q}}}}
- {name: controlplane, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %[1]q}}}}
`, b.Options.Proxy), 0o600)
}

func (b *Bed) writeCredentials(port string) error {
	certificate, key, err := cert.GenerateSelfSignedCertKey(Loopback, nil, nil)
	if err != nil {
		return err
	}
	accountsKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	token := rand.Text()
	for name, content := range map[string][]byte{
		"serving.crt":  certificate,
		"serving.key":  key,
		"accounts.key": accountsKey,
		"tokens.csv":   []byte(token + ",admin,admin,system:masters\n"),
	} {
		if err := os.WriteFile(filepath.Join(b.Dir, name), content, 0o600); err != nil {
			return err
		}
	}
	b.Config = &rest.Config{
		Host: "https://" + Address(port), BearerToken: token, TLSClientConfig: rest.TLSClientConfig{
			CAData: certificate,
		},
		QPS: -1, WarningHandler: rest.NoWarnings{}, DisableCompression: true,
	}
	return writeKubeconfig(b.Config, b.Kubeconfig, "default")
}

func writeKubeconfig(config *rest.Config, path, namespace string) error {
	return clientcmd.WriteToFile(api.Config{
		Clusters: map[string]*api.Cluster{
			"bed": {Server: config.Host, CertificateAuthorityData: config.CAData, DisableCompression: true},
		},
		AuthInfos:      map[string]*api.AuthInfo{"bed": {Token: config.BearerToken}},
		Contexts:       map[string]*api.Context{"bed": {Cluster: "bed", AuthInfo: "bed", Namespace: namespace}},
		CurrentContext: "bed",
	}, path)
}

func (b *Bed) connect() (err error) {
	if b.Client, err = kubernetes.NewForConfig(b.Config); err != nil {
		return err
	}
	if b.Dynamic, err = dynamic.NewForConfig(b.Config); err != nil {
		return err
	}
	b.mapper = restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(b.Client.Discovery()))
	b.metadata, err = metadata.NewForConfig(b.Config)
	return err
}
