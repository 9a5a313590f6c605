package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// await looks for what never becomes healthy. In the last wave, Argo CD waits only for hooks.
func (a *argoCD) await(w *wave, last bool) {
	for _, o := range w.objects {
		for _, claim := range claimsOf(o) {
			a.bound[claim] = a.bound[claim] || !holdOf(o).skips(a.operation)
		}
	}
	for _, o := range w.objects {
		symptom := waitingForHook
		if !a.readings[o].Hook {
			if symptom = waitingForState; last {
				continue
			}
		}
		switch {
		case o.IsClaim() && a.staysPending(o, a.bound):
			a.report(o, showsAs(symptom, harm(finding.RuleWaves, finding.Stuck,
				"No pod uses it yet. If its storage class binds only for a pod, as most do, it stays pending and the sync waits for ever.",
				"Apply it together with the first pod that uses it, or give it a storage class that binds at once.")))
		case o.IsIngress():
			f := note(finding.RuleWaves, finding.Stuck, "The sync waits until it has an address, which Helm does not.",
				"If your Ingresses get none, give them a health check in `argocd-cm`.")
			f.TemplateChange = "Make the post hooks `Sync` hooks, and give the Ingress a later `argocd.argoproj.io/sync-wave` than all else."
			a.report(o, showsAs(symptom, a.withExact(f, "If your Ingresses get none, use `--exact`, or give them a health check in `argocd-cm`.")))
		case startsPods(o) && !holdOf(o).skips(a.operation):
			a.checkNeeds(o, symptom)
			a.checkWaits(o, symptom)
		}
	}
}

// awaitsLast reports whether the sync waits for the health of its last wave after all:
// the markers follow it, or it is one of several and holds a hook.
func (a *argoCD) awaitsLast(w *wave) bool {
	marksLater := slices.ContainsFunc(a.applied.Objects(), func(o *object) bool { return o.IsHelper() && argocd.Read(o).Phases.Has(release.Post) })
	holdsHook := slices.ContainsFunc(w.objects, func(o *object) bool { return a.readings[o].Hook })
	return marksLater || holdsHook && len(a.waves) > 1 && a.Version.Has(argocd.ReleasesHookFinalizer)
}

func (a *argoCD) checkNeeds(o *object, symptom string) {
	missing := a.missingNeed(o, map[*object]bool{})
	if missing == nil {
		return
	}
	f := a.unmetNeed(finding.RuleNeeds, "It needs an object that is not there yet, so its pod never starts.", "Make what it needs a hook of an earlier wave, or run it later.")
	switch {
	case !o.IsRunnable() && a.readings[missing].Phases.Has(release.Post):
		f = harm(finding.RulePostHooks, finding.Stuck, "It needs a post hook, and PostSync starts only once it is healthy.", "Make what it needs an ordinary object.")
	case a.operation == Install && a.original(o).Hook.Events.Only(release.Upgrade|release.Delete|release.Rollback):
		f.Message = "Argo CD also runs this upgrade hook at the first sync. What it needs is not there yet, so its pod never starts."
		f.TemplateChange = "Give it its own account, rights, Secrets and ConfigMaps as hooks of a lower weight, and let it exit with 0 on an empty cluster."
	}
	a.report(o, showsAs(symptom, f), missing)
}

func (a *argoCD) checkWaits(o *object, symptom string) {
	for _, wait := range a.chart.waits[a.original(o)] {
		if a.operation != Install || a.seen[wait.For] || wait.ByPurpose && a.HelmWaits {
			continue
		}
		subject, related := wait.For, wait.User
		f := harm(finding.RulePostHooks, finding.Stuck, "A workload "+wait.How+", and the Job starts only once that workload is healthy.", "Make it a `Sync` hook in the workload's wave.")
		if !wait.For.IsRunnable() {
			subject, related = related, subject
			f = a.unmetNeed(finding.RuleNeeds, "It "+wait.How+". Argo CD applies them after it.", "Install the CRDs first.")
		} else if a.behindRehook() {
			f.Remedy = "Use `--wait=false`. A Job with an Argo CD phase also needs an `events` override."
		}
		if wait.Guess {
			f.Severity = finding.Warning
		}
		a.report(subject, showsAs(symptom, f), related)
	}
}
