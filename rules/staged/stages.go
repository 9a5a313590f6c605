package staged

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// stagesRule puts the objects into Helm's order. It runs after all rules that add or rename objects.
var stagesRule = &pass.Rule{
	ID:       finding.RuleStages,
	Phase:    pass.Schedule,
	Requires: []string{finding.RuleTwoPhases},
	After:    []string{finding.RuleFluxJobs, finding.RuleFluxData, finding.RulePlainJobs, finding.RulePlainData},
	Required: true,
	Run: func(p *pass.Pass) error {
		s := &stager{Pass: p, at: map[*object]*stage{}, byName: map[string]*stage{}}
		if err := s.keepStages(); err != nil {
			return err
		}
		lastEarly, backends := earlyPostHooks(p)
		s.stageHooks(lastEarly)
		slices.SortStableFunc(s.stages, func(a, b *stage) int { return cmp.Compare(a.Phase, b.Phase) })
		for i, st := range s.stages {
			st.rank = i
		}
		s.pullDefinitions()
		s.pullNeeds()
		s.write()
		for _, o := range backends {
			if at := s.at[o].Stage; at.Phase == engine.ReleasePhase && p.MayEdit(o) {
				at.Awaited = true
				engine.SetStage(o, at)
			}
		}
		return nil
	},
}

type stage struct {
	engine.Stage
	rank    int
	members []*object // may hold objects that have since been pulled into an earlier stage
	pulled  []*object
}

type stager struct {
	*pass.Pass
	stages []*stage
	byName map[string]*stage
	at     map[*object]*stage
	hooks  []*object // those to place, in Helm's order
}

func (s *stager) add(o *object, to engine.Stage) {
	if s.byName[to.Name] == nil {
		to.Awaited = false
		s.byName[to.Name] = &stage{Stage: to}
		s.stages = append(s.stages, s.byName[to.Name])
	}
	st := s.byName[to.Name]
	s.at[o], st.members = st, append(st.members, o)
}

// keepStages places the ordinary objects, and those that an earlier run has placed.
func (s *stager) keepStages() error {
	var ordinary, placed []*object
	for _, o := range s.Objects() {
		switch wasHook := common.IsSyncHook(o) || o.Hook.Declared; {
		case wasHook && s.MayEdit(o):
			s.hooks = append(s.hooks, o)
		case o.HasAnnotation(release.AnnotationStage) && !engine.IsAwaited(o):
			placed = append(placed, o)
		default:
			ordinary = append(ordinary, o)
			if wasHook && !o.IsPassive() {
				s.Note(o, "Left alone, so it is applied with the ordinary objects.")
			}
		}
	}
	release.InHelmOrder(s.hooks)
	slices.SortStableFunc(ordinary, inInstallOrder)
	for _, o := range slices.Concat(ordinary, placed) {
		st, err := engine.StageOf(o)
		if err != nil {
			return err
		}
		s.add(o, st)
	}
	return nil
}

func inInstallOrder(a, b *object) int {
	switch first := comesBeforeHooks(a); {
	case first == comesBeforeHooks(b):
		return release.CompareKinds(a.Kind, b.Kind)
	case first:
		return -1
	}
	return 1
}

// comesBeforeHooks finds the CRDs from crds/. Where no source comment tells, any CRD may be one.
func comesBeforeHooks(o *object) bool {
	return o.IsCRD() && !common.IsSyncHook(o) && (o.Hook.Declared || !o.IsFromTemplates())
}

func (s *stager) stageHooks(lastEarly *object) {
	noWait := lastEarly != nil
	var waiting [engine.PostPhase + 1][]*object
	serials := map[string]int{}
	closeStage := func(phase engine.Phase, job string) {
		st := engine.NewStage(phase, job, "")
		for first := st.Name; phase != engine.ReleasePhase && s.byName[st.Name] != nil; {
			serials[first]++
			st = engine.NewStage(phase, job, "-"+strconv.Itoa(serials[first]+1))
		}
		st.NoWait = noWait && phase == engine.PostPhase
		for _, o := range waiting[phase] {
			s.add(o, st)
		}
		waiting[phase] = nil
	}
	for _, o := range s.hooks {
		phase := common.PhaseOf(o)
		if o == withRelease.Get(s.Pass) {
			phase = engine.ReleasePhase
		}
		waiting[phase] = append(waiting[phase], o)
		if o.IsRunnable() && phase != engine.ReleasePhase {
			closeStage(phase, o.SteadyName())
			noWait = noWait && (o != lastEarly || phase != engine.PostPhase)
		}
	}
	for phase := range waiting {
		closeStage(engine.Phase(phase), "")
	}
}

func (s *stager) write() {
	var output []*object
	for _, st := range s.stages {
		slices.SortStableFunc(st.pulled, inInstallOrder)
		// The release's own objects go before the hooks that joined them.
		groups := [][]*object{st.pulled, st.members}
		if st.Phase == engine.ReleasePhase {
			slices.Reverse(groups)
		}
		for _, o := range slices.Concat(groups...) {
			if s.at[o] != st {
				continue
			}
			output = append(output, o)
			if s.MayEdit(o) && (common.IsSyncHook(o) || o.Hook.Declared || st.Phase != engine.ReleasePhase) {
				engine.SetStage(o, st.Stage)
			}
		}
	}
	for _, o := range s.hooks {
		o.RemoveHelmHook()
		argocd.RemoveHook(o)
	}
	// Unless the order changes, the stream keeps what stands between its objects.
	if !slices.Equal(output, s.Objects()) ||
		slices.ContainsFunc(output, func(o *object) bool { return o.CopyOf != nil }) {
		s.Output = output
	}
}
