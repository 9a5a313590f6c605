package helm

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// webhookRule only warns. One hook cannot both stay after an install and go at uninstall,
// and as an ordinary object the webhook could refuse its own server's pods.
var webhookRule = &pass.Rule{
	ID:     finding.RuleHelmWebhook,
	Phase:  pass.Inspect,
	After:  []string{finding.RuleHelmTwins, finding.RuleBeforeHookCreation},
	Action: "Warns of a webhook configuration that is a hook and outlives the release.",
	Reason: "Helm never removes such a hook. With its server gone, a webhook that fails closed refuses every request that it matches.",
	Remedy: "Delete it before you uninstall. If it matches none of the release's own objects, the override `ordinary: true` has Helm manage it; " +
		"a release that is installed already needs Helm's take-ownership setting for that.",
	Run: func(p *pass.Pass) error {
		for _, o := range p.Select(func(o *object) bool { return o.IsWebhook() && o.RunsAt(release.Sync) && o.IsLeftInPlace() }) {
			if slices.ContainsFunc(p.Named(o.Key), func(twin *object) bool {
				return twin.Tracked || twin.RunsAt(release.Delete) && !twin.IsLeftInPlace()
			}) {
				continue
			}
			f := finding.Finding{Message: "Helm leaves it behind at uninstall.", Effects: []string{finding.Left}}
			if slices.ContainsFunc(yaml.Items(o.Get("webhooks")), func(webhook *yaml.Node) bool { return yaml.Text(webhook, "failurePolicy") != "Ignore" }) {
				f.Severity = finding.Warning
				f.Message += " With its server gone, it then refuses every request that it matches."
			}
			p.Report(o, f)
		}
		return nil
	},
}
