package predict

import (
	"math"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var (
	hooksOnly = &cause{
		Rule: finding.RuleHooksOnly, Grade: finding.Harm, Effects: skipped, OnlyWith: finding.Automated,
		Message: "The release has only hooks, so Argo CD shows it as Synced and never starts an automated sync.",
	}
	unnoticedChange = &cause{
		Rule: finding.RuleHookChange, Grade: finding.Noted, OnlyWith: finding.Automated,
		Message: "A commit that changes only this hook, such as its image, starts no automated sync.",
	}
	authorsWave = &cause{
		Rule: finding.RuleAuthorPhase, Grade: finding.Differs, Effects: timing,
		Message: "Its sync-wave comes before some ordinary objects, but Helm runs it after all of them.",
	}
	earlyPruning = &cause{
		Rule: finding.RuleNeeds, Grade: finding.Risk, Title: "An object may be pruned before the pre hooks have run",
		Message: "It runs in a Sync wave, and Argo CD may prune what a new version drops in an earlier wave. " +
			"Helm deletes such objects after the hook.",
		Remedy: say("Add `PruneLast=true` to the Application's sync options."),
	}
)

// checkAutomation looks for hooks that no sync is started for. Argo CD compares only tracked objects with git.
func (a *argoCD) checkAutomation() {
	tracked := a.applied.Select(func(o *object) bool { return !argocd.Read(o).Hook })
	// The digest that --exact adds changes with every hook.
	if slices.ContainsFunc(tracked, func(o *object) bool { return o.IsHelper() && o.IsConfig() }) {
		return
	}
	images := map[string]bool{}
	for _, o := range tracked {
		for _, container := range o.Containers() {
			images[yaml.Text(container, "image")] = true
		}
	}
	hasOwnImage := func(container *yaml.Node) bool { return !images[yaml.Text(container, "image")] }
	for _, o := range a.objects {
		reading, helm := a.readings[o], a.original(o).Hook
		switch {
		case !reading.Hook || !reading.Phases.Has(release.Pre|release.Apply|release.Post) || o.IsRBAC():
		case len(tracked) == 0:
			a.reportAt(finding.Syncs, o, a.orExact(hooksOnly.Of()))
		case o.IsRunnable() && (!helm.Declared || helm.Events.Has(release.Upgrade)) &&
			slices.ContainsFunc(o.Containers(), hasOwnImage):
			a.reportAt(finding.Upgrade, o, a.orExact(unnoticedChange.Of()))
		}
	}
}

// checkAuthorsWaves finds the post hooks that an author has put among the ordinary objects.
func (a *argoCD) checkAuthorsWaves() {
	last := math.MinInt
	for _, o := range a.objects {
		if !a.readings[o].Hook && !a.original(o).Hook.Declared {
			last = max(last, argocd.Wave(o))
		}
	}
	for _, o := range a.objects {
		original := a.original(o)
		if o.IsRunnable() && original.Hook.Events.Has(release.Post) &&
			(argocd.HookOf(original).Phases & a.readings[o].Phases).Has(release.Apply) &&
			a.mainWave <= argocd.Wave(o) && argocd.Wave(o) < last {
			a.reportAt(finding.Syncs, o, authorsWave.Of())
		}
	}
}

// checkEarlyPruning finds the first pre hook that rehook has moved out of PreSync.
func (a *argoCD) checkEarlyPruning() {
	for _, w := range a.waves {
		for _, o := range w.objects {
			original := a.original(o)
			isMoved := syncPhases[w.phase] == release.Apply && a.sideOf(w) == Before && !a.hasAuthorsPhase(original)
			if isMoved && o.IsRunnable() && original.Hook.Events.Has(release.Pre) {
				d := earlyPruning.Of().GuessedIf(true).With(finding.Settings{SyncOptions: []string{argocd.PruneLast}})
				a.reportAt(finding.Syncs, o, d)
				return
			}
		}
	}
}
