package rules

import "github.com/rehook/rehook/internal/release"

// HelmAnnotations removes what the engine would misread.
var HelmAnnotations = &Rule{
	ID:       "helm-annotations",
	Action:   "Removes Helm's hook annotations from every hook.",
	Reason:   "Argo CD mixes them with its own: it unites the delete policies, takes the weight for a missing wave, and runs a leftover `post-delete`.",
	Remedy:   "Nothing.",
	Required: true,
	Run: func(p *Pass) error {
		for _, o := range p.editable(func(o *object) bool { return !o.Tracked }) {
			if wave := o.Wave(); o.Pinned && o.Events.Has(release.Sync) && wave != 0 {
				o.SetWave(wave)
			}
			o.RemoveHelmHook()
		}
		return nil
	},
}
