package predict

import (
	"math"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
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
			f := harm(finding.RuleHooksOnly, finding.Skipped, "The release has only hooks, so Argo CD shows it as Synced and never starts an automated sync. It does not run.",
				"Sync by hand, or add an ordinary object that changes with the hooks.")
			a.reportAt(syncs, o, onlyWith(finding.Automated, a.withExact(f, "Use `--exact`, or give a Job the override `run: on-change`.")))
		case o.IsRunnable() && (!helm.Declared || helm.Events.Has(release.Upgrade)) && slices.ContainsFunc(o.Containers(), hasOwnImage):
			f := note(finding.RuleHookChange, "", "A commit that changes only this hook, such as its image, starts no automated sync.", "Sync by hand after such a commit, or use `--exact`.")
			a.reportAt([]Operation{Upgrade}, o, onlyWith(finding.Automated, f))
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
		if o.IsRunnable() && original.Hook.Events.Has(release.Post) && (argocd.HookOf(original).Phases & a.readings[o].Phases).Has(release.Apply) &&
			a.mainWave <= argocd.Wave(o) && argocd.Wave(o) < last {
			a.reportAt(syncs, o, difference(finding.RuleAuthorPhase, finding.Timing, "Its sync-wave comes before some ordinary objects, but Helm runs it after all of them.", a.authorsPhaseRemedy()))
		}
	}
}

func (c *cluster) authorsPhaseRemedy() string {
	if c.behindRehook() {
		return "For Helm's timing, give it an `events` or `ordinary` override."
	}
	return "Make its Argo CD annotations say what Helm's do."
}

// checkCRDDiffs finds the CRDs that no sync brings in sync. argocd-cm may ignore the field, so it is a warning.
func (a *argoCD) checkCRDDiffs() {
	for _, o := range a.objects {
		if a.readings[o].Hook || !a.Version.NeverMatchesLiveCRD(o) {
			continue
		}
		f := difference(finding.RulePreserveUnknownFields, finding.Stuck,
			"The API server does not store `preserveUnknownFields: false`, so it stays out of sync, and self-heal never ends.",
			"Let the Application ignore that field.")
		suffers := true
		if argocd.IgnoresFields(o, argocd.PreserveUnknownFields) {
			f, suffers = a.without(argocd.IgnoreDifferencesAnnotation, f)
		}
		if f.FixedIn == "" {
			f.Settings.IgnoreDifferences = []finding.IgnoredFields{argocd.IgnoredFieldsOf(o, argocd.PreserveUnknownFields)}
		}
		if suffers {
			a.reportAt([]Operation{Install, Upgrade}, o, f)
		}
	}
}
