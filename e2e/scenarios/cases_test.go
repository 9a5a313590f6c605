package scenarios

import (
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

func TestOrdinaryJobWithTTLUnderSelfHeal(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		input := loadCase(t, "ordinary-job-ttl")
		t.Run("alone it runs again and again", func(t *testing.T) {
			t.Parallel()
			r := newRelease(t, bed, input)
			must.Succeed(t, r.Install(t.Context(), r.alone(1)))
			must.Succeed(t, r.SelfHeal(t.Context()))
			r.await("the Job has run three times", func() bool { return len(r.succeeded()) >= 3 })
		})
		t.Run("with rehook it runs once a version", func(t *testing.T) {
			t.Parallel()
			r := newRelease(t, bed, input)
			r.Automate()
			must.Succeed(t, r.Install(t.Context(), r.rehooked(1).Manifests))
			must.Succeed(t, r.AwaitHealthy(t.Context()))
			healConfigMap(r)
			const ttls = "jsonpath={.items[*].spec.ttlSecondsAfterFinished}"
			if ttl := must.Get(bed.Kubectl(t.Context(), "", "-n", r.Name, "get", "jobs", "-o", ttls))(t); ttl != "" {
				t.Errorf("the Job keeps a TTL of %s", ttl)
			}
			if got := r.succeeded(); len(got) != 1 {
				t.Fatalf("after one sync and a self-heal, ran %v", got)
			}
			must.Succeed(t, r.Upgrade(t.Context(), r.rehooked(2).Manifests))
			must.Succeed(t, r.AwaitHealthy(t.Context()))
			if got := r.succeeded(); len(got) != 2 {
				t.Errorf("after two syncs, ran %v", got)
			}
		})
	})
}

func TestGeneratedNameCanBeApplied(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "generate-name"))
		apply := []string{"-n", r.Name, "apply", "--dry-run=server", "-f", "-"}
		if _, err := bed.Kubectl(t.Context(), r.alone(1).String(), apply...); err == nil ||
			!strings.Contains(err.Error(), "generate name") {
			t.Errorf("alone, kubectl apply should refuse the generated name, got: %v", err)
		}
		must.Get(bed.Kubectl(t.Context(), r.rehooked(1).Manifests.String(), apply...))(t)
	})
}
