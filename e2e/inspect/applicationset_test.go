package inspect

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
)

const previewChart = `
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: sweep
  annotations: {helm.sh/hook: post-delete}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "example.org/shop:1"}]
`

// preview is the case's ApplicationSet with one application, named as its namespace and its folder.
type preview struct {
	*argocd.Application
	t          *testing.T
	bed        *testbed.Bed
	binary     rehook.Binary
	repository *argocd.Repository
	// set is the ApplicationSet as its author writes it.
	set string
}

func TestApplicationSets(t *testing.T) {
	versions, binary := argoCDVersions(t), build(t)
	for _, version := range versions {
		t.Run(string(version), func(t *testing.T) {
			bed := startBed(t, testbed.Options{ArgoCD: version, ApplicationSets: true})
			for name, scenario := range map[string]func(*preview){
				"folder-removed": folderRemoved, "folder-excluded-first": folderExcludedFirst,
				"folder-that-stays": folderThatStays, "listed-finalizers": listedFinalizers,
			} {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					must.Succeed(t, bed.CreateNamespace(t.Context(), name))
					p := &preview{Application: argocd.Open(bed, name, name), t: t, bed: bed, binary: binary}
					p.repository = must.Get(argocd.NewRepository(t.Context(), bed))(t)
					p.set = strings.NewReplacer("https://git.example.org/shop.git", p.repository.URL(),
						"name: previews", "name: "+name).Replace(readCase(t, "applicationset"))
					scenario(p)
				})
			}
		})
	}
}

func folderRemoved(p *preview) {
	p.commit(p.ownFolder())
	if !p.deploy() {
		p.t.Error("rehook does not warn of the folder")
	}
	p.commit(nil)
	p.regenerate()
	// Argo CD has seen the render fail, and has dropped the hook's finalizers.
	must.Succeed(p.t, p.AwaitGone(p.t.Context()))
	if p.hookRan() {
		p.t.Error("the hook ran without its folder")
	}
}

func folderExcludedFirst(p *preview) {
	p.commit(p.ownFolder())
	p.deploy()
	p.set = strings.Replace(p.set, "- path: previews/*",
		"- path: previews/*\n      - {path: previews/"+p.Name+", exclude: true}", 1)
	p.apply()
	p.expectCleanDeletion()
}

func folderThatStays(p *preview) {
	chart := map[string]string{
		"chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}", "chart/templates/all.yaml": previewChart,
	}
	files := maps.Clone(chart)
	files["previews/"+p.Name+"/values.yaml"] = "colour: green\n"
	p.commit(files)
	p.set = strings.Replace(p.set, "path: '{{path}}'",
		"path: chart\n        helm: {valueFiles: ['/{{path}}/values.yaml'], ignoreMissingValueFiles: true}", 1)
	if p.deploy() {
		p.t.Error("rehook warns of a source that stays")
	}
	p.commit(chart)
	p.regenerate()
	p.expectCleanDeletion()
}

// listedFinalizers shows that the output for 2.10, which cannot be built here, keeps the cascade.
func listedFinalizers(p *preview) {
	p.commit(p.ownFolder())
	p.deploy("--argocd-version", "2.10")
	p.set = strings.Replace(p.set, "previews/*", "previews/none", 1)
	p.apply("--argocd-version", "2.10")
	p.expectCleanDeletion()
}

func (p *preview) ownFolder() map[string]string {
	return map[string]string{"previews/" + p.Name + "/release.yaml": p.transform(previewChart).Manifests.String()}
}

func (p *preview) transform(manifests string, flags ...string) rehook.Result {
	flags = append([]string{"--argocd-version", p.bed.Options.ArgoCD.Minor()}, flags...)
	return must.Get(p.binary.Transform(p.t.Context(), p.Name, must.Get(manifest.Parse(manifests, p.Name))(p.t),
		flags...))(p.t)
}

func (p *preview) commit(files map[string]string) {
	all := map[string]string{"docs/README": "A repository needs one folder.\n"}
	maps.Copy(all, files)
	must.Succeed(p.t, p.repository.Commit(p.t.Context(), all))
}

// apply passes the ApplicationSet through rehook, and reports whether that warned of its source.
func (p *preview) apply(flags ...string) bool {
	result := p.transform(p.set, flags...)
	must.Get(p.bed.Kubectl(p.t.Context(), result.Manifests.String(), "apply", "-n", testbed.ArgoCDNamespace,
		"-f", "-"))(p.t)
	return slices.ContainsFunc(result.Findings, func(f rehook.Finding) bool { return f.Rule == "vanishing-source" })
}

func (p *preview) deploy(flags ...string) (warned bool) {
	warned = p.apply(flags...)
	must.Get(p.Await(p.t.Context(), func(*argocd.State) bool { return true }))(p.t)
	must.Succeed(p.t, p.Sync(p.t.Context()))
	if !p.hasSettings() || p.hookRan() {
		p.t.Fatal("the sync should apply the ConfigMap and run no hook")
	}
	return warned
}

// regenerate does what a git webhook would.
func (p *preview) regenerate() {
	must.Get(p.Refresh(p.t.Context()))(p.t)
	must.Get(p.bed.Kubectl(p.t.Context(), "", "annotate", "-n", testbed.ArgoCDNamespace, "applicationset", p.Name,
		"argocd.argoproj.io/application-set-refresh=true"))(p.t)
}

func (p *preview) expectCleanDeletion() {
	must.Succeed(p.t, p.AwaitGone(p.t.Context()))
	if !p.hookRan() {
		p.t.Error("the PostDelete hook did not run")
	}
	if p.hasSettings() {
		p.t.Error("the deletion did not cascade")
	}
}

func (p *preview) hasSettings() bool {
	return must.Get(p.bed.Lookup(p.t.Context(), manifest.ID{Kind: "ConfigMap", Namespace: p.Name, Name: "settings"}))(
		p.t) != nil
}

func (p *preview) hookRan() bool {
	return slices.ContainsFunc(p.bed.Kubelet.Runs(p.Name), func(run kubelet.Run) bool {
		return run.Workload.Name == "sweep" && run.Succeeded
	})
}
