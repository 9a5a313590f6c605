package release_test

import (
	"fmt"
	"testing"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
)

func TestJobsShareADigestOnlyWithTheSameSpecAndConfig(t *testing.T) {
	var text []byte
	for _, namespace := range []string{"a", "b"} {
		text = fmt.Appendf(text, "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, "+
			"namespace: %s}, data: {team: %[1]s}}\n", namespace)
		for i, image := range []string{"shop", "shop", "other"} {
			text = fmt.Appendf(text,
				"---\n{apiVersion: batch/v1, kind: Job, metadata: {name: task-%d, namespace: %s}, "+
					"spec: {template: {spec: {containers: [{name: main, image: %s, envFrom: [{configMapRef: {name: "+
					"settings}}]}]}}}}\n", i, namespace, image)
		}
	}
	r, err := volatile.Load(text, "a")
	if err != nil {
		t.Fatal(err)
	}
	digestOf, distinct := r.JobDigests(), map[string]bool{}
	for _, job := range r.Select((*release.Object).IsJob) {
		got := digestOf(job)
		if alone := r.JobDigests()(job); got != alone {
			t.Errorf("%s has the digest %s after the other Jobs, and %s alone", job, got, alone)
		}
		distinct[got] = true
	}
	if len(distinct) != 4 {
		t.Errorf("got %d digests, want one for each image in each namespace", len(distinct))
	}
}
