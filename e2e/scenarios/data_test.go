package scenarios

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

// aloneAndBehindRehook runs a scenario that Argo CD alone gets right, so that rehook can only do worse.
func aloneAndBehindRehook(t *testing.T, path string, scenario func(r *release, render func(
	revision int,
) manifest.Stream)) {
	t.Helper()
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		for _, name := range []string{"alone", "rehook"} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				r := newRelease(t, bed, load(t, path)[0])
				r.Automate()
				if name == "alone" {
					scenario(r, r.alone)
					return
				}
				// Argo CD 2 does not read ignore-differences from an annotation.
				if !bed.Options.ArgoCD.AtLeast(3, 0) {
					r.configure(r.rehooked(1))
				}
				scenario(r, func(revision int) manifest.Stream { return r.rehooked(revision).Manifests })
			})
		}
	})
}

func TestWhatAJobWroteOutlastsSelfHeal(t *testing.T) {
	aloneAndBehindRehook(t, "e2e/testdata/data/filled-secret.yaml", func(r *release, render func(int) manifest.Stream) {
		t := r.t
		for revision, send := range []func() error{
			func() error { return r.Create(t.Context(), render(1)) },
			func() error { return r.Push(t.Context(), render(2)) },
		} {
			earlier := len(r.runs())
			r.bed.Kubelet.SetOutcome(r.Name, "enrol", kubelet.Hang)
			must.Succeed(t, send())
			must.Get(r.Refresh(t.Context()))(t)
			r.drive(func() bool { return len(r.runs()) > earlier })
			written := fmt.Sprint("written-", revision)
			r.writeToken(written)
			r.bed.Kubelet.SetOutcome(r.Name, "enrol", kubelet.Succeed)
			must.Succeed(t, r.AwaitAutomated(t.Context(), must.Get(r.Repository.Head(t.Context()))(t)))
			must.Succeed(t, r.Rest(t.Context()))
			healConfigMap(r)
			if got := r.token(); got != written {
				t.Fatalf("the Job wrote %q, and the Secret holds %q", written, got)
			}
		}
	})
}

func (r *release) writeToken(token string) {
	r.t.Helper()
	patch := fmt.Appendf(nil, `{"stringData": {"token": %q}}`, token)
	must.Get(r.bed.Client.CoreV1().Secrets(r.Name).Patch(r.t.Context(), "token", types.MergePatchType, patch,
		metav1.PatchOptions{FieldManager: "enrol"}))(r.t)
}

func (r *release) token() string {
	r.t.Helper()
	return string(must.Get(r.bed.Client.CoreV1().Secrets(r.Name).Get(r.t.Context(), "token", metav1.GetOptions{}))(r.t).
		Data["token"])
}
