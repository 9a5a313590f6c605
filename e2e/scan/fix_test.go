package scan

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/must"
)

type report struct {
	Applications []struct{ Name, Status, Why string }
	Steps        []struct {
		Text     string
		Commands []string
	}
}

func (s site) scan(t *testing.T, dir, command string, wantCode int, want map[string]string) report {
	t.Helper()
	out, code := s.try(t, dir, command+` --format json --argocd-version "$ARGOCD"`)
	var r report
	must.Succeed(t, json.Unmarshal([]byte(out), &r))
	got := map[string]string{}
	for _, row := range r.Applications {
		got[row.Name] = row.Status
	}
	if diff := cmp.Diff(want, got); diff != "" || code != wantCode {
		t.Fatalf("%s: exit code %d, want %d (-want +got):\n%s\n%s", command, code, wantCode, diff, out)
	}
	return r
}

// fix takes the example repository through scan --fix and the steps that it prints. At the start
// web is healthy, shop is stuck, and billing and cache were installed by Helm and have no Application yet.
func (s site) fix(t *testing.T) {
	dir := t.TempDir()
	must.Succeed(t, os.CopyFS(dir, os.DirFS(must.Get(checkout.Path("examples", "gitops"))(t))))
	s.run(t, dir, `for app in apps/*; do yq -i ".spec.source.repoURL = \"https://$HOST/git/gitops.git\"" "$app"; done`)
	s.publish(t, dir, "gitops")
	apps := map[string]*argocd.Application{}
	for _, name := range []string{"web", "shop", "billing", "cache"} {
		must.Succeed(t, s.CreateNamespace(t.Context(), name))
		apps[name] = argocd.Open(s.Bed, name, name)
	}
	s.run(t, dir, `
		kubectl apply -f apps/web.yaml -f apps/shop.yaml
		helm install billing charts/billing -n billing
		helm install cache charts/cache -n cache`)
	must.Succeed(t, apps["web"].AwaitHealthy(t.Context()))
	must.Get(apps["shop"].Await(t.Context(), func(state *argocd.State) bool {
		return strings.Contains(state.Status.OperationState.Message, "PersistentVolumeClaim/shop-data")
	}))(t)
	// Ending the sync deletes the hook that it waits for, which here is a claim with no volume yet.
	s.run(t, dir, `test "$(kubectl -n shop get pvc shop-data -o jsonpath='{.status.phase}')" = Pending`)
	const held = `
		kubectl -n cache get secret cache -o jsonpath='{.metadata.uid} {.data.password} '
		for app in web billing cache; do kubectl -n $app get deployment $app -o jsonpath='{.metadata.uid} '; done`
	before := s.run(t, dir, held)

	live := strings.TrimSpace(must.Get(checkout.Block("guide.md", "step: live"))(t))
	found := s.scan(t, dir, live+" --stuck-after 0s", 1, map[string]string{"web": "fine", "shop": "stuck"})
	if why := found.Applications[0].Why; !strings.Contains(why, "PersistentVolumeClaim/shop-data") {
		t.Errorf("shop is stuck because %s", why)
	}
	s.scan(t, dir, "helm rehook scan", 1, map[string]string{
		"web": "fine", "shop": "needs rehook", "billing": "needs rehook", "cache": "needs a setting",
	})

	fixed := s.scan(t, dir, "helm rehook scan --fix", 0, map[string]string{
		"web": "fine", "shop": "fixed", "billing": "fixed", "cache": "fixed",
	})
	for _, step := range fixed.Steps {
		if strings.HasPrefix(step.Text, "Commit") {
			s.run(t, dir, `git commit -qam "Turn rehook on" && git push -q origin main && kubectl apply -f apps`)
		}
		for _, command := range step.Commands {
			s.follow(t, dir, apps, command)
		}
	}

	for name, app := range apps {
		must.Get(app.HardRefresh(t.Context()))(t)
		if err := app.AwaitHealthy(t.Context()); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	if after := s.run(t, dir, held); after != before {
		t.Errorf("something was made anew:\nbefore %s\nafter  %s", before, after)
	}
	seeds := 0
	for _, run := range s.Kubelet.Runs("billing") {
		if !run.Helper {
			seeds++
		}
	}
	if seeds != 1 {
		t.Errorf("the install-only Job ran %d times, counting Helm's", seeds)
	}
	clean := map[string]string{"web": "fine", "shop": "fine", "billing": "fine", "cache": "fine"}
	s.scan(t, dir, "helm rehook scan --fix", 0, clean)
	s.scan(t, dir, live, 0, clean)
	s.run(t, dir, `git diff --exit-code`)
}

// follow runs a printed command. The test bed has no Argo CD API server, so argocd's commands go through the Kubernetes
// API.
func (s site) follow(t *testing.T, dir string, apps map[string]*argocd.Application, command string) {
	t.Helper()
	t.Log(command)
	if name, ok := strings.CutPrefix(command, "argocd app terminate-op "); ok {
		must.Succeed(t, apps[name].Terminate(t.Context()))
	} else {
		s.run(t, dir, command)
	}
}
