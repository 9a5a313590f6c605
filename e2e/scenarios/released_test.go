package scenarios

import (
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

// These tests start from what bdb69de wrote, which e2e/testdata/released/bdb69de-VERSION holds:
//
//	rehook -n NAME --argocd-version VERSION NAME.yaml    # markers: with --exact --release-name shop

// installReleased installs bdb69de's output for a release, under automated sync.
func installReleased(t *testing.T, bed *testbed.Bed, name string) *release {
	t.Helper()
	const folder = "e2e/testdata/released/"
	r := newReleaseIn(t, bed, load(t, folder+name+".yaml")[0], name)
	r.Automate()
	must.Succeed(t, r.Install(t.Context(),
		load(t, folder+"bdb69de-"+bed.Options.ArgoCD.Minor()+"/"+name+".yaml")[0].Release.Objects))
	must.Succeed(t, r.Rest(t.Context()))
	return r
}

func TestMovingFromReleasedOutputLosesNothing(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := installReleased(t, bed, "roles")
		held := map[manifest.ID]types.UID{}
		for _, object := range r.chart.Objects {
			switch object.ID.Kind {
			case "CustomResourceDefinition", "PersistentVolumeClaim", "Database", "Provider", "ConfigMap", "Secret":
				if held[object.ID] = r.uid(object.ID); held[object.ID] == "" {
					t.Fatalf("%s was not installed", object.ID)
				}
			}
		}
		upgrade := func(revision int) {
			t.Helper()
			must.Succeed(t, r.Upgrade(t.Context(), r.rehooked(revision).Manifests))
			must.Succeed(t, r.Rest(t.Context()))
			if lost := lostData(r, held); len(lost) > 0 {
				t.Fatalf("revision %d lost %v", revision, lost)
			}
		}
		upgrade(2)
		// A second sync would delete whatever the first had left as a hook.
		upgrade(3)
		if ran := r.succeeded(); len(ran) != 9 {
			t.Errorf("each of the three Jobs should run once a sync: %v", ran)
		}
		if bed.Options.ArgoCD.AtLeast(3, 0) {
			r.writeToken("written")
			healConfigMap(r)
			if got := r.token(); got != "written" {
				t.Errorf("self-heal reset the Secret to %q", got)
			}
		}

		// A later version drops what Helm would keep.
		r.chart.Objects = r.chart.Objects.Without(func(o manifest.Object) bool {
			return o.InCRDFolder() || o.ID.Kind == "PersistentVolumeClaim" || o.ID.Kind == "Database"
		})
		upgrade(4)

		must.Succeed(t, r.Delete(t.Context()))
		if lost := lostData(r, held); len(lost) > 0 {
			t.Errorf("the deletion lost %v", lost)
		}
		if snapshot := manifest.NewID("example.org/v1", "Snapshot", "", "last",
			r.Name); bed.Options.ArgoCD.AtLeast(3, 3) && r.uid(snapshot) == "" {
			t.Error("the last snapshot is gone")
		}
	})
}

func TestMovingALoneJobFromReleasedOutputRunsIt(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := installReleased(t, bed, "lone-job")
		r.chart.NoProbe = true
		must.Succeed(t, r.Upgrade(t.Context(), r.rehooked(1).Manifests))
		r.await("the Job has run", func() bool { return len(r.succeeded()) == 1 })
		must.Succeed(t, r.Rest(t.Context()))
	})
}

func TestReleasedMarkersStillCount(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := installReleased(t, bed, "markers")
		if ran := r.succeeded(); len(ran) != 1 || ran[0] != "create-admin" {
			t.Fatalf("the install ran %v", ran)
		}
		// Nothing else is left to show that it is installed.
		must.Succeed(t, r.Patch(t.Context(), "spec: {syncPolicy: {automated: {selfHeal: false}}}"))
		for _, name := range []string{"rehook-shop-hooks", manifest.ProbeName} {
			must.Succeed(t, bed.Remove(t.Context(), r.id("ConfigMap", name)))
		}
		r.upgrades(2, "check-upgrade")
		r.upgrades(3, "check-upgrade")
		must.Succeed(t, r.Delete(t.Context()))
		r.installs("create-admin")
	})
}
