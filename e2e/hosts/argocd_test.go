package hosts

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/testbed"
)

// site is an Argo CD with both set-ups, and a chart repository that wants a password.
type site struct {
	*testbed.Bed
	charts string
}

func TestArgoCD(t *testing.T) {
	for _, version := range must.Get(programs.ParseArgoCDVersions(os.Getenv("REHOOK_E2E_ARGOCD")))(t) {
		t.Run(string(version), func(t *testing.T) {
			s := startSite(t, version)
			// They mostly wait, so they run together whatever -parallel says.
			var running sync.WaitGroup
			for name, scenario := range map[string]func(*testing.T){
				"plugin":                 s.plugin,
				"plugin with a chart":    s.pluginWithChartSource,
				"plugin with an error":   s.pluginWithError,
				"stand-in":               s.standIn,
				"plugin with helmCharts": s.pluginWithHelmCharts,
				"misspelt opt-in":        s.misspeltOptIn,
				"neither":                s.neither,
			} {
				running.Go(func() { t.Run(name, scenario) })
			}
			running.Wait()
		})
	}
}

func startSite(t *testing.T, version programs.ArgoCDVersion) site {
	u := newUser(t, "3")
	u.run(`helm package shop && helm repo index .`)
	charts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name, password, _ := r.BasicAuth(); name != "user" || password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.ServeFile(w, r, filepath.Join(u.dir, filepath.Base(r.URL.Path)))
	}))
	t.Cleanup(charts.Close)

	path := []string{standIn(t)}
	if version.AtLeast(3, 5) {
		path = append(path, must.Get(programs.Helm4.Ensure(t.Context()))(t).Bin())
	}
	bed := must.Get(testbed.Start(t.Context(), testbed.Options{
		ArgoCD: version, LogDir: os.Getenv("REHOOK_E2E_LOGS"),
		RepoServer: testbed.Environment{Path: path},
		Plugins: []testbed.Plugin{{
			Config: string(
				must.Get(os.ReadFile(must.Get(checkout.Path("deploy", "plugin", "plugin.yaml"))(t)))(t)),
			Environment: testbed.Environment{Path: []string{must.Get(binaries())(t)}},
		}},
	}))(t)
	t.Cleanup(bed.Stop)
	must.Get(bed.Kubectl(t.Context(), `
apiVersion: v1
kind: Secret
metadata: {name: charts, namespace: argocd, labels: {argocd.argoproj.io/secret-type: repository}}
stringData: {type: helm, name: charts, username: user, password: secret, url: "`+charts.URL+`"}`, "create",
		"-f", "-"))(t)
	return site{bed, charts.URL}
}

func (s site) plugin(t *testing.T) {
	git := must.Get(argocd.NewRepository(t.Context(), s.Bed))(t)
	s.live(t, "plugin", s.fromManual(t, "hosts.md", "plugin.yaml", git), true,
		func(_ *argocd.Application, greeting string) {
			files := chartFiles(t)
			files["shop/prod.yaml"] = "greeting: " + greeting
			must.Succeed(t, git.Commit(t.Context(), files))
		})
}

func (s site) pluginWithChartSource(t *testing.T) {
	source := argocd.Source{
		RepoURL: s.charts, Chart: "shop", TargetRevision: "1.0.0", Plugin: &argocd.PluginSource{Name: "rehook"},
	}
	s.live(t, "packaged", argocd.Spec{Source: &source}, false, func(app *argocd.Application, greeting string) {
		must.Succeed(t, app.Patch(t.Context(), `spec: {source: {plugin: {parameters: [
			{name: values, string: "greeting: `+greeting+`"}, {name: rehook.exact, string: "false"}]}}}`))
	})
}

func (s site) standIn(t *testing.T) {
	git := must.Get(argocd.NewRepository(t.Context(), s.Bed))(t)
	spec := s.fromManual(t, "guide.md", "stand-in.yaml", git)
	// Argo CD escapes the commas.
	spec.Sources[0].Helm.Parameters = append(spec.Sources[0].Helm.Parameters, argocd.NameValue{
		Name: "rehook.config", Value: "apiVersion: rehook/v1\nkind: RehookConfig\naccept: [ttl, late-kind]",
	})
	s.live(t, "stand-in", spec, true, func(_ *argocd.Application, greeting string) {
		must.Succeed(t, git.Commit(t.Context(), map[string]string{"shop/prod.yaml": "greeting: " + greeting}))
	})
}

// live installs, upgrades and deletes the example chart. Nothing tells rehook the version of Argo CD.
func (s site) live(t *testing.T, name string, spec argocd.Spec, exact bool, greet func(*argocd.Application, string)) {
	app := s.create(t, name, spec)
	kubectl := func(args ...string) string {
		return must.Get(s.Kubectl(t.Context(), "", append(args, "-n", name)...))(t)
	}
	for _, greeting := range []string{"first", "second"} {
		greet(app, greeting)
		must.Get(app.HardRefresh(t.Context()))(t)
		must.Succeed(t, app.Sync(t.Context()))
		must.Succeed(t, app.AwaitHealthy(t.Context()))
		wantText(t, kubectl("get", "configmap", name+"-settings", "-o", "yaml"), "greeting: "+greeting,
			"namespace: "+name)
	}
	wantText(t, kubectl("get", "job", name+"-migrate", "-o", "yaml"), "rehook/warning.needs")
	s.wantFilteredBy(t, app, name)
	must.Succeed(t, app.Delete(t.Context()))

	var ran []string
	for _, run := range s.Kubelet.Runs(name) {
		task := strings.TrimPrefix(run.Workload.Name, name+"-")
		if !run.Helper && run.Succeeded {
			ran = append(ran, task)
		}
		if task == "cleanup" &&
			!slices.Contains(run.Rights, kubelet.Right{Verb: "list", Resource: "persistentvolumes"}) {
			t.Errorf("the post-delete Job ran with only %v", run.Rights)
		}
	}
	want := []string{"warm", "migrate", "warm", "cleanup"}
	if !exact {
		want = slices.Insert(want, 0, "migrate")
	}
	if !slices.Equal(ran, want) {
		t.Errorf("ran %v, want %v", ran, want)
	}
	// Only before 3.4, and without helpers, do the rights have to stay.
	left := kubectl("get", "clusterrole,clusterrolebinding", name+"-cleanup", "--ignore-not-found", "-o", "name")
	if mustStay := !exact && !s.Options.ArgoCD.AtLeast(3, 4); mustStay != (left != "") {
		t.Errorf("left after deletion: %q", left)
	}
}

// wantFilteredBy follows the manual, and then makes the cluster look as an earlier rehook left it.
func (s site) wantFilteredBy(t *testing.T, app *argocd.Application, namespace string) {
	u := newUser(t, "3").withRehook()
	u.env = append(u.env, "KUBECONFIG="+s.Kubeconfig, "NAMESPACE="+namespace)
	version := strings.Join(strings.Fields(u.run("rehook version"))[:2], " ")
	wantText(t, u.follow("guide.md", "filtered"), version)
	tracked := u.run(
		`kubectl get deployment -n $NAMESPACE $NAMESPACE -o jsonpath='{.metadata.annotations.rehook/filtered-by}'`)
	earlier := "job/$NAMESPACE-migrate"
	if s.Options.ArgoCD.AtLeast(3, 6) {
		earlier += " deployment/$NAMESPACE"
	} else {
		version = "rehook"
	}
	if tracked != version {
		t.Errorf("the Deployment was filtered by %q, want %q", tracked, version)
	}
	u.run(`kubectl annotate -n $NAMESPACE --overwrite ` + earlier + ` 'rehook/filtered-by=rehook v0.0.1'`)
	if state := must.Get(app.HardRefresh(t.Context()))(t); state.Status.Sync.Status != "Synced" {
		t.Errorf("another version of rehook would start a sync: %s", state.Describe())
	}
}

func (s site) pluginWithHelmCharts(t *testing.T) {
	git := must.Get(argocd.NewRepository(t.Context(), s.Bed))(t)
	source := git.Source("overlay")
	source.Plugin = &argocd.PluginSource{Name: "rehook"}
	s.live(t, "overlay", argocd.Spec{Source: &source}, true, func(_ *argocd.Application, greeting string) {
		files := map[string]string{
			"overlay/kustomization.yaml": "helmCharts: [{name: shop, releaseName: overlay, namespace: overlay, " +
				"valuesInline: {greeting: " + greeting + "}}]",
		}
		for name, content := range chartFiles(t) {
			files["overlay/charts/"+name] = content
		}
		must.Succeed(t, git.Commit(t.Context(), files))
	})
}

func (s site) misspeltOptIn(t *testing.T) {
	git := must.Get(argocd.NewRepository(t.Context(), s.Bed))(t)
	must.Succeed(t, git.Commit(t.Context(), map[string]string{"shop/prod.yaml": "greeting: hi"}))
	spec := s.fromManual(t, "guide.md", "stand-in.yaml", git)
	spec.Sources[0].Helm.FileParameters[0].Name = "rehook.enable"
	state := must.Get(s.create(t, "misspelt", spec).Refresh(t.Context()))(t)
	wantText(t, state.Describe(), "ComparisonError", "rehook.enable cannot be a file parameter")
}

func (s site) pluginWithError(t *testing.T) {
	git := must.Get(argocd.NewRepository(t.Context(), s.Bed))(t)
	must.Succeed(t, git.Commit(t.Context(), chartFiles(t)))
	source := git.Source("shop")
	source.Plugin = &argocd.PluginSource{Name: "rehook", Parameters: []argocd.PluginParameter{
		{Name: "valueFiles", Array: []string{"../shop/values.yaml", "../../beside.yaml"}},
	}}
	state := must.Get(s.create(t, "refused", argocd.Spec{Source: &source}).Refresh(t.Context()))(t)
	wantText(t, state.Describe(), "ComparisonError", "../../beside.yaml: it leads out of the repository")
}

// neither is an application that does not ask for rehook, whose objects must be the chart's own.
func (s site) neither(t *testing.T) {
	git := must.Get(argocd.NewRepository(t.Context(), s.Bed))(t)
	files := chartFiles(t)
	// The filter would make this Job a hook, which an Application does not list.
	files["shop/templates/once.yaml"] = "{apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: " +
		"{ttlSecondsAfterFinished: 0}}"
	must.Succeed(t, git.Commit(t.Context(), files))
	source := git.Source("shop")
	state := must.Get(s.create(t, "neither", argocd.Spec{Source: &source}).Refresh(t.Context()))(t)
	if !slices.ContainsFunc(state.Status.Resources, func(r argocd.Resource) bool {
		return r.Name == "once" && r.Status == "OutOfSync"
	}) {
		t.Errorf("the chart's Job is not an ordinary object: %v\n%s", state.Status.Resources, state.Describe())
	}
}

func (s site) create(t *testing.T, name string, spec argocd.Spec) *argocd.Application {
	must.Succeed(t, s.CreateNamespace(t.Context(), name))
	return must.Get(argocd.Create(t.Context(), s.Bed, name, spec))(t)
}

func (s site) fromManual(t *testing.T, page, file string, git *argocd.Repository) argocd.Spec {
	text := strings.NewReplacer("https://charts.example.org", s.charts,
		"https://git.example.org/deployments.git", git.URL()).
		Replace(block(t, page, "file: "+file))
	var application argocd.State
	must.Succeed(t, yaml.UnmarshalStrict([]byte(text), &application))
	return application.Spec
}

func chartFiles(t *testing.T) map[string]string {
	charts, files := os.DirFS(must.Get(checkout.Path("testdata", "charts"))(t)), map[string]string{}
	must.Succeed(t, fs.WalkDir(charts, "shop", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(must.Get(fs.ReadFile(charts, name))(t))
		}
		return err
	}))
	return files
}
