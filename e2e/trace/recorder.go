package trace

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/testbed"
)

// A Job with a TTL up to this many seconds is waited out, so that no step races with its removal.
const shortTTL = 10

// Recorder writes the trace of one release.
type Recorder struct {
	Trace Trace
	// Rest, if set, has the engine look at the unchanged release again after a step.
	Rest func(context.Context) error

	bed     *testbed.Bed
	release manifest.Release
	// chart is the version of the step under way.
	chart manifest.Stream
	// watched holds the chart's objects and whatever rehook added.
	watched      manifest.Stream
	fingerprints map[string][]manifest.Object
	recorded     int
}

// NewRecorder follows the objects of the release and of the streams that will be applied for it.
func NewRecorder(bed *testbed.Bed, release manifest.Release, applied ...manifest.Stream) (*Recorder, error) {
	r := &Recorder{bed: bed, release: release, fingerprints: map[string][]manifest.Object{}}
	for _, object := range release.Served(slices.Concat(append(applied, release.All())...)) {
		if object.ID.Name != "" && !r.watched.Has(object.ID) {
			r.watched = append(r.watched, object)
		}
	}
	for _, object := range release.All() {
		spec, err := object.PodSpec()
		if err != nil {
			return nil, err
		}
		if spec != nil {
			fingerprint := manifest.Fingerprint(spec)
			r.fingerprints[fingerprint] = append(r.fingerprints[fingerprint], object)
		}
	}
	r.recorded = len(bed.Kubelet.Runs(release.Namespaces()...))
	return r, nil
}

// Record performs a step, lets the cluster settle and adds the step to the trace.
// A step that is stuck is part of the trace; an error is the test bed's own.
func (r *Recorder) Record(ctx context.Context, name StepName, perform func() error) (Step, error) {
	step := Step{Name: name}
	r.chart = r.release.Objects
	if name == Install {
		r.chart = r.release.Version(1)
	}
	var err error
	start := time.Now()
	step.Stuck, err = reason(perform())
	if step.Took = time.Since(start); err == nil && step.Stuck == "" {
		err = r.settle(ctx)
	}
	for _, pod := range r.bed.Kubelet.Runs(r.release.Namespaces()...)[r.recorded:] {
		if pod.Helper {
			step.HelperPods++
		}
	}
	step.Runs = r.newRuns()
	if err == nil && step.Stuck == "" && name != Delete {
		step.Restless, err = r.rest(ctx, name == Upgrade)
	}
	if err != nil {
		return step, err
	}
	if step.Objects, err = r.objects(ctx); err != nil {
		return step, err
	}
	step.Blamed = named(step.Stuck+step.Restless, slices.Concat(r.watched, r.release.All()))
	if name == Adopt {
		r.Trace.Adoption = &step
	} else {
		r.Trace.Steps = append(r.Trace.Steps, step)
	}
	return step, nil
}

// reason tells why a step is stuck from an error of the test bed.
func reason(err error) (string, error) {
	if stuck := new(testbed.StuckError); errors.As(err, &stuck) {
		return stuck.Reason, nil
	}
	return "", err
}

// rest says why the engine does not leave the release alone, if it does not.
// With expire, every Job's TTL runs out first.
func (r *Recorder) rest(ctx context.Context, expire bool) (string, error) {
	if expire {
		if err := r.expireJobs(ctx); err != nil {
			return "", err
		}
	}
	if r.Rest == nil {
		return "", nil
	}
	restless, err := reason(r.Rest(ctx))
	if err == nil {
		err = r.settle(ctx)
	}
	for _, run := range r.newRuns() {
		if line := run.Workload.String() + " ran again with nothing changed"; !strings.Contains(restless, line) {
			restless += "\n" + line
		}
	}
	return strings.TrimSpace(restless), err
}

func (r *Recorder) expireJobs(ctx context.Context) error {
	for _, namespace := range r.release.Namespaces() {
		jobs, err := r.bed.Client.BatchV1().Jobs(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, job := range jobs.Items {
			if r.watches(job) && job.Spec.TTLSecondsAfterFinished != nil && job.Status.CompletionTime != nil {
				if err := r.bed.Remove(ctx, manifest.NewID("batch/v1", "Job", namespace, job.Name, "")); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// settle waits for the Jobs that the engine did not wait for. One that never ends shows in the runs.
func (r *Recorder) settle(ctx context.Context) error {
	for _, namespace := range r.release.Namespaces() {
		var changed time.Time
		err := r.bed.Await(ctx, namespace, func(progress *testbed.Progress) (bool, error) {
			if last := progress.LastChange(); !changed.IsZero() && last.Before(changed) {
				return false, nil
			}
			changed = time.Now()
			jobs, err := r.bed.Client.BatchV1().Jobs(namespace).List(ctx, metav1.ListOptions{})
			if err != nil {
				return false, err
			}
			return !slices.ContainsFunc(jobs.Items, func(job batchv1.Job) bool {
				return r.watches(job) && unsettled(job)
			}), nil
		})
		if stuck := new(testbed.StuckError); err != nil && !errors.As(err, &stuck) {
			return err
		}
	}
	return nil
}

func (r *Recorder) watches(job batchv1.Job) bool {
	return job.Namespace == r.release.Name ||
		r.watched.Has(manifest.NewID("batch/v1", "Job", job.Namespace, job.Name, ""))
}

func unsettled(job batchv1.Job) bool {
	if job.Spec.Suspend != nil && *job.Spec.Suspend {
		return false
	}
	finished := slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed
	})
	ttl := job.Spec.TTLSecondsAfterFinished
	return !finished || ttl != nil && *ttl <= shortTTL
}

func (r *Recorder) objects(ctx context.Context) ([]Object, error) {
	var objects []Object
	for _, object := range r.watched {
		live, err := r.bed.Lookup(ctx, object.ID)
		if err != nil {
			return nil, err
		}
		if live == nil || live.DeletionTimestamp != nil {
			continue
		}
		found := Object{ID: object.ID, Input: object.InputID(), UID: live.UID, Transient: isTransient(live.Annotations)}
		for _, declared := range r.chart.Without(func(o manifest.Object) bool { return o.ID != object.ID }) {
			found.Ordinary = found.Ordinary || !declared.IsHelmHook()
			for _, event := range []string{"pre-delete", "post-delete"} {
				if declared.HasEvent(event) {
					found.DeleteEvents = append(found.DeleteEvents, event)
				}
			}
		}
		objects = append(objects, found)
	}
	return objects, nil
}

func isTransient(annotations map[string]string) bool {
	words := func(key string) string {
		return strings.ToLower(
			strings.ReplaceAll(annotations["helm.sh/"+key]+annotations["argocd.argoproj.io/"+key], "-", ""))
	}
	return strings.Contains(words("hook"), "delete") && strings.Contains(words("hook-delete-policy"), "hooksucceeded")
}

// newRuns returns what has run since the last step, with the pods of one Job merged.
func (r *Recorder) newRuns() []Run {
	pods := r.bed.Kubelet.Runs(r.release.Namespaces()...)[r.recorded:]
	r.recorded += len(pods)
	var runs []Run
	index := map[types.UID]int{}
	for _, pod := range pods {
		chart, known := r.recognise(pod)
		if pod.Helper || !pod.Succeeded && !pod.End.IsZero() || !known && pod.Workload.Namespace != r.release.Name {
			continue
		}
		if i, ok := index[pod.UID]; ok {
			runs[i].End = pod.End
			continue
		}
		index[pod.UID] = len(runs)
		runs = append(runs, Run{
			Workload: chart.InputID(), Hook: chart.IsHelmHook(), Probe: pod.Probe, Start: pod.Start, End: pod.End,
			Rights: pod.Rights,
		})
	}
	return runs
}

// recognise finds the chart's workload by what its containers do. Names only break a tie.
func (r *Recorder) recognise(pod kubelet.Run) (manifest.Object, bool) {
	candidates := manifest.Stream(r.fingerprints[pod.Fingerprint]).Without(func(o manifest.Object) bool {
		return o.ID.Kind != pod.Workload.Kind || o.ID.Namespace != pod.Workload.Namespace
	})
	// Two versions of a chart may differ in whether it is a hook.
	if current := candidates.Without(func(o manifest.Object) bool {
		return !slices.ContainsFunc(r.chart, func(c manifest.Object) bool { return c.Text == o.Text })
	}); len(current) > 0 {
		candidates = current
	}
	for _, candidate := range candidates {
		if candidate.ID.Name == cmp.Or(pod.CopyOf, pod.Workload.Name) {
			return candidate, true
		}
	}
	if len(candidates) > 0 {
		return candidates[0], true
	}
	return manifest.Object{ID: pod.Workload}, false
}
