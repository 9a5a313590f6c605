package rules

import "github.com/rehook/rehook/internal/release"

// FluxData writes down for Flux what it must neither delete nor overwrite.
var FluxData = &Rule{
	ID: "flux-data",
	Action: "Adds `prune: disabled` to what is kept: CRDs, objects with Helm's keep policy, and hooks that hold data and that Helm leaves behind. " +
		"Adds `ssa: IfNotPresent` to install-only Secrets and other install-only data. Other hooks that hold no data get `force: enabled`.",
	Reason: "Flux knows nothing of Helm's policies. It would write each render's random password over the real one, and fail on an immutable field of a hook that Helm replaces.",
	Remedy: "To change such an object, edit it in the cluster, or delete it so that Flux creates it again.",
	Run: func(p *Pass) error {
		for _, o := range p.editable(isKept) {
			setDefault(o, release.FluxPrune, "disabled")
		}
		for _, o := range p.editable(func(o *object) bool { return isSyncHook(o) && !o.IsRunnable() }) {
			switch {
			case isInstallData(o):
				setDefault(o, release.FluxApply, release.FluxIfNotPresent)
				p.note(o, "Created once, as under Helm: later changes to it are not applied.")
			case !o.HoldsData() || o.IsConfig() && !onlyAt(o, release.Install):
				setDefault(o, release.FluxForce, "enabled")
			}
		}
		return nil
	},
}

// isInstallData reports whether o holds data that Helm writes at install and never again.
func isInstallData(o *object) bool {
	return onlyAt(o, release.Install) && (o.IsSecret() || o.HoldsData() && o.IsLeftInPlace() && !o.HasFixedName())
}
