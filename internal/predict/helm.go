package predict

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

type helmSimulator struct{}

func (helmSimulator) Title(argocd.Version) string { return "Helm" }

func (helmSimulator) HasHooks() bool { return true }

func (helmSimulator) play(c *cluster) error {
	playHelm(c, true)
	return nil
}

func (helmSimulator) keeps(o *object) (whenDropped, atDeletion bool) {
	return !isHelmTemplate(o) || o.HasKeepPolicy(), !isHelmTemplate(o) || o.HasResourcePolicy()
}

// isHelmTemplate reports whether the object is part of Helm's release, which upgrades and deletes it.
func isHelmTemplate(o *object) bool { return !o.Hook.Declared && !o.IsInCRDFolder() }

// helm is Helm without --wait.
type helm struct {
	*cluster
	// isEngine is set where Helm itself is judged. As the yardstick of another engine, it always succeeds.
	isEngine bool
}

func playHelm(c *cluster, isEngine bool) {
	h, templates := helm{c, isEngine}, c.applied.Select(isHelmTemplate)
	c.play(Install, func() {
		h.applyAll(Before, "crds/", c.applied.Select(func(o *object) bool {
			return o.IsInCRDFolder() && !o.Hook.Declared || o.IsCRD() && o.Hook.IsCRDInstall()
		}))
		h.runHooks(Before, release.PreInstall)
		h.applyAll(With, "apply", templates)
		h.runHooks(After, release.PostInstall)
	})
	c.play(Upgrade, func() {
		h.runHooks(Before, release.PreUpgrade)
		h.applyAll(With, "apply", templates)
		h.runHooks(After, release.PostUpgrade)
	})
	c.play(Delete, func() {
		h.runHooks(Before, release.PreDelete)
		removed := slices.DeleteFunc(templates, (*object).HasResourcePolicy)
		for _, o := range removed {
			c.remove(o)
		}
		c.record(With, "delete", nil, len(removed))
		h.runHooks(After, release.PostDelete)
	})
}

func (h helm) applyAll(side Side, title string, objects []*object) {
	var started []*object
	for _, o := range objects {
		if h.apply(o) && o.IsRunnable() {
			started = append(started, o)
		}
	}
	h.record(side, title, started, len(objects)-len(started))
}

func (h helm) runHooks(side Side, event release.Events) {
	hooks, others := h.applied.Timeline(event), 0
	for _, o := range hooks {
		if h.isEngine {
			h.checkHook(o)
		}
		// With no policy that removes it first, Helm 4 updates it in place and Helm 3 fails. Neither deletes it.
		if o.IsCRD() || !o.IsRunnable() && o.Name != "" && !o.Hook.Policies.Has(release.BeforeCreation) {
			h.apply(o)
		} else {
			h.create(o)
		}
		if others++; o.IsRunnable() {
			h.record(side, event.String(), []*object{o}, others-1)
			others = 0
		}
	}
	h.record(side, event.String(), nil, others)
	for _, o := range hooks {
		if o.Hook.Policies.Has(release.Succeeded) && !o.IsCRD() {
			h.remove(o)
		}
	}
}

// checkHook looks at a hook that Helm is about to create.
func (h helm) checkHook(o *object) {
	if h.exists(o) && o.Name != "" && !o.IsCRD() && !o.Hook.Policies.Has(release.BeforeCreation) {
		f := harm(finding.RuleBeforeHookCreation, finding.Stuck, "It is still there from its last run, and no policy removes it first, so Helm fails.", "Add `before-hook-creation` to its delete policy.")
		if !o.IsRunnable() {
			f = difference(f.Rule, finding.Stuck, "It is still there, and no policy removes it first. Helm 3 fails on it; Helm 4 updates it.", "Use Helm 4, or make it an ordinary object.")
		}
		h.report(o, showsAs(alreadyExists, f))
	}
	if fields := slices.DeleteFunc(hints.PastedFields(o), func(field string) bool { return field == "uid" }); len(fields) > 0 {
		h.report(o, pastedFields(fields, ""))
	}
	if !o.IsRunnable() || !o.StartsPods() {
		return
	}
	if missing := h.missingNeed(o, map[*object]bool{}); missing != nil {
		rule := finding.RuleMissingNeed
		if h.operation == Delete && missing.IsRBAC() {
			rule = finding.RulePostDeleteRBAC
		}
		h.report(o, harm(rule, finding.Stuck, "What it needs is not there when it runs, so its pod never starts and Helm times out.",
			"Make what it needs a hook of the same event, with a lower weight."), missing)
	}
}

func pastedFields(fields []string, condition string) finding.Finding {
	return harm(finding.RuleServerFields, finding.Stuck,
		"It has fields that only the API server may set ("+strings.Join(fields, ", ")+"), so it cannot be created"+condition+".", "Remove these fields from the template.")
}
