package testbed

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"

	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/programs"
)

// ArgoCDNamespace holds Argo CD's settings and every Application.
const ArgoCDNamespace = "argocd"

// The suite's own annotations on Applications, which the ApplicationSet controller is told to leave alone.
const (
	// NudgeAnnotation changes to make the controller look at a sync or a deletion again.
	NudgeAnnotation = "e2e.rehook/nudge"
	// RequestAnnotation tells a refresh that is done from one that a cache has yet to show.
	RequestAnnotation = "e2e.rehook/refresh"
)

// TenantNamespace may hold Applications too, in a test bed with ApplicationSets.
const TenantNamespace = "tenant"

// ApplicationResource is the API resource of Applications.
var ApplicationResource = schema.GroupVersionResource{
	Group: "argoproj.io", Version: "v1alpha1", Resource: "applications",
}

// Plugin is a config management plugin.
type Plugin struct {
	// Config is the text of its plugin.yaml.
	Config string
	Environment
}

type argoCD struct {
	installed    programs.Installed
	repoServer   string
	redisPort    string
	applications cache.GenericNamespaceLister
}

const argoCDSettings = `
apiVersion: v1
kind: Namespace
metadata: {name: argocd}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
  labels: {app.kubernetes.io/part-of: argocd}
---
apiVersion: v1
kind: Secret
metadata:
  name: argocd-secret
  namespace: argocd
  labels: {app.kubernetes.io/part-of: argocd}
stringData: {server.secretkey: unused}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default, namespace: argocd}
spec:
  sourceRepos: ["*"]
  destinations: [{server: "*", namespace: "*"}]
  clusterResourceWhitelist: [{group: "*", kind: "*"}]
`

// Applications returns a watched cache of the Applications.
func (b *Bed) Applications() cache.GenericNamespaceLister { return b.argoCD.applications }

// Rendered returns each object that the repo server last gave the controller for an Application, as JSON.
// Outside Argo CD's namespace, the instance is NAMESPACE_NAME.
func (b *Bed) Rendered(ctx context.Context, instance string) ([]string, error) {
	const script = "return redis.call('get', redis.call('keys', ARGV[1])[1])"
	out, err := b.Command(ctx, Environment{}, "redis-cli", "-h", Loopback, "-p", b.argoCD.redisPort,
		"eval", script, "0", "app|managed-resources|"+instance+"|*").Output()
	var resources []struct{ TargetState string }
	if err == nil {
		err = json.Unmarshal(out, &resources)
	}
	if err != nil {
		return nil, fmt.Errorf("Argo CD's cache of %s: %w: %s", instance, err, out) //nolint:staticcheck // a name
	}
	var objects []string
	for _, resource := range resources {
		objects = append(objects, resource.TargetState)
	}
	return objects, nil
}

func (b *Bed) startArgoCD() error {
	ports, err := FreePorts(2)
	if err != nil {
		return err
	}
	redis := Address(ports[0])
	b.argoCD.redisPort, b.argoCD.repoServer = ports[0], Address(ports[1])
	if err := b.Serve("redis", Environment{}, "redis-server", "--bind", Loopback, "--port", ports[0], "--save", "",
		"--appendonly", "no"); err != nil {
		return err
	}
	if err := b.configureArgoCD(); err != nil {
		return err
	}
	if err := b.ServeKinds(b.life, b.Options.Kinds); err != nil {
		return err
	}
	if err := b.startRepoServer(redis, ports[1]); err != nil {
		return err
	}
	for _, plugin := range b.Options.Plugins {
		if err := b.StartPlugin(plugin); err != nil {
			return err
		}
	}
	var tenants string
	if b.Options.ApplicationSets {
		tenants = TenantNamespace
	}
	// The controller's metrics listener cannot be bound to one address or turned off.
	if err := b.serveArgoCD("application-controller", "application-controller", Environment{},
		"--repo-server="+b.argoCD.repoServer, "--repo-server-plaintext", "--repo-server-timeout-seconds=600",
		"--redis="+redis, "--redis-compress=none", "--metrics-port=0", "--enable-k8s-event=none",
		"--self-heal-timeout-seconds=1", "--application-namespaces="+tenants,
		// Few status processors make the refreshes that a burst of changes asks for fall together.
		"--status-processors=3", "--operation-processors=25", "--kubectl-parallelism-limit=50",
	); err != nil {
		return err
	}
	if b.Options.ApplicationSets {
		if err := b.serveArgoCD("applicationset-controller", "applicationset-controller", Environment{},
			"--argocd-repo-server="+b.argoCD.repoServer, "--repo-server-plaintext",
			"--metrics-addr=0", "--probe-addr=0", "--webhook-addr="+Address("0"),
			"--preserved-annotations="+NudgeAnnotation+","+RequestAnnotation,
		); err != nil {
			return err
		}
	}
	informers := dynamicinformer.NewFilteredDynamicSharedInformerFactory(b.Dynamic, 0, ArgoCDNamespace, nil)
	b.argoCD.applications = informers.ForResource(ApplicationResource).Lister().ByNamespace(ArgoCDNamespace)
	informers.Start(b.life.Done())
	informers.WaitForCacheSync(b.life.Done())
	return nil
}

func (b *Bed) configureArgoCD() (err error) {
	server := b.Config
	if b.Options.SecretLag > 0 {
		if server, err = b.laggingServer(); err != nil {
			return err
		}
	}
	if err := writeKubeconfig(server, b.argoCDPath("kubeconfig"), ArgoCDNamespace); err != nil {
		return err
	}
	if err := os.MkdirAll(b.argoCDPath("plugins"), 0o700); err != nil {
		return err
	}
	crds := filepath.Join(string(b.argoCD.installed), "crds")
	applications, open := filepath.Join(crds, "application-crd.yaml"), ""
	if b.Options.OpenSchema {
		applications, open = "-",
			manifest.CustomKind{GroupVersionKind: ApplicationResource.GroupVersion().WithKind("Application")}.OpenCRD()
	}
	create := []string{
		"create", "--validate=false", "-f", applications, "-f", filepath.Join(crds, "appproject-crd.yaml"),
	}
	// This CRD is as large as the rest of the API, whose schema Argo CD reloads often.
	if b.Options.ApplicationSets {
		create = append(create, "-f", filepath.Join(crds, "applicationset-crd.yaml"))
	}
	if _, err := b.Kubectl(b.life, open, create...); err != nil {
		return err
	}
	return b.AwaitStart("Argo CD's API", func() error {
		if b.Options.ApplicationSets {
			if _, err := b.Kubectl(b.life, "", "get", "applicationsets"); err != nil {
				return err
			}
		}
		_, err := b.Kubectl(b.life, argoCDSettings, "apply", "--server-side", "--validate=false", "-f", "-")
		return err
	})
}

func (b *Bed) startRepoServer(redis, port string) error {
	args := []string{
		"--address=" + Loopback, "--port=" + port, "--metrics-address=" + Loopback, "--metrics-port=0",
		"--redis=" + redis, "--redis-compress=none", "--disable-tls",
	}
	if b.Options.ArgoCD.AtLeast(3, 6) {
		args = append(args, "--client-ca-path=")
	}
	if err := b.serveArgoCD("repo-server", "repo-server", b.Options.RepoServer, args...); err != nil {
		return err
	}
	return b.AwaitListener("the repo server", "tcp", b.argoCD.repoServer)
}

// StartPlugin runs Argo CD's plugin server for one more plugin, and waits until it listens.
func (b *Bed) StartPlugin(plugin Plugin) error {
	dir, err := os.MkdirTemp(b.argoCDPath(), "cmp-server-")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "plugin.yaml"), []byte(plugin.Config), 0o600); err != nil {
		return err
	}
	before, err := os.ReadDir(b.argoCDPath("plugins"))
	if err != nil {
		return err
	}
	plugin.Env = append([]string{"ARGOCD_CMP_WORKDIR=" + dir}, plugin.Env...)
	if err := b.serveArgoCD(filepath.Base(dir), "cmp-server", plugin.Environment,
		"--config-dir-path="+dir); err != nil {
		return err
	}
	return b.AwaitStart("the plugin server", func() error {
		sockets, err := os.ReadDir(b.argoCDPath("plugins"))
		if err == nil && len(sockets) == len(before) {
			return fmt.Errorf("no new socket in %s", b.argoCDPath("plugins"))
		}
		return err
	})
}

func (b *Bed) argoCDPath(elem ...string) string {
	return filepath.Join(append([]string{b.Dir, "argocd"}, elem...)...)
}

func (b *Bed) serveArgoCD(logName, component string, extra Environment, args ...string) error {
	environment := Environment{
		Path: append(slices.Clone(extra.Path), b.argoCD.installed.Bin()),
		Env: append([]string{
			"KUBECONFIG=" + b.argoCDPath("kubeconfig"),
			"ARGOCD_FAKE_IN_CLUSTER=true",
			"ARGOCD_GPG_ENABLED=false",
			"ARGOCD_SYNC_WAVE_DELAY=0",
			"ARGOCD_CLUSTER_CACHE_BATCH_EVENTS_PROCESSING=false",
			"ARGOCD_K8S_CLIENT_QPS=1000",
			"ARGOCD_EXEC_TIMEOUT=10m",
			"ARGOCD_PLUGINSOCKFILEPATH=" + b.argoCDPath("plugins"),
			"ARGOCD_ASK_PASS_SOCK=" + b.argoCDPath("ask-pass.sock"),
			"ARGOCD_GNUPGHOME=" + b.argoCDPath("gnupg"),
			"ARGOCD_TLS_DATA_PATH=" + b.argoCDPath("tls"),
			"ARGOCD_SSH_DATA_PATH=" + b.argoCDPath("ssh"),
		}, extra.Env...),
	}
	level := "warn"
	if b.Options.LogDir != "" {
		level = "info"
	}
	args = append([]string{component, "--logformat=text", "--loglevel=" + level}, args...)
	return b.Serve(logName, environment, b.argoCD.installed.Bin("argocd"), args...)
}
