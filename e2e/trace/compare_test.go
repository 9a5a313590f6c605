package trace

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
)

func id(kind, name string) manifest.ID { return manifest.ID{Kind: kind, Namespace: "shop", Name: name} }

// hook is a run of one second that starts at the given second.
func hook(name, probe string, start int64, rights ...kubelet.Right) Run {
	return Run{Workload: id("Job", name), Hook: true, Probe: probe, Start: time.Unix(start, 0), End: time.Unix(start+1,
		0), Rights: rights}
}

func ordinaryJob(start int64) Run {
	run := hook("a", "1", start)
	run.Hook = false
	return run
}

func live(kind, name string, uid types.UID) Object {
	return Object{ID: id(kind, name), Input: id(kind, name), UID: uid}
}

func ordinary(object Object) Object {
	object.Ordinary = true
	return object
}

func copyOf(object Object, name string) Object {
	object.ID.Name = name
	return object
}

func ran(runs ...Run) Step       { return Step{Runs: runs} }
func has(objects ...Object) Step { return Step{Objects: objects} }

func life(steps ...Step) Trace {
	for i := range steps {
		steps[i].Name = []StepName{Install, Upgrade, Delete}[i]
	}
	return Trace{Steps: steps}
}

func TestCompare(t *testing.T) {
	list := kubelet.Right{Namespace: "shop", Verb: "list", Resource: "pods"}
	listAnywhere := kubelet.Right{Verb: "list", Resource: "pods"}
	admin := kubelet.Right{Verb: "*", Group: "*", Resource: "*"}
	key, newKey := live("Secret", "key", "1"), live("Secret", "key", "2")
	account := live("ServiceAccount", "shop", "1")
	database, backup := live("Cluster", "db", "1"), live("Secret", "backup", "1")
	database.ID.Group, backup.DeleteEvents = "example.org", []string{"pre-delete"}

	for name, test := range map[string]struct {
		helm, engine Trace
		want         []string
	}{
		"the same at other times": {
			helm:   life(ran(hook("a", "", 0, list), hook("b", "", 1))),
			engine: life(ran(hook("a", "", 50, list), hook("b", "", 60))),
		},
		"stuck hides the rest of its step": {
			helm:   life(ran(hook("a", "", 0)), Step{}),
			engine: life(Step{Stuck: "waiting"}),
			want:   []string{"stuck install []"},
		},
		"nothing to compare once Helm has failed": {
			helm:   life(Step{Stuck: "refused"}),
			engine: life(ran(hook("a", "", 0)), Step{}, has(key)),
		},
		"stuck counts even if Helm has failed": {
			helm:   life(Step{Stuck: "refused"}),
			engine: life(Step{}, Step{}, Step{Stuck: "waiting"}),
			want:   []string{"stuck delete []"},
		},
		"a hook in the wrong step": {
			helm:   life(ran(hook("a", "", 0)), Step{}),
			engine: life(Step{}, ran(hook("a", "1", 0))),
			want:   []string{"skipped install [Job/a]", "extra upgrade [Job/a]"},
		},
		"a hook runs twice": {
			helm:   life(ran(hook("a", "", 0))),
			engine: life(ran(hook("a", "", 0), hook("a", "", 2))),
			want:   []string{"extra install [Job/a]"},
		},
		"only the pre-delete run of a hook with both delete events is skipped": {
			helm:   life(Step{}, Step{}, ran(hook("a", "2", 0), hook("a", "", 2))),
			engine: life(Step{}, Step{}, ran(hook("a", "", 0))),
			want:   []string{"skipped delete [Job/a] pre-delete"},
		},
		"a skipped post-delete hook": {
			helm:   life(Step{}, Step{}, ran(hook("a", "", 0))),
			engine: life(Step{}, Step{}, Step{}),
			want:   []string{"skipped delete [Job/a]"},
		},
		"the wrong side of the apply, and with fewer rights": {
			helm:   life(ran(hook("a", "", 0, list))),
			engine: life(ran(hook("a", "1", 0))),
			want:   []string{"timing install [Job/a]", "rights install [Job/a]"},
		},
		"wider rights cover narrower ones": {
			helm:   life(ran(hook("a", "", 0, list))),
			engine: life(ran(hook("a", "", 0, admin))),
		},
		"rights in one namespace do not cover the cluster": {
			helm:   life(ran(hook("a", "", 0, listAnywhere))),
			engine: life(ran(hook("a", "", 0, list))),
			want:   []string{"rights install [Job/a]"},
		},
		"hooks at once": {
			helm:   life(ran(hook("a", "", 0), hook("b", "", 1))),
			engine: life(ran(hook("a", "", 0), hook("b", "", 0))),
			want:   []string{"order install [Job/a Job/b]"},
		},
		"hooks reversed": {
			helm:   life(ran(hook("a", "", 0), hook("b", "", 1))),
			engine: life(ran(hook("b", "", 0), hook("a", "", 1))),
			want:   []string{"order install [Job/a Job/b]"},
		},
		"Helm promises no order to ordinary Jobs": {
			helm:   life(ran(ordinaryJob(0), hook("b", "1", 1))),
			engine: life(ran(hook("b", "1", 0), ordinaryJob(1))),
		},
		"an ordinary object is missing": {
			helm:   life(has(ordinary(account))),
			engine: life(Step{}),
			want:   []string{"state install [ServiceAccount/shop]"},
		},
		"an ordinary Job may go once it has run": {
			helm:   life(Step{Runs: []Run{ordinaryJob(0)}, Objects: []Object{ordinary(live("Job", "a", "1"))}}),
			engine: life(ran(ordinaryJob(0))),
		},
		"a Secret that Helm keeps is re-created": {
			helm:   life(has(key), has(key)),
			engine: life(has(key), has(newKey)),
			want:   []string{"state upgrade [Secret/key]"},
		},
		"a Secret that Helm keeps is gone": {
			helm:   life(has(key), has(key)),
			engine: life(has(key), Step{}),
			want:   []string{"state upgrade [Secret/key]"},
		},
		"a Secret that Helm re-creates too": {
			helm:   life(has(key), has(newKey)),
			engine: life(has(key), has(newKey)),
		},
		"an account holds no state": {
			helm:   life(has(account), has(account)),
			engine: life(has(account), has(live("ServiceAccount", "shop", "2"))),
		},
		"a custom resource holds state": {
			helm:   life(has(database), has(database)),
			engine: life(has(database), has(Object{ID: database.ID, Input: database.ID, UID: "2"})),
			want:   []string{"state upgrade [Cluster/db]"},
		},
		"a Secret that outlasts helm uninstall is deleted": {
			helm:   life(has(key), has(key), has(key)),
			engine: life(has(key), has(key), Step{}),
			want:   []string{"state delete [Secret/key]"},
		},
		"a Secret that Helm replaces may go with the release": {
			helm:   life(has(key), has(newKey), has(newKey)),
			engine: life(has(key), has(newKey), Step{}),
		},
		"what a delete hook leaves is deleted": {
			helm:   life(Step{}, Step{}, has(backup)),
			engine: Trace{Steps: life(Step{}, Step{}, Step{}).Steps, DeleteEvents: []string{"pre-delete"}},
			want:   []string{"state delete [Secret/backup]"},
		},
		"an engine that does not rest goes on to the next step": {
			helm:   life(Step{}, ran(hook("a", "1", 0))),
			engine: life(Step{Restless: "out of sync", Blamed: []manifest.ID{key.ID}}, Step{}),
			want:   []string{"restless install [Secret/key]", "skipped upgrade [Job/a]"},
		},
		"a copy that is left goes by its first name": {
			helm:   life(Step{}, Step{}, has(key)),
			engine: life(Step{}, Step{}, has(key, copyOf(account, "shop-post-delete"))),
			want:   []string{"left delete [ServiceAccount/shop]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, d := range Compare(test.helm, test.engine) {
				line := fmt.Sprint(d.Kind, " ", d.Step, " ", d.Objects)
				if d.PreDelete {
					line += " pre-delete"
				}
				got = append(got, line)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
