package scan

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/rehook/rehook/internal/scan/application"
)

var now = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

func diagnose(text string) (string, error) {
	app, err := application.Decode[application.Application]([]byte(text))
	d := Diagnose(app, now, 5*time.Minute)
	if d == nil {
		return "", err
	}
	return fmt.Sprint(d.Cause, " ", d.Commands), err
}

func syncOf(phase, message, resource, more string) string {
	return fmt.Sprintf(`{metadata: {name: shop}, status: {operationState: {phase: %s, startedAt: `+
		`"2026-12-25T09:00:00Z", message: %q, syncResult: {resources: [{namespace: shop, %s}]}}, %s}}`, phase, message,
		resource, more)
}

func deleting(finalizers, status string) string {
	return fmt.Sprintf(`{metadata: {name: shop, deletionTimestamp: "2026-12-25T09:00:00Z", finalizers: [%s]}, `+
		`status: {%s}}`, finalizers, status)
}

const (
	job        = "group: batch, kind: Job, name: migrate, hookType: PreSync, "
	claim      = "kind: PersistentVolumeClaim, name: data, hookType: PreSync, hookPhase: Running"
	forJob     = "waiting for completion of hook batch/Job/migrate and 1 more hooks"
	postDelete = "post-delete-finalizer.argocd.argoproj.io"
)

var cases = map[string]struct{ application, want, not string }{
	"vanished": {syncOf("Running", forJob, job+"hookPhase: Running",
		"resources: [{kind: Service, name: shop}]"), "The Job no longer exists", "ServiceAccount"},
	"no pod": {syncOf("Running", forJob, job+"hookPhase: Running", "resources: [{group: batch, kind: Job, name: "+
		"migrate}]"), "It exists, so its pod cannot start: PreSync", "ttl"},
	"claim": {syncOf("Running", "waiting for completion of hook /PersistentVolumeClaim/data", claim,
		""), "The claim is pending", "delete"},
	"claim goes": {
		syncOf("Running", "waiting for deletion of hook /PersistentVolumeClaim/data", claim, ""), "Retain", "kubectl",
	},
	"workload": {syncOf("Running", "waiting for healthy state of apps/Deployment/web",
		"group: apps, kind: Deployment, name: web", ""), "Deployment/web to be healthy", "kubectl"},
	"immutable": {syncOf("Failed", "failed to apply", job+"status: SyncFailed, message: 'value: hunter2: field is "+
		"immutable'", ""), "[kubectl -n shop delete job/migrate", "hunter2"},
	"retrying": {syncOf("Running", "failed. Retrying attempt #2", job+"hookPhase: Failed",
		""), "[argocd app terminate-op shop]", "delete"},
	"exists": {deleting(postDelete, `conditions: [{type: DeletionError, message: `+
		`'clusterroles.rbac.authorization.k8s.io "sweep" already exists'}]`), "sweep, which exists", "TTL"},
	"pre-delete": {deleting("ours, pre-delete-finalizer.argocd.argoproj.io", "resources: [{group: batch, kind: Job, "+
		"name: backup, hook: true}]"), `{"op":"replace","path":"/metadata/finalizers","value":["ours"]}`, "PostDelete"},
}

func TestCauses(t *testing.T) {
	for name, c := range cases {
		if got, err := diagnose(c.application); err != nil || !strings.Contains(got, c.want) ||
			strings.Contains(got, c.not) {
			t.Errorf("%s: want %q and no %q, got %v: %s", name, c.want, c.not, err, got)
		}
	}
}

func TestAStatusWithNoResourcesNamesBothCauses(t *testing.T) {
	text, err := os.ReadFile("../../testdata/faults/applications/stuck.yaml")
	if err != nil {
		t.Fatal(err)
	}
	got, err := diagnose(string(text))
	for _, want := range []string{
		"the PreSync hook Job/shop-admission-create", "ttlSecondsAfterFinished", "ServiceAccounts",
		"[[argocd app terminate-op shop] [kubectl -n shop delete job/shop-admission-create --ignore-not-found] " +
			"[argocd app sync shop]]",
	} {
		if err != nil || !strings.Contains(got, want) {
			t.Errorf("no %q in %v: %s", want, err, got)
		}
	}
}

func TestWhatIsNotStuck(t *testing.T) {
	for name, text := range map[string]string{
		"just started":   strings.Replace(syncOf("Running", forJob, job+"hookPhase: Running", ""), "09:00", "11:58", 1),
		"succeeded":      syncOf("Succeeded", "", job+"hookPhase: Succeeded", ""),
		"terminated":     syncOf("Failed", "Operation terminated", job+"hookPhase: Failed", ""),
		"no hook failed": syncOf("Failed", "", "kind: Service, name: web, status: SyncFailed", ""),
		"the cascade":    deleting("resources-finalizer.argocd.argoproj.io, "+postDelete, ""),
	} {
		if got, err := diagnose(text); got != "" || err != nil {
			t.Errorf("%s: %v %s", name, err, got)
		}
	}
}

func FuzzDiagnose(f *testing.F) {
	for _, c := range cases {
		f.Add(c.application)
	}
	f.Fuzz(func(t *testing.T, text string) {
		app, _ := application.Decode[application.Application]([]byte(text))
		d := Diagnose(app, now, time.Minute)
		if d == nil {
			return
		}
		for _, command := range d.Commands {
			if command[0] == "kubectl" && command[3] == "delete" && !strings.HasPrefix(command[4], "job/") &&
				!strings.HasPrefix(command[4], "pod/") {
				t.Fatalf("it would delete what may hold data: %q", command)
			}
		}
	})
}

func TestNoNameBecomesAFlag(t *testing.T) {
	for _, text := range []string{
		syncOf("Failed", "failed", "kind: --all, name: migrate, hookType: PreSync, hookPhase: Failed", ""),
		deleting(postDelete, ""),
	} {
		got, err := diagnose(strings.Replace(text, "name: shop", "name: --all", 1))
		if _, commands, _ := strings.Cut(got, " [["); err != nil || !strings.Contains(commands, "/--all") ||
			strings.Contains(commands, " --all") {
			t.Errorf("got %v: %s", err, got)
		}
	}
}
