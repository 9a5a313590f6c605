package invariants

import (
	"cmp"
	"slices"
	"strings"
)

// moment is when Argo CD creates an object: a phase's rank, then a wave.
type moment struct{ phase, wave int }

var phases = []string{"PreSync", "Sync", "PostSync", "PreDelete", "PostDelete"}

const (
	syncPhase = iota + 1
	postSyncPhase
	preDeletePhase
	postDeletePhase
)

func (a moment) compare(b moment) int {
	return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.wave, b.wave))
}

func (m *manifest) moments() []moment {
	wave := m.number("argocd.argoproj.io/sync-wave")
	if m.Annotations[argoHook] == "" {
		return []moment{{syncPhase, wave}}
	}
	var all []moment
	for rank, phase := range phases {
		if m.has(argoHook, phase) && rank < preDeletePhase {
			all = append(all, moment{rank, wave})
		} else if m.has(argoHook, phase) {
			all = append(all, moment{rank, 0})
		}
	}
	return all
}

// existsAt says whether Argo CD has the object at a moment of the first sync, or of the deletion.
func (m *manifest) existsAt(at moment) bool {
	stays := m.Annotations[argoHook] == "" || !m.has("argocd.argoproj.io/hook-delete-policy", "HookSucceeded")
	return slices.ContainsFunc(m.moments(), func(created moment) bool {
		switch {
		case created.compare(at) > 0:
			return false
		case at.phase < preDeletePhase || created.phase == at.phase:
			return true
		case at.phase == preDeletePhase:
			return stays
		}
		return stays && m.has("argocd.argoproj.io/sync-options", "Delete=false")
	})
}

// helmHas says whether Helm has the object while it runs the event's Jobs, at the latest in an upgrade.
func helmHas(m *manifest, event string) bool {
	if m.Annotations[helmHook] == "" {
		return event != "post-delete" && event != "pre-install"
	}
	return m.has(helmHook, event) || m.has(helmHook, "pre-install") && !m.has(helmPolicy, "hook-succeeded")
}

// runOf returns the object and the moment at which Argo CD does a Job's work of one event.
func (r *run) runOf(job *manifest, event string) (*manifest, moment) {
	var found *manifest
	var at moment
	for _, m := range r.out {
		for _, candidate := range m.moments() {
			wanted := map[string]int{"pre-delete": preDeletePhase, "post-delete": postDeletePhase}[event]
			if m.origin != job || wanted != 0 && candidate.phase != wanted ||
				wanted == 0 && candidate.phase >= preDeletePhase {
				continue
			}
			if found == nil || candidate.compare(at) < 0 == strings.HasPrefix(event, "pre-") {
				found, at = m, candidate
			}
		}
	}
	return found, at
}

// jobsAt returns the event's Jobs and Pods in Helm's order.
func (r *run) jobsAt(event string) []*manifest {
	jobs := slices.DeleteFunc(slices.Clone(r.in), func(m *manifest) bool {
		return !m.runs() || !m.has(helmHook, event)
	})
	slices.SortStableFunc(jobs, func(a, b *manifest) int {
		return cmp.Or(cmp.Compare(a.number("helm.sh/hook-weight"), b.number("helm.sh/hook-weight")),
			cmp.Compare(a.Name, b.Name), cmp.Compare(b.Kind, a.Kind))
	})
	return jobs
}

// differencesAreFindings walks Helm's events, and demands a finding wherever Argo CD would do otherwise.
func (r *run) differencesAreFindings() {
	for _, event := range append(slices.Clone(syncEvents), "pre-delete", "post-delete") {
		if side := cmp.Or(r.options.Lifecycle, "both"); side != "both" && !strings.HasSuffix(event, side) &&
			!strings.HasSuffix(event, "delete") {
			continue
		}
		var previous *manifest
		var previousAt moment
		for _, job := range r.jobsAt(event) {
			m, at := r.runOf(job, event)
			if m == nil {
				// Its author's phase may have moved it to the other delete event.
				other := map[string]string{"pre-delete": "post-delete", "post-delete": "pre-delete"}[event]
				var moved *manifest
				if other != "" {
					moved, _ = r.runOf(job, other)
				}
				if !r.predicts("skipped", job) && (moved == nil || !r.predicts("timing", job)) {
					r.Errorf("%s is silently skipped at %s", job, event)
				}
				continue
			}
			bothHeld := previous != nil && strings.Contains(previous.Annotations["rehook/held"], "order") &&
				strings.Contains(m.Annotations["rehook/held"], "order")
			if order := previousAt.compare(at); previous != nil && (order > 0 || order == 0 && !bothHeld) &&
				!r.predicts("order", m) {
				r.Errorf("at %s, %s silently fails to wait for %s", event, m, previous)
			}
			previous, previousAt = m, at
			r.checkSides(m, event, at)
			r.checkNeeds(m, event, at)
		}
	}
}

func (r *run) checkSides(m *manifest, event string, at moment) {
	when, side, _ := strings.Cut(event, "-")
	if side == "delete" {
		return
	}
	other := when + map[string]string{"install": "-upgrade", "upgrade": "-install"}[side]
	// A single run in place of the one that Helm has on the other side of the apply is no extra run.
	opposite := map[string]string{"pre": "post", "post": "pre"}[when] + strings.TrimPrefix(other, when)
	moved := m.origin.has(helmHook, opposite) && len(m.moments()) == 1 && r.predicts("timing", m)
	if !m.origin.has(helmHook, other) && cmp.Or(r.options.Lifecycle, "both") == "both" && !m.has("rehook/held", side) &&
		!r.predicts("extra", m) && !moved {
		r.Errorf("%s silently runs at %s too", m, other)
	}
	for _, workload := range r.out {
		if workload.Kind != "Deployment" || workload.origin.Annotations[helmHook] != "" || r.predicts("timing", m) {
			continue
		}
		if order := at.compare(workload.moments()[0]); when == "pre" && order >= 0 || when == "post" && order < 0 {
			r.Errorf("%s of %s is silently on the wrong side of %s", m, event, workload)
		}
	}
}

func (r *run) checkNeeds(m *manifest, event string, at moment) {
	if r.predicts("stuck", m) {
		return
	}
	exists := func(id identity) bool {
		return slices.ContainsFunc(named(r.out, id), func(o *manifest) bool { return o.existsAt(at) })
	}
	underHelm := func(id identity) bool {
		return slices.ContainsFunc(named(r.in, id), func(o *manifest) bool { return helmHas(o, event) })
	}
	for i, was := range m.origin.requires() {
		// With helpers a claim waits for a user that is certain to run, and is there by the first upgrade.
		later := was.kind == "PersistentVolumeClaim" && m.has("rehook/held", "upgrade")
		if now := m.requires()[i]; underHelm(was) && !exists(now) && !later {
			r.Errorf("at %s, %s silently lacks %v", event, m, now)
		}
	}
	for _, binding := range r.in {
		// Of two bindings with one name, Helm has only one at a time.
		if !binding.grantsTo(m.origin.account()) || !helmHas(binding, event) || !underHelm(binding.role()) ||
			len(named(r.in, binding.id())) > 1 {
			continue
		}
		if !r.predicts("rights", m) && !slices.ContainsFunc(r.out, func(o *manifest) bool {
			return o.origin == binding && o.grantsTo(m.account()) && o.existsAt(at) && exists(o.role())
		}) {
			r.Errorf("at %s, %s silently lacks the rights of %s", event, m, binding)
		}
	}
}
