package release

import "strings"

// OneSide returns Install or Upgrade if Helm runs the hook, among the given events, only at that side.
func (o *Object) OneSide(among Events) Events {
	for _, side := range []Events{Install, Upgrade} {
		if (o.Hook.Events & among).Only(side) {
			return side
		}
	}
	return 0
}

// Sides returns the sides to which Helm limits the hook's pre and post runs.
func (o *Object) Sides() Events {
	if o.KeepsPhase && !o.RunsTwice() {
		return o.OneSide(BothSides)
	}
	return o.OneSide(Pre&o.Events) | o.OneSide(Post&o.Events)
}

// RunsTwice reports whether the hook runs both before and after the apply.
func (o *Object) RunsTwice() bool { return o.Events.Has(Pre) && o.Events.Has(Post) }

// IsInstallOnly reports whether Helm creates the hook at install and never at an upgrade.
func (o *Object) IsInstallOnly() bool { return (o.Hook.Events & Sync).Only(Install) }

// IsInCRDFolder reports whether Helm's source comment puts a CRD in crds/, which Helm installs first and never removes.
func (o *Object) IsInCRDFolder() bool {
	return o.IsCRD() && strings.Contains(o.Place.Template, "/crds/") &&
		!strings.Contains(o.Place.Template, "/templates/")
}

// IsFromTemplates reports whether Helm's source comment puts the object in templates/.
func (o *Object) IsFromTemplates() bool { return strings.Contains("/"+o.Place.Template, "/templates/") }

// IsKeptByPolicy reports whether its resource policy makes an ordinary object outlive the release.
// Under a policy other than keep only data does: a workload or a right that stays would do harm.
func (o *Object) IsKeptByPolicy() bool {
	return o.HasKeepPolicy() || o.HasResourcePolicy() && o.HoldsData()
}

// IsNeverPruned reports whether Helm keeps an ordinary object that an upgrade drops.
// Where no source comment tells, any CRD may be from crds/.
func (o *Object) IsNeverPruned() bool { return o.HasKeepPolicy() || o.IsCRD() && !o.IsFromTemplates() }

// IsGeneratedData reports whether each upgrade adds one more of this hook, as of a snapshot, and Helm keeps them all.
func (o *Object) IsGeneratedData() bool {
	return o.origin.Name == "" && o.Events.Has(Upgrade|Apply) && o.HoldsData() && o.IsLeftInPlace()
}

// IsTemplatedCRD reports whether it is a CRD that Helm deletes with the release.
func (o *Object) IsTemplatedCRD() bool {
	return o.IsCRD() && o.IsOrdinary() && !o.Hook.Declared && !o.HasResourcePolicy() && o.IsFromTemplates()
}
