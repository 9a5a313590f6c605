package engine

import (
	"strings"

	"github.com/rehook/rehook/internal/release"
)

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
	// Awaited marks a workload of the release stage that even those wait for, such as their database.
	Awaited bool
}

const (
	noWaitMark     = ",no-wait"
	awaitedMark    = ",awaited"
	maxStageLength = 60
)

var stagePattern = release.Pattern(`^(release|(pre|post)(-[-a-z0-9]*[a-z0-9])?)$`)

// NewStage names a stage after the Job that it ends in. The suffix tells namesakes apart.
func NewStage(phase Phase, job, suffix string) Stage {
	return Stage{Phase: phase, Name: release.Shorten(release.AsName(phase.String()+"-"+job), suffix, maxStageLength)}
}

// StageOf reads the object's stage. An object with no annotation is in the release.
func StageOf(o *release.Object) (Stage, error) {
	if !o.HasAnnotation(release.AnnotationStage) {
		return NewStage(ReleasePhase, "", ""), nil
	}
	var s Stage
	s.Name, s.NoWait = strings.CutSuffix(o.Annotation(release.AnnotationStage), noWaitMark)
	s.Name, s.Awaited = strings.CutSuffix(s.Name, awaitedMark)
	switch {
	case len(s.Name) > maxStageLength || !stagePattern().MatchString(s.Name):
		return s, o.Place.Errorf("%s: annotation %s: %q is no stage; rehook writes it, so remove it", o,
			release.AnnotationStage, s.Name)
	case s.Name == ReleasePhase.String():
		s.Phase = ReleasePhase
	case strings.HasPrefix(s.Name, PostPhase.String()):
		s.Phase = PostPhase
	}
	return s, nil
}

// SetStage writes the object's stage.
func SetStage(o *release.Object, s Stage) {
	if s.Awaited {
		s.Name += awaitedMark
	}
	if s.NoWait {
		s.Name += noWaitMark
	}
	o.SetAnnotation(release.AnnotationStage, s.Name)
}

// IsAwaited reports whether post stages wait for the object, though not for the other workloads.
func IsAwaited(o *release.Object) bool {
	return strings.HasSuffix(o.Annotation(release.AnnotationStage), awaitedMark)
}
