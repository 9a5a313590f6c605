package rules

import "github.com/rehook/rehook/internal/release"

// KeepData writes down for Argo CD what must not be deleted.
var KeepData = &Rule{
	ID: "keep-data",
	Action: "Adds `Delete=false` to a hook that holds data and that Helm leaves behind, and `Prune=false` too once it is tracked. " +
		"Secrets, ConfigMaps, volumes, namespaces, CRDs and custom resources count as data. Notes the CRDs from `templates/`, which only Helm would delete.",
	Reason: "Hooks are no part of a Helm release, so neither an upgrade nor an uninstall removes them. Argo CD prunes them, and deletes them with the application.",
	Remedy: "Delete such objects by hand when you no longer want them.",
	Run: func(p *Pass) error {
		for _, o := range p.editable(func(o *object) bool { return !o.Inert && (o.Helm.Declared || o.Events != 0) }) {
			if o.Keep {
				o.AddSyncOption("Delete=false")
			}
			if o.Tracked && o.HoldsData() && o.IsLeftInPlace() && !o.Events.Only(release.Delete) {
				o.AddSyncOption("Prune=false")
			}
		}
		if crds := p.Select(helmDeletesCRD); len(crds) > 0 {
			p.report(Finding{
				Object: crds[0], Related: crds[1:], Effects: []Effect{Left},
				Message: "Stays after deletion, with all its custom resources. Helm would delete a CRD from templates/; Argo CD never does.",
			})
		}
		return nil
	},
}

func helmDeletesCRD(o *object) bool {
	return o.IsCRD() && o.IsOrdinary() && !o.Helm.Declared && !o.HasKeepPolicy() && isFromTemplates(o)
}
