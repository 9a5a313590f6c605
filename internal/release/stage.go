package release

import (
	"regexp"
	"strings"
)

// Annotations that Flux's kustomize-controller reads.
const (
	FluxForce = "kustomize.toolkit.fluxcd.io/force"
	FluxPrune = "kustomize.toolkit.fluxcd.io/prune"
	FluxApply = "kustomize.toolkit.fluxcd.io/ssa"
)

// FluxIfNotPresent is the value of FluxApply for an object that is created once.
const FluxIfNotPresent = "IfNotPresent"

// Phase is the part of an install or upgrade that a stage belongs to.
type Phase int

// The phases, in their order.
const (
	PrePhase Phase = iota
	ReleasePhase
	PostPhase
)

func (p Phase) String() string { return [...]string{"pre", "release", "post"}[p] }

// Stage is a group of objects that an engine with no hooks applies together.
type Stage struct {
	Phase Phase
	// Name is the phase, followed by the Job that the stage ends in, if any.
	Name string
	// NoWait marks a post stage that must not wait for healthy workloads.
	NoWait bool
}

const (
	noWaitMark     = ",no-wait"
	maxStageLength = 60
)

var stagePattern = regexp.MustCompile(`^(release|(pre|post)(-[-a-z0-9]*[a-z0-9])?)$`)

// NewStage names a stage after the Job that it ends in. The suffix tells namesakes apart.
func NewStage(phase Phase, job, suffix string) Stage {
	return Stage{Phase: phase, Name: Shorten(asName(phase.String()+"-"+job), suffix, maxStageLength)}
}

// Stage reads the object's stage. An object with no annotation is in the release.
func (o *Object) Stage() (Stage, error) {
	if !o.HasAnnotation(AnnotationStage) {
		return NewStage(ReleasePhase, "", ""), nil
	}
	var s Stage
	s.Name, s.NoWait = strings.CutSuffix(o.Annotation(AnnotationStage), noWaitMark)
	switch {
	case len(s.Name) > maxStageLength || !stagePattern.MatchString(s.Name):
		return s, o.Place.Errorf("%s: annotation %s: %q is no stage; rehook writes it, so remove it", o, AnnotationStage, s.Name)
	case s.Name == ReleasePhase.String():
		s.Phase = ReleasePhase
	case strings.HasPrefix(s.Name, PostPhase.String()):
		s.Phase = PostPhase
	}
	return s, nil
}

// SetStage writes the object's stage.
func (o *Object) SetStage(s Stage) {
	if s.NoWait {
		s.Name += noWaitMark
	}
	o.SetAnnotation(AnnotationStage, s.Name)
}

// IsCreatedOnce reports whether Flux leaves the object as it is once it exists.
func (o *Object) IsCreatedOnce() bool {
	return strings.EqualFold(o.Annotation(FluxApply), FluxIfNotPresent)
}

// LacksNamespace reports whether the object needs a namespace and names none.
func (r *Release) LacksNamespace(o *Object) bool {
	return o.Origin.Namespace == "" && !r.IsClusterScoped(o)
}
