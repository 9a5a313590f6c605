package hints_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

func jobsIn(t *testing.T, data []byte) []*release.Object {
	t.Helper()
	s, err := yaml.Read(yaml.ParseOnDemand, yaml.Input{Name: t.Name(), Data: data})
	if err != nil {
		t.Fatal(err)
	}
	r, err := release.Load(s, "ns")
	if err != nil {
		t.Fatal(err)
	}
	return r.Select((*release.Object).IsJob)
}

func TestAJobOnlyChecksIfAllThatItRunsDoes(t *testing.T) {
	script := func(text string) string { return fmt.Sprintf("command: [sh, -ec, %q]", text) }
	for _, c := range []struct {
		job, container string
		want           bool
	}{
		{"api-check", "args: [check, api]", true},
		{"smoke-test", "", true},
		{"registry-startupapicheck", "args: [check, api, --wait=1m]", true},
		{"hook", "command: [kubectl, -n, apply, wait, --for=condition=complete, job/migrate]", true},
		{"hook", script(`until nc -z db 5432; do echo "not created yet; waiting"; sleep 2; done`), true},
		{"hook", script(`while [ -z "$(kubectl get secret tls -o name 2>&1)" ]; do sleep 5; done # then apply`), true},
		{"hook", script("timeout 60s curl -fsS http://api/healthz"), true},

		{"hook", "", false},
		{"test-shop-hook", "args: [serve]", false},
		{"check-and-migrate", "", false},
		{"hook", "command: [helm, upgrade, --wait, shop]", false},
		{"hook", "command: [git, checkout, main]", false},
		{"hook", script("sleep 5"), false},
		{"db-check", script("until pg_isready; do sleep 1; done; psql -f /sql/rows.sql"), false},
		{"wait-for-api", script("curl -f http://api/ready && curl -XPOST http://api/users"), false},
		{"hook", script(`kubectl wait --for=condition=ready pod/db && echo "$(kubectl exec db -- check)"`), false},
		{"api-check", "args: [check, api]}, {name: more, args: [import, users]", false},
	} {
		jobs := jobsIn(t, fmt.Appendf(nil, `{apiVersion: batch/v1, kind: Job, metadata: {name: %s},
 spec: {template: {spec: {containers: [{name: main, %s}]}}}}`, c.job, c.container))
		if got := hints.OnlyChecks(jobs[0]); got != c.want {
			t.Errorf("%s with %s: got %t", c.job, c.container, got)
		}
	}
}

func TestTheCorpusHasFourHooksThatOnlyCheck(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/corpus/*.yaml")
	if len(files) == 0 {
		t.Skip("../shared/corpus is absent")
	}
	var got []string
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, job := range jobsIn(t, data) {
			if job.Helm().Events.Has(release.Sync) && hints.OnlyChecks(job) {
				got = append(got, job.Name)
			}
		}
	}
	want := []string{"cert-manager-startupapicheck", "hook-image-awaiter", "old-capsule", "sentry-db-check"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
