package release

import (
	"slices"
	"strings"
)

// ArgoReading is what Argo CD makes of an object's annotations, Helm's included.
// Unlike Helm, it knows only the exact spelling of each word.
type ArgoReading struct {
	Hook    bool
	Skip    bool
	Phases  Events // of a sync
	Deletes Events
	// DeletesAlone holds the delete events that are an annotation's whole value. Older releases see no others.
	DeletesAlone Events
	Policies     Policies
}

// AsArgoCDReads reads the annotations as they stand now.
func (o *Object) AsArgoCDReads() ArgoReading {
	argo, helm := o.Argo(), SplitList(o.Annotation(helmHook))
	reading := ArgoReading{
		Hook:   argo.Declared || o.HasAnnotation(helmHook) && o.Annotation(helmHook) != "crd-install",
		Skip:   argo.Skip,
		Phases: argo.Phases & Sync, Deletes: argo.Phases & Delete,
		Policies: argo.Policies | helmPolicies.parse(SplitList(o.Annotation(helmDeletePolicy))),
	}
	if reading.Policies == 0 {
		reading.Policies = BeforeCreation
	}
	lists := func(event Events) bool { return slices.Contains(helm, event.String()) }
	for _, phase := range []Events{Pre, Post} {
		if argo.Phases == 0 && !argo.Skip && (lists(phase&Install) || lists(phase&Upgrade)) {
			reading.Phases |= phase
		}
	}
	for event := range Delete.Each() {
		if lists(event) {
			reading.Deletes |= event
		}
		if o.Annotation(helmHook) == event.String() || o.Annotation(argoHook) == PhaseNames(event) {
			reading.DeletesAlone |= event
		}
	}
	return reading
}

// IsInCRDFolder reports whether Helm's source comment puts a CRD in crds/, which Helm installs first and never removes.
func (o *Object) IsInCRDFolder() bool {
	return o.IsCRD() && strings.Contains(o.Place.Template, "/crds/") && !strings.Contains(o.Place.Template, "/templates/")
}
