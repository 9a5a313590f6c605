package scenarios

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/testbed"
)

func eachApplyMode(t *testing.T, input suite.Input, scenario func(*testing.T, suite.Input)) {
	t.Helper()
	// Without this, the claim of install-only-state could not have been synced before rehook.
	input.Expectations.ImmediateClaims = true
	for mode, options := range map[string][]string{"client-side": nil, "server-side": {"ServerSideApply=true"}} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			input := input
			input.Expectations.SyncOptions = options
			scenario(t, input)
		})
	}
}

func adoptingManual(r *release) manual {
	return manual{t: r.t, bed: r.bed, page: "guide.md", dir: r.t.TempDir(), env: testbed.Environment{
		Env: []string{"APP=" + r.Name, "NAMESPACE=" + r.Name},
	}}
}

func (m manual) write(name string, manifests manifest.Stream) {
	m.t.Helper()
	must.Succeed(m.t, os.WriteFile(filepath.Join(m.dir, name), []byte(manifests.String()), 0o600))
}

func (m manual) read(name string) string {
	m.t.Helper()
	return string(must.Get(os.ReadFile(filepath.Join(m.dir, name)))(m.t))
}

func TestAdoption(t *testing.T) {
	eachCase(t, func(t *testing.T, bed *testbed.Bed, input suite.Input) {
		eachApplyMode(t, input, func(t *testing.T, input suite.Input) {
			r := newRelease(t, bed, input)
			must.Succeed(t, r.Create(t.Context(), r.alone(1)))
			syncAsFarAsItGets(r)
			data := heldData(r)
			_, hasKey := data[r.id("Secret", keySecret)]
			if hasKey {
				r.replace("key: "+firstKey, "key: rerolled")
			}

			must.Succeed(t, r.Terminate(t.Context()))
			result := r.rehooked(2)
			applySecretSettings(r, result)
			must.Succeed(t, r.Upgrade(t.Context(), result.Manifests))
			must.Succeed(t, r.AwaitHealthy(t.Context()))
			for _, object := range result.Manifests {
				live := must.Get(bed.Lookup(t.Context(), object.ID))(t)
				if object.Annotations["argocd.argoproj.io/hook"] == "" &&
					(live == nil || !slices.Contains([]string{"", "crd-install"}, live.Annotations["helm.sh/hook"])) {
					t.Errorf("%s is not an ordinary live object: %v", object.ID, live)
				}
			}

			// A second sync would delete whatever the first had left as a hook.
			must.Succeed(t, r.Upgrade(t.Context(), r.rehooked(3).Manifests))
			must.Succeed(t, r.AwaitHealthy(t.Context()))
			if lost := lostData(r, data); len(lost) > 0 {
				t.Errorf("lost %v", lost)
			}
			if hasKey && keyValue(r) != firstKey {
				t.Errorf("the key became %q", keyValue(r))
			}
			must.Succeed(t, r.Delete(t.Context()))
		})
	})
}

// syncAsFarAsItGets returns when the sync has ended, or has waited for one thing for longer than any Job takes.
// Adoption must work from either state, so there is no need to sit out the test bed's patience.
func syncAsFarAsItGets(r *release) {
	t := r.t
	t.Helper()
	must.Succeed(t, r.StartSync(t.Context()))
	var message string
	var since time.Time
	must.Get(r.Await(t.Context(), func(s *argocd.State) bool {
		operation := s.Status.OperationState
		if operation.Message != message {
			message, since = operation.Message, time.Now()
		}
		return operation.Ended() && s.Operation == nil || strings.HasPrefix(message, "waiting for") && time.Since(since) > 15*time.Second
	}))(t)
}

func TestBackingOut(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		eachApplyMode(t, loadCase(t, "install-only-state"), func(t *testing.T, input suite.Input) {
			r := newRelease(t, bed, input)
			steps := adoptingManual(r)
			result := r.rehooked(1)
			must.Succeed(t, r.Create(t.Context(), result.Manifests))
			applySecretSettings(r, result)
			must.Succeed(t, r.Sync(t.Context()))
			must.Succeed(t, r.SelfHeal(t.Context()))
			must.Succeed(t, r.AwaitHealthy(t.Context()))
			data := heldData(r)

			steps.run("pause")
			steps.write("release.yaml", r.alone(1))
			steps.write("rehooked.yaml", result.Manifests)
			steps.run("list")
			promoted := strings.Fields(steps.read("promoted.txt"))
			if slices.Sort(promoted); !slices.Equal(promoted, []string{"PersistentVolumeClaim/shop-data", "Secret/" + keySecret}) {
				t.Fatalf("listed %v as promoted", promoted)
			}
			steps.run("exclude")
			r.replace("key: "+firstKey, "key: rerolled")
			must.Succeed(t, r.Repository.Commit(t.Context(), map[string]string{
				"release.yaml": r.alone(2).String(), "kustomization.yaml": steps.read("kustomization.yaml"),
			}))
			must.Succeed(t, r.Sync(t.Context()))
			must.Succeed(t, r.AwaitHealthy(t.Context()))

			must.Succeed(t, r.Sync(t.Context()))
			must.Succeed(t, r.Delete(t.Context()))
			if lost := lostData(r, data); len(lost) > 0 {
				t.Fatalf("lost %v", lost)
			}
			if got := keyValue(r); got != firstKey {
				t.Errorf("the key became %q", got)
			}
		})
	})
}

// The warning that the steps for backing out start with.
func TestJustRemovingRehookLosesData(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "install-only-state"))
		must.Succeed(t, r.Install(t.Context(), r.rehooked(1).Manifests))
		data := heldData(r)
		must.Succeed(t, r.Push(t.Context(), r.alone(2)))
		must.Succeed(t, r.StartSync(t.Context()))
		must.Get(r.Await(t.Context(), func(*argocd.State) bool { return len(lostData(r, data)) == 2 }))(t)
	})
}
