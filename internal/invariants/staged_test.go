package invariants

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/transform"
)

const stageAnnotation = "rehook/stage"

func (r *run) isStaged() bool {
	return r.options.Engine == transform.Flux || r.options.Engine == transform.Plain
}

// isKeptInStages reads the marks of Flux, and of kpt and Config Sync.
func (m *manifest) isKeptInStages() bool {
	return m.has("kustomize.toolkit.fluxcd.io/prune", "disabled") ||
		m.has("cli-utils.sigs.k8s.io/on-remove", "keep") && m.has("client.lifecycle.config.k8s.io/deletion", "detach")
}

func (r *run) stagedDataIsKept() {
	for _, in := range r.in {
		isData := slices.Contains([]string{"PersistentVolumeClaim", "Namespace", "CustomResourceDefinition", "Secret"},
			in.Kind)
		if !isData || !in.has(helmHook, syncEvents...) || in.has(helmPolicy, "hook-succeeded") ||
			len(named(r.in, in.id())) > 1 {
			continue
		}
		switch out := named(r.out, in.id()); {
		case len(out) == 0 && r.reports("lifecycle", in) && in.Kind == "Secret" &&
			in.has(helmHook, "pre-upgrade", "post-upgrade"):
		case len(out) == 0:
			r.Errorf("%s is gone", in)
		case !out[0].isKeptInStages():
			r.Errorf("%s could be pruned", in)
		case in.Kind != "Secret" && out[0].has("kustomize.toolkit.fluxcd.io/force", "enabled"):
			r.Errorf("%s could be replaced", in)
		}
	}
}

// stagedDifferencesAreFindings demands that each hook Job is in a stage on Helm's side of the release, in Helm's order,
// or is reported.
func (r *run) stagedDifferencesAreFindings() {
	for _, event := range append(slices.Clone(syncEvents), "pre-delete", "post-delete") {
		when, side, _ := strings.Cut(event, "-")
		if lifecycle := cmp.Or(r.options.Lifecycle, "both"); lifecycle != "both" && side != lifecycle &&
			side != "delete" {
			continue
		}
		previous := -1
		for _, job := range r.jobsAt(event) {
			at := slices.IndexFunc(r.out, func(m *manifest) bool {
				return m.origin == job && side != "delete" && strings.HasPrefix(m.Annotations[stageAnnotation], when)
			})
			isBesideRelease := at < 0 && slices.ContainsFunc(r.out, func(m *manifest) bool {
				return m.origin == job && m.Annotations[stageAnnotation] == "release"
			})
			switch {
			case isBesideRelease && !r.predicts("timing", job):
				r.Errorf("%s silently runs beside the release at %s", job, event)
			case at < 0 && !isBesideRelease && !r.predicts("skipped", job):
				r.Errorf("%s is silently skipped at %s", job, event)
			case at >= 0 && at < previous:
				r.Errorf("at %s, %s comes before a Job that Helm runs first", event, job)
			}
			previous = max(previous, at)
		}
	}
}

// hooksStayHooks holds for the engine helm, where Helm itself gives each object its life.
func (r *run) hooksStayHooks() {
	for _, in := range r.in {
		for _, event := range append(slices.Clone(syncEvents), "pre-delete", "post-delete") {
			if !in.has(helmHook, event) {
				continue
			}
			// An event may move to a copy.
			i := slices.IndexFunc(r.out, func(m *manifest) bool { return m.origin == in && m.has(helmHook, event) })
			switch {
			case i < 0 && !r.finds(in, func(transform.Finding) bool { return true }):
				r.Errorf("%s silently loses the event %s", in, event)
			case i >= 0 && in.Kind == "PersistentVolumeClaim" && !in.has(helmPolicy, "hook-succeeded") &&
				r.out[i].Annotations[helmPolicy] != in.Annotations[helmPolicy]:
				r.Errorf("%s gains a delete policy", in)
			}
		}
	}
}
