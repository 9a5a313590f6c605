package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var (
	lacksHooks = &cause{
		Rule: finding.RuleNoHooks, Grade: finding.Harm, Effects: stuck,
		Message: "It does not work without hooks that are now left out.",
	}
	lacksHookValues = &cause{
		Rule: finding.RuleNoHooks, Grade: finding.Differs, Effects: skipped,
		Message: "It reads from hooks that are now left out, and starts without their values.",
	}
	lacksHookRights = &cause{
		Rule: finding.RuleNoHooks, Grade: finding.Risk, Effects: fewerRights,
		Message: "Its account loses the rights of hooks that are now left out.",
	}
	lacksHookWork = &cause{
		Rule: finding.RuleNoHooks, Grade: finding.Risk, Effects: stuck,
		Message: "It lacks %s. A hook that is now left out names it, and may be what provides it.",
		Remedy:  say("Provide it in another way, or keep the Job and its rights with the override `leaveAlone: true`."),
	}
)

// checkDroppedHooks finds what the other objects lack where the user has asked to leave the hooks out.
func (c *cluster) checkDroppedHooks() {
	if !c.NoHooks || !c.behindRehook() {
		return
	}
	applied := map[*object]bool{}
	for _, original := range c.originals {
		applied[original] = true
	}
	dropped := func(o *object) bool {
		return o != nil && !applied[o] && (o.Helm().Declared || argocd.HookOf(o).Declared)
	}
	namedBy := hints.JobsByWord(c.chart.Select(func(o *object) bool {
		return dropped(o) && o.IsRunnable() && (o.Helm().Events | argocd.HookOf(o).Phases).Has(release.Sync)
	}))
	for _, o := range c.chart.Select(func(o *object) bool { return applied[o] }) {
		c.checkLacks(o, dropped)
		c.checkUnfilled(o, namedBy)
	}
}

// checkLacks names the dropped hooks that an object refers to.
func (c *cluster) checkLacks(o *object, dropped func(*object) bool) {
	lacks := map[*cause][]*object{}
	add := func(why *cause, needed *object) {
		if dropped(needed) && !slices.Contains(lacks[why], needed) {
			lacks[why] = append(lacks[why], needed)
		}
	}
	if o.IsCustom() {
		add(lacksHooks, c.chart.Definition(o))
	}
	for _, job := range o.MentionedJobs() {
		add(lacksHooks, c.chart.Resolve(job, 0))
	}
	c.chart.Walker(0).From(o, func(need release.Need) bool {
		switch hook := need.Object; {
		case hook.IsBinding():
			// A binding that Helm removes after its event never served the workloads.
			if hook.IsLeftInPlace() && hook.Helm().Events.Has(release.Sync) {
				add(lacksHookRights, hook)
			}
		case need.Optional:
			add(lacksHookValues, hook)
		default:
			add(lacksHooks, hook)
		}
		return false
	})
	for _, why := range []*cause{lacksHooks, lacksHookValues, lacksHookRights} {
		if len(lacks[why]) > 0 {
			c.reportAt(finding.Syncs, o, why.Of(), lacks[why]...)
		}
	}
}

// checkUnfilled finds what a hook Job would have written: a Secret or ConfigMap that the chart lacks, or a webhook's
// CA.
func (c *cluster) checkUnfilled(o *object, namedBy map[string]*object) {
	for _, ref := range o.Refs() {
		key := ref.Target
		if job := namedBy[key.Name]; job != nil && ref.IsNeed() && key.IsConfig() && c.chart.Resolve(key, 0) == nil &&
			!c.chart.IsMade(key) {
			c.reportAt(finding.Syncs, o, lacksHookWork.Of("the "+key.Kind+" "+key.Name).GuessedIf(true), job)
		}
	}
	lacksCA := func(webhook *yaml.Node) bool { return yaml.Text(webhook, "clientConfig", "caBundle") == "" }
	if job := namedBy[o.Name]; job != nil && o.IsWebhook() &&
		slices.ContainsFunc(yaml.Items(o.Get("webhooks")), lacksCA) {
		c.reportAt(finding.Syncs, o, lacksHookWork.Of("a caBundle").GuessedIf(true), job)
	}
}
