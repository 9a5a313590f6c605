package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var droppedNeed = &cause{
	Rule: finding.RuleMissingNeed, Grade: finding.Harm, Effects: []string{finding.Stuck, finding.Rights},
	Message: "It needs an object that is not applied.",
}

// missingNeed returns an object of the release without which the user's pods cannot start, and that is not there.
func (c *cluster) missingNeed(user *object, entered map[*object]bool) *object {
	entered[user] = true
	for _, ref := range user.Refs() {
		if ref.Relation != release.Requires || ref.Target.HasFixedName() {
			continue
		}
		live := c.live[ref.Target]
		if maker := c.makers[ref.Target]; live == nil && maker != nil {
			if live = c.live[maker.Key]; live == nil {
				return maker
			}
		}
		var missing *object
		switch {
		case live == nil:
			missing = c.expected(ref.Target)
		case !live.IsAccount() && !entered[live.object]:
			missing = c.missingNeed(live.object, entered)
		}
		if missing != nil {
			return missing
		}
	}
	return nil
}

// expected returns the object that the release brings under a name. A hook of
// another time does not count: charts use those to remove what a Job has made.
func (c *cluster) expected(key release.Key) *object {
	for _, o := range slices.Concat(c.chart.Named(key), c.applied.Named(key)) {
		events := o.Helm().Events | argocd.HookOf(o).Phases
		if !o.Helm().Declared && events == 0 || events.Has(release.Sync) ||
			c.operation == Delete && events.Has(release.Delete) {
			return o
		}
	}
	return nil
}

// checkDropped finds the references to what the chart has and the output lacks, where the play has not come upon them.
func (c *cluster) checkDropped() {
	for _, o := range c.applied.Select(func(o *object) bool {
		return c.behindRehook() && c.seen[c.original(o)] && !c.lacking[c.original(o)]
	}) {
		for _, ref := range o.Refs() {
			if ref.Relation != release.Requires || ref.Target.HasFixedName() || len(c.applied.Named(ref.Target)) > 0 {
				continue
			}
			if gone := c.chart.Named(ref.Target); len(gone) > 0 {
				// A Job may make what only a hook of another time names.
				c.reportAt(finding.Syncs, o, c.unmetNeed(droppedNeed).GuessedIf(c.expected(ref.Target) == nil), gone[0])
				break
			}
		}
	}
}

// waitsForPod reports whether a claim stays pending until a pod uses it. Of a class that is not known, that is assumed.
func (c *cluster) waitsForPod(claim *object) (waits, isKnown bool) {
	name := claim.Get("spec", "storageClassName")
	if yaml.Text(claim.Get("spec", "volumeName")) != "" || yaml.IsScalar(name) && name.Value == "" {
		return false, true
	}
	if class := c.applied.Resolve(release.Key{Group: "storage.k8s.io", Kind: "StorageClass", Name: yaml.Text(name)},
		release.Sync); class != nil {
		return yaml.Text(class.Get("volumeBindingMode")) == "WaitForFirstConsumer", true
	}
	waits, isKnown = c.WaitsForPod[yaml.Text(name)]
	return waits || !isKnown, isKnown
}

// claimsOf returns the claims that an object's pods mount.
func claimsOf(o *object) []release.Key {
	var claims []release.Key
	for _, ref := range o.Refs() {
		if ref.Target.IsClaim() && startsPods(o) {
			claims = append(claims, ref.Target)
		}
	}
	return claims
}
