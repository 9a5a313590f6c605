package scenarios

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehook/rehook/e2e/argocd"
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
		return operation.Ended() && s.Operation == nil ||
			strings.HasPrefix(message, "waiting for") && time.Since(since) > 15*time.Second
	}))(t)
}

// This is why the guide has a command for backing out.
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
