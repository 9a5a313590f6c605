package predict

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var (
	leftoverJob = &cause{
		Rule: finding.RuleBeforeHookCreation, Grade: finding.Harm, Effects: stuck, Symptom: alreadyExists,
		Message: "It is still there from its last run, and no policy removes it first, so Helm fails.",
	}
	leftoverObject = &cause{
		Rule: finding.RuleBeforeHookCreation, Grade: finding.Differs, Effects: stuck, Symptom: alreadyExists,
		Message: "It is still there, and no policy removes it first. Helm 3 fails on it, and Helm 4 updates it.",
		Remedy:  say("Use Helm 4, or make it an ordinary object."),
	}
	missingForHelm = &cause{
		Rule: finding.RuleMissingNeed, Grade: finding.Harm, Effects: stuck,
		Message: "What it needs is not there when it runs, so its pod never starts and Helm times out.",
		Remedy:  say("Make what it needs a hook of the same event, with a lower weight."),
	}
	leftWebhook = &cause{
		Rule: finding.RuleHelmWebhook, Grade: finding.Noted, Effects: left, Title: "A webhook outlives its server",
		Message: "Helm leaves it behind at uninstall.%s",
	}
)

type helmSimulator struct{}

func (helmSimulator) Title(argocd.Version) string { return "Helm" }

func (helmSimulator) HasHooks() bool { return true }

func (helmSimulator) play(c *cluster) error {
	playHelm(c, true)
	c.checkLeftWebhooks()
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
		why := leftoverObject
		if o.IsRunnable() {
			why = leftoverJob
		}
		h.report(o, why.Of())
	}
	if fields := slices.DeleteFunc(hints.PastedFields(o), func(field string) bool {
		return field == "uid"
	}); len(fields) > 0 {
		h.report(o, pastedFields.Of(strings.Join(fields, ", ")))
	}
	if !o.IsRunnable() || !o.StartsPods() {
		return
	}
	if missing := h.missingNeed(o, map[*object]bool{}); missing != nil {
		d := missingForHelm.Of()
		if h.operation == Delete && missing.IsRBAC() {
			d.Rule = finding.RulePostDeleteRBAC
		}
		h.report(o, d, missing)
	}
}

// checkLeftWebhooks finds the webhook configurations that are hooks, and so outlive their server.
func (c *cluster) checkLeftWebhooks() {
	for _, o := range c.applied.Select(func(o *object) bool {
		return o.IsWebhook() && o.Hook.Events.Has(release.Sync)
	}) {
		switch live := c.life[Delete].live[o.Key]; {
		case live == nil || live.object != o:
		case slices.ContainsFunc(yaml.Items(o.Get("webhooks")), release.FailsClosed):
			const refuses = " With its server gone, it then refuses every request that it matches."
			c.reportAt(finding.Delete, o, leftWebhook.Of(refuses).As(finding.Differs))
		default:
			c.reportAt(finding.Delete, o, leftWebhook.Of(""))
		}
	}
}
