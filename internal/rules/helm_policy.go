package rules

import "github.com/rehook/rehook/internal/release"

// HelmPolicy writes the plan back as Helm's annotations.
var HelmPolicy = &Rule{
	ID:       "before-hook-creation",
	Action:   "Adds `before-hook-creation` to a hook's Helm delete policy, unless the hook holds data that Helm keeps.",
	Reason:   "Without it, a hook that a failed run left behind makes the next one fail, under Helm and Argo CD alike.",
	Remedy:   "Nothing.",
	Required: true,
	Run: func(p *Pass) error {
		for _, o := range p.editable(func(o *object) bool { return o.IsHook() && o.Events != 0 }) {
			if !o.HoldsData() || !o.IsLeftInPlace() {
				o.Policies |= release.BeforeCreation
			}
			o.WriteHelmHook()
		}
		return nil
	},
}
