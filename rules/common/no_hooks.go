package common

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// noHooksRule is Helm's --no-hooks.
var noHooksRule = &pass.Rule{
	ID:         finding.RuleNoHooks,
	Phase:      pass.Classify,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	Action:     "With `--no-hooks`, drops every Helm and Argo CD hook that no override leaves alone, and warns of what ordinary objects then lack.",
	Reason:     "Charts also use hooks to create accounts, rights, Secrets and CRDs that their workloads need.",
	Remedy:     "Keep what is needed with the override `ordinary: true`, or create it outside this release.",
	Required:   true,
	Run: func(p *pass.Pass) error {
		if !p.Settings.NoHooks {
			return nil
		}
		hooks := p.Editable(func(o *object) bool { return hints.IsHookOfAnyEngine(o) && !standsForOrdinary(o) })
		dropped := map[*object]bool{}
		for _, hook := range hooks {
			dropped[hook] = true
		}
		namedBy := wordsOfJobs(hooks)
		for _, o := range p.Select(func(o *object) bool { return !dropped[o] }) {
			reportLacks(p, o, dropped)
			reportUnfilled(p, o, namedBy)
		}
		for _, hook := range hooks {
			p.Report(hook, finding.Finding{Message: "Dropped, as --no-hooks asks.", Remedy: "Nothing.", Effects: []string{finding.Skipped}})
			p.Remove(hook)
		}
		return nil
	},
}

// standsForOrdinary is true of a Helm 2 CRD, and of what the rule ordinary-job-ttl has made of a Job in an earlier run.
func standsForOrdinary(o *object) bool {
	return o.Hook.IsCRDInstall() && o.IsCRD() || !o.Hook.Declared && argocd.HookOf(o).Phases == release.Apply && o.HasTTL()
}

// reportLacks names the hooks that an object refers to.
func reportLacks(p *pass.Pass, o *object, dropped map[*object]bool) {
	var required, optional, bindings []*object
	add := func(list *[]*object, needed *object) {
		if dropped[needed] && !slices.Contains(*list, needed) {
			*list = append(*list, needed)
		}
	}
	if !o.IsCRD() {
		add(&required, p.Resolve(release.Key{Kind: "Namespace", Name: o.Namespace}, 0))
	}
	if o.IsCustom() {
		add(&required, p.Definition(o))
	}
	for _, job := range o.MentionedJobs() {
		add(&required, p.Resolve(job, 0))
	}
	p.Walker(0).From(o, func(need release.Need) bool {
		switch {
		case need.Object.IsBinding():
			// A binding that Helm removes after its event never served the workloads.
			if need.Object.IsLeftInPlace() && need.Object.Events.Has(release.Sync) {
				add(&bindings, need.Object)
			}
		case need.Optional:
			add(&optional, need.Object)
		default:
			add(&required, need.Object)
		}
		return false
	})
	for _, lack := range []struct {
		hooks           []*object
		message, effect string
	}{
		{required, "It does not work without hooks that are now left out.", finding.Stuck},
		{optional, "It reads from hooks that are now left out, and starts without their values.", finding.Skipped},
		{bindings, "Its account loses the rights of hooks that are now left out.", finding.Rights},
	} {
		if len(lack.hooks) > 0 {
			p.Report(o, finding.Finding{Severity: finding.Warning, Message: lack.message, Effects: []string{lack.effect}}, lack.hooks...)
		}
	}
}

// reportUnfilled finds what a hook Job would have written: a Secret or ConfigMap that the chart lacks, or a webhook's CA.
func reportUnfilled(p *pass.Pass, o *object, namedBy map[string]*object) {
	warn := func(job *object, message string) {
		p.Report(o, finding.Finding{
			Severity: finding.Warning, Effects: []string{finding.Stuck}, Message: message,
			Remedy: "Provide it in another way, or keep the Job and its rights with the override `leaveAlone: true`.",
		}, job)
	}
	seen := map[release.Key]bool{}
	for _, ref := range o.Refs() {
		key := ref.Target
		if job := namedBy[key.Name]; job != nil && ref.IsNeed() && key.IsConfig() && !seen[key] && p.Resolve(key, 0) == nil && !p.IsMade(key) {
			seen[key] = true
			warn(job, "It needs the "+key.Kind+" "+key.Name+", which is not in the chart. A hook that is now left out names it, and may be what creates it.")
		}
	}
	if job := namedBy[o.Name]; job != nil && o.IsWebhook() && slices.ContainsFunc(yaml.Items(o.Get("webhooks")), func(webhook *yaml.Node) bool {
		return yaml.Text(webhook, "clientConfig", "caBundle") == ""
	}) {
		warn(job, "It has no caBundle. A hook that is now left out names it, and may be what fills that in.")
	}
}

// wordsOfJobs maps each word of the commands and variables of hooks that run at a sync to one of those hooks.
func wordsOfJobs(hooks []*object) map[string]*object {
	words := map[string]*object{}
	for _, job := range hooks {
		if !job.IsRunnable() || !job.Tracked && !job.Events.Has(release.Sync) {
			continue
		}
		for _, container := range job.Containers() {
			text := release.Script(container)
			for _, variable := range yaml.Items(container, "env") {
				text += " " + yaml.Text(variable, "value")
			}
			for word := range strings.FieldsFuncSeq(text, isNotInNames) {
				words[word] = job
			}
		}
	}
	return words
}

func isNotInNames(c rune) bool {
	return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' && c != '.'
}
