package scan

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
)

// What Argo CD alone deletes or rotates at each sync.
const (
	hookClaim = `apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, annotations: {helm.sh/hook: pre-install}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`
	hookKey = `apiVersion: v1
kind: Secret
metadata: {name: key, annotations: {helm.sh/hook: pre-install}}
data: {key: {{ randAlpha 12 | b64enc }}}
`
	keptPassword = `{{- $live := lookup "v1" "Secret" .Release.Namespace "password" }}
apiVersion: v1
kind: Secret
metadata: {name: password}
data:
  password: {{ .Values.password | b64enc | default (dig "data" "password" (randAlpha 12 | b64enc) $live) }}
`
	database = `apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: "example.org/db:{{ .Values.tag }}"}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
`
	jobWithTTL = `apiVersion: batch/v1
kind: Job
metadata: {name: seed}
spec:
  ttlSecondsAfterFinished: 300
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: "example.org/seed:{{ .Values.tag }}"}]}}
`
)

// project is a repository with one chart, and its Application under automated sync.
type project struct {
	site
	*argocd.Application
	t   *testing.T
	dir string
}

func (s site) project(t *testing.T, name, syncOptions string, files map[string]string) project {
	files["chart/Chart.yaml"] = "{apiVersion: v2, name: db, version: 1.0.0}"
	files["chart/values.yaml"] = "tag: 1\npassword: ''\n"
	files["app.yaml"] = fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: %[1]s}
  source:
    repoURL: https://HOST/git/%[1]s.git
    targetRevision: main
    path: chart
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [%s]
`, name, syncOptions)
	p := project{s, argocd.Open(s.Bed, name, name), t, s.folder(t, files)}
	s.publish(t, p.dir, name)
	must.Succeed(t, s.CreateNamespace(t.Context(), name))
	t.Cleanup(func() { must.Succeed(t, p.Abandon(context.WithoutCancel(t.Context()))) })
	return p
}

func (p project) sh(script string) string {
	p.t.Helper()
	return p.run(p.t, p.dir, "APP="+p.Name+"\n"+script)
}

func (p project) commit() {
	p.t.Helper()
	p.sh(`git add --all && git commit -qm Change --allow-empty && git push -q origin main && kubectl apply -f app.yaml`)
}

// merge commits, and waits until automated sync has brought the Application to rest.
func (p project) merge() {
	p.t.Helper()
	p.commit()
	must.Get(p.HardRefresh(p.t.Context()))(p.t)
	must.Succeed(p.t, p.AwaitHealthy(p.t.Context()))
}

func (p project) fix(wantCode int, wantStatus string) report {
	p.t.Helper()
	return p.scan(p.t, p.dir, "helm rehook scan --fix", wantCode, map[string]string{p.Name: wantStatus})
}

func (p project) wantSame(script, before, when string) {
	p.t.Helper()
	if after := p.sh(script); after != before {
		p.t.Fatalf("%s, something was made anew:\nbefore %s\nafter  %s", when, before, after)
	}
}

func (s site) adopt(t *testing.T) {
	t.Run("beside each other", func(t *testing.T) {
		for name, test := range map[string]func(*testing.T){
			"in and out, client-side": func(t *testing.T) { s.inAndOut(t, "client", "") },
			"in and out, server-side": func(t *testing.T) { s.inAndOut(t, "server", "ServerSideApply=true") },
			"a Job with a TTL":        s.changedJob,
			"Replace":                 s.replace,
			"one member of a set":     s.members,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t)
			})
		}
	})
	t.Run("the stand-in goes missing", s.missingStandIn)
}

// inAndOut opts in beside an override file or a generated hook Secret, sets a generated password, and backs out as the
// guide shows.
func (s site) inAndOut(t *testing.T, name, syncOptions string) {
	files := map[string]string{
		"chart/templates/claim.yaml": hookClaim, "chart/templates/db.yaml": database,
		"chart/templates/password.yaml": keptPassword,
	}
	const held = `kubectl -n $APP get pvc,secrets -o jsonpath='{range .items[*]}{.metadata.uid} {.data} {end}'`
	readsAnnotation := s.Options.ArgoCD.AtLeast(3, 6)
	if syncOptions != "" && readsAnnotation {
		files["chart/templates/key.yaml"] = hookKey
	} else {
		files["chart/.argocd-source.yaml"] = `helm: {parameters: [{name: other, value: "2"}]}`
	}
	p := s.project(t, name, syncOptions, files)
	p.fix(0, "fixed")
	if hasList := strings.Contains(p.sh("cat app.yaml"), "ignoreDifferences:"); hasList == readsAnnotation {
		t.Errorf("--fix wrote:\n%s", p.sh("cat app.yaml"))
	}
	p.merge()
	before := p.sh(held)
	p.sh(`sed -i 's/tag: 1/tag: 2/' chart/values.yaml`)
	p.merge()
	p.wantSame(held, before, "after an upgrade")

	p.sh(`sed -i 's/password: .*/password: chosen/' chart/values.yaml`)
	if !readsAnnotation {
		p.fix(0, "fixed")
	}
	p.merge()
	if got := p.sh(`kubectl -n $APP get secret password -o jsonpath='{.data.password}' | base64 -d`); got != "chosen" {
		t.Error("the password that the user set has not arrived")
	}

	before = p.sh(held)
	p.sh(must.Get(checkout.Block("guide.md", "step: back-out"))(t))
	p.sh(`test -z "$(grep rehook app.yaml)"`)
	p.merge()
	must.Succeed(t, p.Sync(t.Context()))
	must.Succeed(t, p.AwaitHealthy(t.Context()))
	p.wantSame(held, before, "after backing out and a full sync")
}

// changedJob has a server-side diff meet a new pod in an ordinary Job, which Kubernetes refuses as immutable.
func (s site) changedJob(t *testing.T) {
	p := s.project(t, "job", "ServerSideApply=true", map[string]string{"chart/templates/job.yaml": jobWithTTL})
	p.fix(0, "fixed")
	p.merge()
	p.sh(`echo 'tag: 2' > chart/values.yaml`)
	p.merge()
	images := p.sh(`kubectl -n $APP get jobs -o jsonpath='{.items[*].spec.template.spec.containers[0].image}'`)
	if runs := len(s.Kubelet.Runs(p.Name)); runs != 2 || images != "example.org/seed:2" {
		t.Errorf("it ran %d times, and the Jobs have the images %s", runs, images)
	}
}

// replace shows why --fix does not opt in beside Replace=true.
func (s site) replace(t *testing.T) {
	p := s.project(t, "replace", "Replace=true", map[string]string{
		"chart/templates/claim.yaml": hookClaim, "chart/templates/db.yaml": database,
	})
	steps := p.fix(1, "needs a change by hand").Steps
	if len(steps) == 0 || !strings.HasPrefix(steps[0].Text, "Remove Replace=true") {
		t.Errorf("the steps are %v", steps)
	}
	p.sh(`git diff --exit-code
		yq -i '.spec.source.helm.fileParameters = [{"name": "rehook.enabled", "path": "rehook-stand-in-is-missing"}] |
			del(.spec.syncPolicy.automated)' app.yaml`)
	p.commit()
	must.Succeed(t, p.Sync(t.Context()))
	// The test bed binds a claim without a volume.
	p.sh(`kubectl -n $APP patch pvc data -p '{"spec": {"volumeName": "volume"}}'`)
	if err := p.Sync(t.Context()); err == nil || !strings.Contains(err.Error(), "spec is immutable") {
		t.Errorf("a sync that replaces a bound claim gives %v", err)
	}
}

// members has the real ApplicationSet controller expand what --fix wrote.
func (s site) members(t *testing.T) {
	const set = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: %[1]s, namespace: argocd}
spec:
  generators:
  - git: {repoURL: "https://HOST/git/members.git", revision: main, directories: [{path: charts/*}]}
  template:
    metadata: {name: '%[1]s-{{path.basename}}', labels: {members: %[1]s}}
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: '{{path.basename}}'}
      %s {repoURL: "https://HOST/git/members.git", targetRevision: main, path: '{{path}}'}
`
	dir := s.folder(t, map[string]string{
		"one.yaml": fmt.Sprintf(set, "one", "source:"), "many.yaml": fmt.Sprintf(set, "many", "sources:\n      -"),
		"charts/db/Chart.yaml":           "{apiVersion: v2, name: db, version: 1.0.0}",
		"charts/db/templates/claim.yaml": hookClaim, "charts/db/templates/db.yaml": database,
		"charts/web/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}",
	})
	s.publish(t, dir, "members")
	const await = `await() { for _ in $(seq 300); do eval "$1" && return; sleep 0.2; done; return 1; }
		get() { kubectl -n argocd get applications "$@" -o json; }
		`
	const siblings = await + `get one-web many-web | yq -p json '.items[].spec'`
	s.run(t, dir, await+`kubectl apply -f one.yaml -f many.yaml; await 'get {one,many}-{db,web} &> /dev/null'`)
	before := s.run(t, dir, siblings)
	s.scan(t, dir, "helm rehook scan --fix", 0, map[string]string{
		"one-db": "fixed", "many-db": "fixed", "one-web": "fine", "many-web": "fine",
	})
	s.run(t, dir, await+`kubectl apply -f one.yaml -f many.yaml
		for app in one-db many-db; do await "get $app | yq -p json .spec | grep rehook-stand-in-is-missing"; done`)
	if after := s.run(t, dir, siblings); after != before {
		t.Errorf("a sibling has changed:\nbefore %s\nafter %s", before, after)
	}
	s.run(t, dir, `kubectl delete --wait=false -f one.yaml -f many.yaml`)
}

// missingStandIn takes the stand-in from the repo server, so nothing may run beside it.
func (s site) missingStandIn(t *testing.T) {
	p := s.project(t, "missing", "", map[string]string{
		"chart/templates/claim.yaml": hookClaim, "chart/templates/db.yaml": database,
	})
	p.fix(0, "fixed")
	p.merge()
	const held = `kubectl -n $APP get pvc/data deployment/db -o jsonpath='{.items[*].metadata.uid} {..image}'`
	before := p.sh(held)
	helm := filepath.Join(s.standIn, "helm")
	must.Succeed(t, os.Rename(helm, helm+".gone"))
	defer func() { _ = os.Rename(helm+".gone", helm) }() // for a test that fails halfway
	p.sh(`echo 'tag: 2' > chart/values.yaml`)
	p.commit()
	const message = "rehook-stand-in-is-missing: no such file"
	if state := must.Get(p.HardRefresh(t.Context()))(t); !strings.Contains(state.Describe(), message) {
		t.Errorf("without the stand-in: %s", state.Describe())
	}
	if p.Sync(t.Context()) == nil {
		t.Error("a sync by hand has succeeded")
	}
	p.wantSame(held, before, "without the stand-in")

	must.Succeed(t, os.Rename(helm+".gone", helm))
	p.sh(must.Get(checkout.Block("hosts.md", "step: clear-cache"))(t))
	must.Succeed(t, p.Sync(t.Context()))
	p.wantSame(held, strings.Replace(before, "db:1", "db:2", 1), "with the stand-in back")
	for _, helm := range []string{"helm", must.Get(programs.Helm4.Ensure(t.Context()))(t).Bin("helm")} {
		p.sh(`(! ` + helm + ` template chart --set-file rehook.enabled=rehook-stand-in-is-missing 2>&1) | grep '` +
			message + `'`)
	}
}
