package scan

import (
	"strings"
	"testing"
)

func TestAHelperIsBlamedOnlyForItsOwnFailure(t *testing.T) {
	const (
		late    = "hookPhase: Failed, message: Job was active longer than specified deadline"
		gaveUp  = "hookPhase: Failed, message: Job has reached the specified backoff limit"
		prepare = "rehook-shop-prepare, "
		start   = "rehook-shop-start-migrate, "
	)
	jobs := func(phase, message string, jobs ...string) string {
		const job = "group: batch, kind: Job, hookType: PreSync, name: "
		return syncOf(phase, message, job+strings.Join(jobs, "}, {namespace: shop, "+job), "")
	}
	for name, test := range map[string]struct{ application, want, not string }{
		"no pod":     {jobs("Failed", "", "migrate, "+late, start+late), "REHOOK_HELPER_IMAGE", "job/migrate"},
		"no network": {jobs("Failed", "", "migrate, "+late, start+gaveUp), "NetworkPolicy", "REHOOK_HELPER_IMAGE"},
		"refused":    {jobs("Failed", "", prepare+"status: SyncFailed, message: hunter2"), "refused it", "hunter2"},
		"retrying": {
			jobs("Running", forJob, "migrate, hookPhase: Running", start+"hookPhase: Running"),
			"rehook.exact", "PreSync comes",
		},
		"the hook failed": {
			jobs("Failed", "", prepare+"hookPhase: Succeeded", start+gaveUp, "migrate, "+gaveUp),
			"job/migrate", "helper",
		},
		"the hook hangs": {
			jobs("Running", forJob, prepare+"hookPhase: Succeeded", start+"hookPhase: Running",
				"migrate, hookPhase: Running"),
			"Job/migrate to finish", "helper",
		},
		"its need failed to apply": {
			jobs("Running", forJob, "migrate, hookPhase: Running}, {kind: ConfigMap, name: schema, status: SyncFailed"),
			"ConfigMap/schema, which failed to apply", "helper",
		},
		"a deletion": {
			deleting(postDelete, "resources: [{group: batch, kind: Job, hook: true, name: "+start+"}]"),
			"REHOOK_HELPER_IMAGE", "PreDelete",
		},
	} {
		got, err := diagnose(test.application)
		if err != nil || !strings.Contains(got, test.want) || strings.Contains(got, test.not) {
			t.Errorf("%s: want %q and no %q, got %v: %s", name, test.want, test.not, err, got)
		}
	}
}
