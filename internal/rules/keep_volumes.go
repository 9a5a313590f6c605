package rules

// KeepVolumes protects the ordinary objects whose deletion loses data.
var KeepVolumes = &Rule{
	ID:     "keep-volumes",
	Action: "Marks ordinary claims, volumes and namespaces to be kept. Notes the CRDs from `templates/`, which are kept too.",
	Reason: "Helm deletes them only at an upgrade or uninstall that someone runs. An engine that prunes does it after any wrong commit.",
	Remedy: "Delete them by hand when you no longer want them, or use `--disable keep-volumes`.",
	Run: func(p *Pass) error {
		for _, o := range p.editable(func(o *object) bool { return o.IsContainer() && o.IsOrdinary() && !o.Keep && !isStaged(o) }) {
			o.Keep = true
			p.note(o, "It holds data, so it is never pruned. Helm would delete it with the release.", Left)
		}
		if crds := p.editable(func(o *object) bool { return helmDeletesCRD(o) && !isStaged(o) }); len(crds) > 0 {
			p.report(Finding{
				Object: crds[0], Related: crds[1:], Effects: []Effect{Left},
				Message: "It is never pruned, since its custom resources would go with it. Helm would delete a CRD from templates/.",
				Remedy:  "Delete it by hand when you no longer want it.",
			})
		}
		return nil
	},
}

// isKept reports whether o must outlive its removal from the release.
func isKept(o *object) bool {
	return !isStaged(o) && (o.Keep || o.HasKeepPolicy() && o.IsLeftInPlace())
}
