package scenarios

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
)

// The Secret of the case install-only-state, and the value of its first render.
const (
	keySecret = "shop-key"
	firstKey  = "example"
)

func TestInstallOnlyStateAloneIsDeletedAtEachSync(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		input := loadCase(t, "install-only-state")
		input.Expectations.ImmediateClaims = true
		r := newRelease(t, bed, input)
		must.Succeed(t, r.Install(t.Context(), r.alone(1)))
		before := heldData(r)
		must.Succeed(t, r.Push(t.Context(), r.alone(2)))
		// This sync cannot end: the old claim stays for as long as a pod uses it.
		must.Succeed(t, r.StartSync(t.Context()))
		must.Get(r.Await(t.Context(), func(*argocd.State) bool { return len(lostData(r, before)) == 2 }))(t)
	})
}

func TestGeneratedSecretUnderSelfHeal(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		for name, test := range map[string]struct {
			settings bool
			want     string
		}{
			"survives with the printed settings": {settings: true, want: firstKey},
			"is overwritten without them":        {want: "rerolled"},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				r := newRelease(t, bed, loadCase(t, "install-only-state"))
				first := r.rehooked(1)
				must.Succeed(t, r.Create(t.Context(), first.Manifests))
				if test.settings {
					if applySecretSettings(r, first) == 0 {
						t.Fatal("rehook printed no settings for the Secret")
					}
				}
				must.Succeed(t, r.Sync(t.Context()))
				must.Succeed(t, r.SelfHeal(t.Context()))
				before := heldData(r)

				r.replace("key: "+firstKey, "key: rerolled")
				must.Succeed(t, r.Push(t.Context(), r.rehooked(2).Manifests))
				awaitRevision(r, 2)
				healConfigMap(r)

				if got := keyValue(r); got != test.want {
					t.Errorf("the key is %q, want %q", got, test.want)
				}
				if lost := lostData(r, before); len(lost) > 0 {
					t.Errorf("lost %v", lost)
				}
			})
		}
	})
}

// applySecretSettings merges each printed fragment into the Application, and returns how many there were.
func applySecretSettings(r *release, result rehook.Result) (applied int) {
	t := r.t
	t.Helper()
	for _, finding := range result.Findings {
		if finding.Rule != "generated-secret" {
			continue
		}
		options := must.Get(r.Refresh(t.Context()))(t).Spec.SyncPolicy.SyncOptions
		must.Succeed(t, r.Patch(t.Context(), finding.Snippet))
		// A patch replaces lists, where someone who pastes the fragment adds to them.
		options = append(options, must.Get(r.Get(t.Context()))(t).Spec.SyncPolicy.SyncOptions...)
		must.Succeed(t, r.Patch(t.Context(),
			fmt.Sprintf("spec: {syncPolicy: {syncOptions: [%s]}}", strings.Join(slices.Compact(options), ", "))))
		applied++
	}
	return applied
}

func keyValue(r *release) string {
	r.t.Helper()
	return string(must.Get(r.bed.Client.CoreV1().Secrets(r.Name).Get(r.t.Context(), keySecret, metav1.GetOptions{}))(
		r.t).Data["key"])
}

// heldData returns the chart's live Secrets and claims.
func heldData(r *release) map[manifest.ID]types.UID {
	r.t.Helper()
	held := map[manifest.ID]types.UID{}
	for _, object := range r.chart.Objects {
		if object.ID.Kind != "Secret" && object.ID.Kind != "PersistentVolumeClaim" {
			continue
		}
		if uid := r.uid(object.ID); uid != "" {
			held[object.ID] = uid
		}
	}
	return held
}

// lostData returns those of them that have been deleted since.
func lostData(r *release, before map[manifest.ID]types.UID) []manifest.ID {
	r.t.Helper()
	var lost []manifest.ID
	for id, uid := range before {
		if r.uid(id) != uid {
			lost = append(lost, id)
		}
	}
	return lost
}

// awaitRevision waits for automated sync to apply a revision, and to finish.
func awaitRevision(r *release, revision int) {
	t := r.t
	t.Helper()
	must.Get(r.Refresh(t.Context()))(t)
	must.Get(r.Await(t.Context(), func(*argocd.State) bool {
		probe, err := r.bed.Client.CoreV1().ConfigMaps(r.Name).Get(t.Context(), manifest.ProbeName, metav1.GetOptions{})
		return err == nil && probe.Data[manifest.ProbeKey] == strconv.Itoa(revision)
	}))(t)
	must.Succeed(t, r.AwaitHealthy(t.Context()))
}

// healConfigMap deletes an ordinary object, and waits for self-heal to bring it back.
func healConfigMap(r *release) {
	t := r.t
	t.Helper()
	probe := r.id("ConfigMap", manifest.ProbeName)
	must.Succeed(t, r.bed.Remove(t.Context(), probe))
	must.Get(r.Await(t.Context(), func(*argocd.State) bool { return r.uid(probe) != "" }))(t)
	must.Succeed(t, r.AwaitHealthy(t.Context()))
}
