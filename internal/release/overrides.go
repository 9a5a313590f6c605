package release

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

const ownPrefix = "rehook/"

// Annotations by which users steer rehook.
const (
	annotationDrop       = ownPrefix + "drop"
	annotationLeaveAlone = ownPrefix + "leave-alone"
	annotationEvents     = ownPrefix + "events"
	annotationOrdinary   = ownPrefix + "ordinary"
	annotationRun        = ownPrefix + "run"
	AnnotationDisable    = ownPrefix + "disable"
	AnnotationAccept     = ownPrefix + "accept"
	// AnnotationRevision stands for a Secret's values in digests. --previous counts it up where the user does not.
	AnnotationRevision = ownPrefix + "revision"
)

// Annotations that rehook writes.
const (
	AnnotationCopyOf     = ownPrefix + "copy-of"    // the name that the chart gave the object
	AnnotationOverridden = ownPrefix + "overridden" // an override has given the object its role
	AnnotationDigest     = ownPrefix + "digest"
	AnnotationHeld       = ownPrefix + "held"        // what a helper does with the object
	AnnotationForEvent   = ownPrefix + "stands-for"  // the delete event for whose sake a hook is ordinary
	AnnotationFormerHook = ownPrefix + "former-hook" // its helm.sh/hook is there only to replace the live one
	AnnotationStage      = ownPrefix + "stage"
	AnnotationFilteredBy = ownPrefix + "filtered-by" // written inside Argo CD
	AnnotationWarning    = ownPrefix + "warning."    // followed by the rule
)

// RunOnChange is the one value of the run override.
const RunOnChange = "on-change"

// Overrides holds what the user asks for one object, by annotation or in the config.
type Overrides struct {
	Drop       bool
	LeaveAlone bool
	Ordinary   bool
	OnChange   bool
	Events     Events
	Disable    []string
	Accept     []string
}

// ChangesRole reports whether the steering says what the object is, not just how rules treat it.
func (s Overrides) ChangesRole() bool { return s.Drop || s.Ordinary || s.Events != 0 || s.OnChange }

// Validate refuses requests that contradict each other.
func (s Overrides) Validate() error {
	roles := 0
	for _, set := range []bool{s.Drop, s.LeaveAlone, s.Ordinary, s.Events != 0} {
		if set {
			roles++
		}
	}
	if roles > 1 || s.OnChange && (s.Drop || s.LeaveAlone) {
		return errors.New("drop, leave alone, ordinary and events exclude each other, and the first two exclude run")
	}
	return nil
}

func (s Overrides) forCopy() Overrides { return Overrides{Disable: s.Disable, Accept: s.Accept} }

// ParseRun reads the value of the run override.
func ParseRun(value string) (onChange bool, err error) {
	if value != "" && value != RunOnChange {
		return false, fmt.Errorf("%q is not a way to run a Job (%s)", value, RunOnChange)
	}
	return value == RunOnChange, nil
}

func readOverrides(o *Object) (Overrides, error) {
	var s Overrides
	flags := map[string]*bool{
		annotationDrop: &s.Drop, annotationLeaveAlone: &s.LeaveAlone, annotationOrdinary: &s.Ordinary,
	}
	for key, node := range yaml.Fields(o.annotations()) {
		if !strings.HasPrefix(key, ownPrefix) {
			continue
		}
		value := strings.TrimSpace(yaml.Text(node))
		var err error
		switch {
		case flags[key] != nil:
			if *flags[key], err = strconv.ParseBool(value); err != nil {
				err = fmt.Errorf("%q is neither true nor false", value)
			}
		case key == annotationEvents:
			s.Events, err = ParseEvents(strings.Split(value, ","))
		case key == annotationRun:
			s.OnChange, err = ParseRun(value)
		case key == AnnotationDisable:
			s.Disable = SplitList(value)
		case key == AnnotationAccept:
			s.Accept = SplitList(value)
		case strings.HasPrefix(key, AnnotationWarning), key == AnnotationRevision:
		case !slices.Contains([]string{AnnotationCopyOf, AnnotationOverridden, AnnotationDigest, AnnotationInputs,
			AnnotationHeld, AnnotationForEvent, AnnotationFormerHook, AnnotationStage, AnnotationFilteredBy}, key):
			err = errors.New(
				"rehook has no such annotation (drop, leave-alone, events, ordinary, run, disable, accept)")
		}
		if err != nil {
			return s, fmt.Errorf("annotation %s: %w", key, err)
		}
	}
	return s, s.Validate()
}

// MarkOverridden replaces the annotations that asked for a new role with a
// mark, so that neither they nor the config act a second time on the output.
func (o *Object) MarkOverridden() {
	o.SetAnnotation(AnnotationOverridden, "true")
	for _, key := range []string{annotationEvents, annotationOrdinary, annotationRun} {
		o.RemoveAnnotation(key)
	}
}

// ManagedByLabel marks what rehook adds, with the value ManagedByRehook.
const (
	ManagedByLabel  = "app.kubernetes.io/managed-by"
	ManagedByRehook = "rehook"
)

// KeepLabel marks what must stay when the rest of an event's objects is deleted.
const KeepLabel = ownPrefix + "keep"

// IsHelper reports whether rehook made the object, in this run or an earlier one.
func (o *Object) IsHelper() bool { return o.Label(ManagedByLabel) == ManagedByRehook }
