package staged

import (
	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/rules/common"
)

// plainDataRule writes down for kpt and Config Sync what they must neither delete nor overwrite.
var plainDataRule = &pass.Rule{
	ID:       finding.RulePlainData,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleTwoPhases, finding.RuleKeepVolumes},
	Action: "Marks what is kept with `cli-utils.sigs.k8s.io/on-remove: keep` and `client.lifecycle.config.k8s.io/deletion: detach`: " +
		"CRDs, objects with Helm's keep policy, and hooks that hold data and that Helm leaves behind. " +
		"An install-only Secret gets `client.lifecycle.config.k8s.io/mutation: ignore` and a warning, or an error where rehook renders the chart itself and sees a value change.",
	Reason: "kpt and Config Sync know nothing of Helm's policies. kubectl reads none of these marks, and writes each render's random password over the real one.",
	Remedy: "Set the values yourself. Or apply the Secret once, and then `drop` it with an override.",
	Run: func(p *pass.Pass) error {
		kept := p.Editable(common.IsKept)
		for _, o := range kept {
			plain.Keep(o)
		}
		if len(kept) > 0 {
			p.Report(kept[0], finding.Finding{
				Effects: []string{finding.Lost},
				Message: "Marked to be kept, which kpt and Config Sync honour. `kubectl delete -f` and `kubectl apply --prune` do not.",
				Remedy:  "With kubectl, leave out what has cli-utils.sigs.k8s.io/on-remove when you delete.",
			}, kept[1:]...)
		}
		secrets := p.Editable(func(o *object) bool { return o.IsSecret() && common.IsInstallData(o) && o.IsLeftInPlace() })
		known := p.Settings.Changes
		for _, o := range secrets {
			plain.CreateOnce(o)
			if known != nil && (known.Carried || !known.Sampled && len(o.Changing()) == 0) {
				continue
			}
			f := finding.Finding{
				Severity: finding.Warning, Effects: []string{finding.Lost},
				Message: "Helm writes it only at install. If the chart generates its values, applying a new render with kubectl or kpt overwrites the real ones.",
			}
			if len(o.Changing()) > 0 {
				f.Severity = finding.Error
				f.Message = "Its values differ between two renders, so kubectl or kpt would overwrite the real ones."
			}
			p.Report(o, f)
		}
		return nil
	},
}
