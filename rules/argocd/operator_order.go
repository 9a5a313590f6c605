package argocd

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// operatorOrderRule splits the wave that an operator shares with its resources. All else keeps its order, and the
// only new wait is for the operator.
var operatorOrderRule = &pass.Rule{
	ID:       finding.RuleOperatorOrder,
	Phase:    pass.Write,
	Requires: []string{finding.RuleWaves},
	After:    []string{finding.RuleExact},
	Run: func(p *pass.Pass) error {
		operated := hints.FindOperated(p.Release)
		if len(operated) == 0 {
			return nil
		}
		wave := argocd.Wave(operated[0].Operator)
		if slices.ContainsFunc(operated, func(o hints.Operated) bool {
			return argocd.Wave(o.Operator) != wave || argocd.Wave(o.Resource) != wave
		}) {
			return nil
		}
		first := hints.WithOperators(p.Release, operated)
		hooksStay := onlyPatchesWebhooks(p, wave)
		comesLater := func(o *object) bool {
			isHook := argocd.Read(o).Hook
			// The digest tells the helpers that a first sync has begun, so it may not come after the operator.
			isDigest := o.IsHelper() && !isHook
			stays := first[o] || hooksStay && isHook
			return isInSyncPhase(o) && !isDigest && (argocd.Wave(o) > wave || argocd.Wave(o) == wave && !stays)
		}
		later := p.Select(comesLater)
		// A hook of two phases has one wave for both.
		isFixed := func(o *object) bool {
			return !o.IsHelper() && (!p.MayEdit(o) || o.KeepsPhase) || first[o] ||
				argocd.Read(o).Phases.Has(release.Pre|release.Post)
		}
		if first == nil || slices.ContainsFunc(later, isFixed) || partsGeneratedValues(p, comesLater) {
			return nil
		}
		for _, o := range later {
			argocd.SetWave(o, argocd.Wave(o)+1)
		}
		noted := map[*object]bool{}
		for _, o := range operated {
			if !noted[o.Operator] {
				noted[o.Operator] = true
				p.Note(o.Operator, "Its resources are applied once it is healthy, and deleted before it.", o.Resource)
			}
		}
		return nil
	},
}

func isInSyncPhase(o *object) bool {
	reading := argocd.Read(o)
	return !reading.Skip && (!reading.Hook || reading.Phases.Has(release.Apply))
}

// onlyPatchesWebhooks reports whether a wave's Jobs and hooks do nothing else. They need none of the resources, and
// the operator may need them. They stay or go together, since a helper shares a wave with the Jobs that it starts.
func onlyPatchesWebhooks(p *pass.Pass, wave int) bool {
	patches := hints.PatchesWebhooks(p.Release)
	active := p.Select(func(o *object) bool {
		return isInSyncPhase(o) && argocd.Wave(o) == wave && !o.IsHelper() &&
			(o.IsRunnable() || argocd.Read(o).Hook && !o.IsPassive())
	})
	return len(active) > 0 && !slices.ContainsFunc(active, func(o *object) bool { return !patches(o) })
}
