package changing

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/testbed"
)

const refreshes = 10

// setUp is one way to run the chart.
type setUp struct {
	name                            string
	plugin, serverSide, exact, keep bool
}

func TestKeptPasswordSurvivesNewRenders(t *testing.T) {
	bin, standIn := install(t)
	for _, version := range must.Get(programs.ParseArgoCDVersions(os.Getenv("REHOOK_E2E_ARGOCD")))(t) {
		t.Run(string(version), func(t *testing.T) {
			bed := start(t, version, bin, standIn)
			// They mostly wait, so they run together whatever -parallel says.
			var running sync.WaitGroup
			for _, s := range []setUp{
				{name: "plugin-client-side", plugin: true, keep: true},
				{name: "stand-in-server-side", serverSide: true, exact: true, keep: true},
				{name: "stand-in-renewed"},
			} {
				running.Go(func() { t.Run(s.name, func(t *testing.T) { deploy(t, bed, bin, s).live() }) })
			}
			running.Wait()
		})
	}
}

func start(t *testing.T, version programs.ArgoCDVersion, bin, standIn string) *testbed.Bed {
	t.Helper()
	path := []string{standIn}
	if version.AtLeast(3, 5) {
		path = append(path, must.Get(programs.Helm4.Ensure(t.Context()))(t).Bin())
	}
	key := []string{"REHOOK_DIGEST_KEY=of the test"}
	bed := must.Get(testbed.Start(t.Context(), testbed.Options{
		ArgoCD: version, LogDir: os.Getenv("REHOOK_E2E_LOGS"),
		RepoServer: testbed.Environment{Path: path, Env: key},
		Plugins: []testbed.Plugin{{
			Config: string(
				must.Get(os.ReadFile(must.Get(checkout.Path("deploy", "plugin", "plugin.yaml"))(t)))(t)),
			Environment: testbed.Environment{Path: []string{bin}, Env: key},
		}},
	}))(t)
	t.Cleanup(bed.Stop)
	return bed
}

type application struct {
	*argocd.Application
	setUp
	t   *testing.T
	bed *testbed.Bed
	git *argocd.Repository
}

// deploy makes the Application, with the settings that rehook asks for and no others.
func deploy(t *testing.T, bed *testbed.Bed, bin string, s setUp) application {
	t.Helper()
	a := application{setUp: s, t: t, bed: bed, git: must.Get(argocd.NewRepository(t.Context(), bed))(t)}
	a.commit("admin", 1)
	source, exact := a.git.Source("shop"), strconv.FormatBool(s.exact)
	if s.plugin {
		source.Plugin = &argocd.PluginSource{
			Name: "rehook", Parameters: []argocd.PluginParameter{{Name: "rehook.exact", String: exact}},
		}
	} else {
		source.Helm = &argocd.HelmSource{Parameters: []argocd.NameValue{
			{Name: "rehook.enabled", Value: "true"}, {Name: "rehook.exact", Value: exact},
		}}
	}
	must.Succeed(t, bed.CreateNamespace(t.Context(), s.name))
	a.Application = must.Get(argocd.Create(t.Context(), bed, s.name, argocd.Spec{Source: &source}))(t)

	var stderr bytes.Buffer
	cmd := child.Command(t.Context(), filepath.Join(bin, "helm-rehook"), "template", s.name, "testdata/shop",
		"-n", s.name,
		"--argocd-version", string(bed.Options.ArgoCD), "--exact="+exact, "--findings", "json", "--set",
		fmt.Sprintf("user=admin,tag=1,keep=%t", s.keep))
	cmd.Stderr = &stderr
	must.Succeed(t, cmd.Run())
	type settings struct {
		IgnoreDifferences           []json.RawMessage
		SyncOptions, CompareOptions []string
	}
	var report struct {
		Findings []struct{ Settings settings }
	}
	must.Succeed(t, json.Unmarshal(stderr.Bytes(), &report))
	all := settings{SyncOptions: []string{fmt.Sprintf("ServerSideApply=%t", s.serverSide)}}
	for _, f := range report.Findings {
		all.IgnoreDifferences, all.SyncOptions = append(all.IgnoreDifferences, f.Settings.IgnoreDifferences...),
			append(all.SyncOptions, f.Settings.SyncOptions...)
		for _, option := range f.Settings.CompareOptions {
			must.Succeed(t, a.Patch(t.Context(),
				"metadata: {annotations: {argocd.argoproj.io/compare-options: "+option+"}}"))
		}
	}
	if needsLines := !bed.Options.ArgoCD.AtLeast(3, 6); needsLines != (len(all.IgnoreDifferences) > 0) ||
		s.keep != slices.Contains(all.SyncOptions, "RespectIgnoreDifferences=true") {
		t.Fatalf("rehook asks for %s and %s", all.IgnoreDifferences, all.SyncOptions)
	}
	must.Succeed(t, a.Patch(t.Context(),
		fmt.Sprintf(`{"spec": {"ignoreDifferences": %s, "syncPolicy": {"syncOptions": %s}}}`,
			must.Get(json.Marshal(all.IgnoreDifferences))(t), must.Get(json.Marshal(all.SyncOptions))(t))))
	must.Succeed(t, a.SelfHeal(t.Context()))
	return a
}

func (a application) commit(user string, tag int) {
	a.t.Helper()
	chart, files := os.DirFS("testdata"), map[string]string{
		"shop/values.yaml": fmt.Sprintf("{user: %s, tag: %d, keep: %t}", user, tag, a.keep),
	}
	must.Succeed(a.t, fs.WalkDir(chart, "shop", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(must.Get(fs.ReadFile(chart, name))(a.t))
		}
		return err
	}))
	must.Succeed(a.t, a.git.Commit(a.t.Context(), files))
}

// state is what must, or must not, change.
type state struct {
	user, password, key, image string
	restarts, lastSync         string
	seeds                      int
}

// rest waits until automated sync has brought the latest commit, and returns what is then in the cluster.
func (a application) rest() state {
	t := a.t
	t.Helper()
	must.Succeed(t, a.AwaitHealthy(t.Context()))
	if app := must.Get(a.Await(t.Context(), func(s *argocd.State) bool { return s.Status.OperationState.Ended() }))(
		t); app.Status.OperationState.Phase != "Succeeded" {
		t.Fatal(app.Describe())
	}
	get := func(namespace, object, path string) string {
		return must.Get(a.bed.Kubectl(t.Context(), "", "get", object, "-n", namespace, "--ignore-not-found", "-o",
			"jsonpath="+path))(t)
	}
	var s state
	s.user, s.password, _ = strings.Cut(get(a.name, "secret/db", "{.data.user} {.data.password}"), " ")
	s.user = string(must.Get(base64.StdEncoding.DecodeString(s.user))(t))
	s.image, s.restarts, _ = strings.Cut(get(a.name, "deployment/web",
		"{.spec.template.spec.containers[0].image} {.spec.template.metadata.annotations}"), " ")
	s.key = get(a.name, "secret/key", "{.metadata.uid} {.data.key}")
	s.lastSync = get(testbed.ArgoCDNamespace, "application/"+a.name, "{.status.operationState.startedAt}")
	for _, run := range a.bed.Kubelet.Runs(a.name) {
		if strings.HasPrefix(run.Workload.Name, "seed-") {
			s.seeds++
		}
	}
	return s
}

func (a application) live() {
	t := a.t
	installed := a.rest()
	if installed.password == "" || installed.seeds != 1 || a.keep != (installed.key != "") {
		t.Fatalf("after the install: %+v", installed)
	}
	for i := range refreshes {
		if app := must.Get(a.HardRefresh(t.Context()))(t); app.Status.Sync.Status != "Synced" {
			t.Fatalf("refresh %d: %s\n%+v", i+1, app.Describe(), app.Status.Resources)
		}
	}
	if now := a.rest(); now != installed {
		t.Errorf("refreshes have changed\n%+v to\n%+v", installed, now)
	}

	a.commit("admin", 2)
	upgraded := a.rest()
	// With no lookup, Helm too makes a new password at an upgrade.
	if upgraded.image != "example.org/shop:2" || a.keep != (upgraded.password == installed.password) ||
		upgraded.key != installed.key || upgraded.seeds != 1 {
		t.Errorf("an upgrade has changed\n%+v to\n%+v", installed, upgraded)
	}

	a.commit("root", 2)
	changed := a.rest()
	if changed.user != "root" || a.keep != (changed.password == installed.password) ||
		changed.restarts == upgraded.restarts || changed.seeds != 1 {
		t.Errorf("a change to another key has changed\n%+v to\n%+v", upgraded, changed)
	}
	if app := must.Get(a.HardRefresh(t.Context()))(t); app.Status.Sync.Status != "Synced" {
		t.Errorf("it does not come to rest: %s\n%+v", app.Describe(), app.Status.Resources)
	}
}
