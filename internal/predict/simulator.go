package predict

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// Simulator plays one engine.
type Simulator interface {
	// Title is what reports call the engine.
	Title(version argocd.Version) string
	HasHooks() bool
	play(c *cluster) error
	// keeps reports whether the object is marked so that the engine does not prune it, and does not delete it with the
	// release.
	keeps(o *object) (whenDropped, atDeletion bool)
}

// The simulators.
var (
	ArgoCD Simulator = argoCDSimulator{}
	Helm   Simulator = helmSimulator{}
	Flux   Simulator = hooklessSimulator{title: "Flux", flux: true}
	Plain  Simulator = hooklessSimulator{title: "plain apply"}
)

// Setup is all that the judge is told beside the manifests.
type Setup struct {
	Simulator Simulator
	Version   argocd.Version
	// Steps are those to report on.
	Steps finding.Steps
	// CanBeExact lets a difference name the helpers as its cure.
	CanBeExact bool
	// HelmWaits is the user's word on whether the chart installs with Helm's --wait, if any was given.
	HelmWaits *bool
	// NoHooks is set if the user has asked to leave every hook out.
	NoHooks bool
	// Disabled lists the rules that the user has turned off.
	Disabled []string
	// NamespaceGiven is false if the release's namespace is inferred.
	NamespaceGiven bool
	Facts
}

// Facts is what a caller knows beyond the manifests and the options.
type Facts struct {
	// Changes is nil unless renders of the chart were compared.
	Changes *release.Changes
	// Application is nil if nothing is known of it.
	Application *Application
	// KubeVersion is the cluster's, or empty.
	KubeVersion string
	// WaitsForPod tells, for each storage class that is known, whether it binds a claim only once a pod uses it.
	// The default class has the empty name.
	WaitsForPod map[string]bool
}

// Predict plays the engine with the chart's own objects, or with what rehook has made of them.
func (c *Chart) Predict(setup Setup, applied *release.Release) (Prediction, error) {
	played := newCluster(c, applied, setup)
	if err := setup.Simulator.play(played); err != nil {
		return Prediction{}, err
	}
	played.checkDroppedHooks()
	played.compare()
	played.checkDropped()
	played.checkPruning()
	played.checkFilled()
	played.checkFields()
	played.checkWriters()
	played.checkValues()
	played.checkTemplates()
	played.checkRenames()
	played.checkHazards()
	played.checkApplication()
	firstStep := func(d difference) int { return bits.TrailingZeros8(uint8(d.Steps)) }
	slices.SortStableFunc(played.differences, func(a, b difference) int {
		return cmp.Compare(firstStep(a), firstStep(b))
	})
	return Prediction{Life: played.life, Differences: played.differences}, nil
}

// PredictByHand judges one event's objects, which a person applies, so that no engine is played.
func (c *Chart) PredictByHand(applied *release.Release) []finding.Difference {
	played := newCluster(c, applied, Setup{Steps: finding.Syncs | finding.Delete})
	played.checkIdentities()
	return played.differences
}

// engineName is how a message names the engine, at the start of a sentence too.
func (c *cluster) engineName() string {
	if c.Simulator == Plain {
		return "kubectl"
	}
	return c.Simulator.Title(argocd.Version{})
}
