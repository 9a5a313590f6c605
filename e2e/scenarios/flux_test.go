package scenarios

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

// fluxRelease is a release on the shared test bed with Flux.
type fluxRelease struct {
	*driver.FluxRelease
	t   *testing.T
	bed *testbed.Bed
}

func newFluxRelease(t *testing.T, name string) *fluxRelease {
	t.Helper()
	t.Parallel()
	bed := sharedBed(t, "flux", testbed.Options{Flux: true})
	must.Succeed(t, driver.Prepare(t.Context(), bed, manifest.Release{Name: name}, driver.Expectations{}))
	r := &fluxRelease{must.Get(driver.OpenFlux(bed, name, binary(t)))(t), t, bed}
	t.Cleanup(func() { must.Succeed(t, r.Close(shared.ctx)) })
	return r
}

// chart joins documents. The driver passes them through rehook.
func (r *fluxRelease) chart(documents ...string) manifest.Stream {
	return must.Get(manifest.Parse(strings.Join(documents, "\n---\n"), r.Name))(r.t)
}

// live returns the UID of an object, or "" if there is none.
func (r *fluxRelease) live(apiVersion, kind, name string) types.UID {
	if live := must.Get(r.bed.Lookup(r.t.Context(), manifest.NewID(apiVersion, kind, "", name, r.Name)))(
		r.t); live != nil {
		return live.UID
	}
	return ""
}

// awaitFailure waits until a stage has failed its health check at the last revision.
func (r *fluxRelease) awaitFailure(stage string) {
	r.t.Helper()
	must.Succeed(r.t, r.bed.Await(r.t.Context(), r.Name, func(progress *testbed.Progress) (bool, error) {
		all, err := r.Kustomizations()
		k := all[r.Name+"-"+stage]
		progress.Note(stage + " is " + k.Ready().Reason + " at " + k.Status.LastAttemptedRevision)
		return k.Ready().Reason == "HealthCheckFailed" && k.Status.LastAttemptedRevision == r.Revision, err
	}))
}

func fluxJob(name, events, account string) string {
	return "{apiVersion: batch/v1, kind: Job, metadata: {name: " + name + ", annotations: {helm.sh/hook: '" + events +
		"'}}, spec: {backoffLimit: 0, template: {spec: " +
		"{serviceAccountName: " + account +
		", restartPolicy: Never, containers: [{name: main, image: example.org/shop:1, args: [" + name + "]}]}}}}"
}

const (
	fluxAccount  = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: shop}}"
	fluxSettings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"
)

func TestFluxKeepsWhatMovesBetweenStages(t *testing.T) {
	r := newFluxRelease(t, "moving")
	secret := func(value string) string {
		return "{apiVersion: v1, kind: Secret, metadata: {name: key, annotations: {helm.sh/hook: pre-install}}, " +
			"stringData: {key: " + value + "}}"
	}
	must.Succeed(t, r.Install(t.Context(), r.chart(fluxAccount, fluxSettings, secret("real"),
		fluxJob("migrate", "pre-install,pre-upgrade", "shop"), fluxJob("seed", "post-install", "default"))))
	account, seed := r.live("v1", "ServiceAccount", "shop"), r.live("batch/v1", "Job", "seed")

	// The stage pre-migrate goes away, and its account moves on to the release.
	must.Succeed(t, r.Upgrade(t.Context(),
		r.chart(fluxAccount, secret("random"), fluxJob("seed", "post-install", "default"))))
	if account == "" || r.live("v1", "ServiceAccount", "shop") != account || seed == "" ||
		r.live("batch/v1", "Job", "seed") != seed {
		t.Error("the account or the install-only Job was deleted on the way")
	}
	if r.live("v1", "ConfigMap", "settings") != "" || r.live("batch/v1", "Job", "migrate") != "" {
		t.Error("what left the chart was not pruned")
	}

	must.Succeed(t, r.Delete(t.Context()))
	if r.live("v1", "ServiceAccount", "shop") != "" || r.live("batch/v1", "Job", "seed") != "" {
		t.Error("deletion left the account, or the Job that a new install must run again")
	}
	if key := must.Get(r.bed.Kubectl(t.Context(), "", "-n", r.Name, "get", "secret", "key", "-o",
		"go-template={{.data.key | base64decode}}"))(t); key != "real" {
		t.Errorf("the install-only Secret holds %q", key)
	}
}

func TestFluxStopsAtAFailedInstallJobUntilItIsDeleted(t *testing.T) {
	r := newFluxRelease(t, "failing")
	r.bed.Kubelet.SetOutcome(r.Name, "setup", kubelet.Fail)
	must.Succeed(t, r.Create(t.Context(), r.chart(fluxSettings, fluxJob("setup", "pre-install", "default"))))
	r.awaitFailure("pre-setup")
	// From now on Flux skips the Job, and wait alone would let the release through.
	must.Succeed(t, r.Publish(t.Context()))
	r.awaitFailure("pre-setup")
	if r.live("v1", "ConfigMap", "settings") != "" {
		t.Fatal("the release was applied after a failed pre-install hook")
	}
	r.bed.Kubelet.SetOutcome(r.Name, "setup", kubelet.Succeed)
	must.Get(r.bed.Kubectl(t.Context(), "", "-n", r.Name, "delete", "job", "setup"))(t)
	must.Succeed(t, r.Publish(t.Context()))
	must.Succeed(t, r.Await(t.Context()))
}

func TestFluxWaitsForABarePod(t *testing.T) {
	r := newFluxRelease(t, "bare-pod")
	pod := func(events string) string {
		return "{apiVersion: v1, kind: Pod, metadata: {name: check, annotations: {helm.sh/hook: '" + events + "'}}, " +
			"spec: {serviceAccountName: shop, restartPolicy: Never, containers: [{name: main, image: " +
			"example.org/shop:1}]}}"
	}
	r.bed.Kubelet.SetOutcome(r.Name, "check", kubelet.Fail)
	must.Succeed(t, r.Create(t.Context(), r.chart(fluxAccount, pod("pre-install"))))
	r.awaitFailure("pre-check")

	// As a hook of upgrades too it gets a new name, under which it succeeds.
	must.Succeed(t, r.Push(t.Context(), r.chart(fluxAccount, pod("pre-install,pre-upgrade"))))
	must.Succeed(t, r.Await(t.Context()))
	if runs := r.bed.Kubelet.Runs(r.Name); len(runs) != 2 || !runs[1].Succeeded {
		t.Errorf("want one failed run and one that succeeded, got %+v", runs)
	}
}
