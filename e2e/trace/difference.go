package trace

import (
	"fmt"
	"slices"

	"github.com/rehook/rehook/e2e/manifest"
)

// Kind is a kind of difference from Helm. But for Restless, the values are those of a finding's effects.
type Kind string

// The kinds of difference.
const (
	Stuck    Kind = "stuck"
	Restless Kind = "restless"
	Skipped  Kind = "skipped"
	Rights   Kind = "rights"
	State    Kind = "state"
	Extra    Kind = "extra"
	Timing   Kind = "timing"
	Order    Kind = "order"
	Left     Kind = "left"
)

// Kinds lists them, the harmful ones first.
var Kinds = []Kind{Stuck, Restless, Skipped, Rights, State, Extra, Timing, Order, Left}

// Harmful reports whether a difference of this kind harms the release.
func (k Kind) Harmful() bool {
	return slices.Contains([]Kind{Stuck, Restless, Skipped, Rights, State}, k)
}

// Difference is one way in which an engine did not do as Helm did.
type Difference struct {
	Kind Kind     `json:"kind"`
	Step StepName `json:"step"`
	// Objects are named as in the chart: two for order, those that the reason names for stuck and restless, otherwise
	// one.
	Objects []manifest.ID `json:"objects,omitempty"`
	Detail  string        `json:"detail"`
	// PreDelete marks a skipped hook that Helm ran before it deleted the release's objects.
	PreDelete bool `json:"preDelete,omitempty"`
	// Transient marks a left object that Argo CD was told to remove.
	Transient bool `json:"transient,omitempty"`
}

func (d Difference) String() string { return fmt.Sprintf("%s at %s: %s", d.Kind, d.Step, d.Detail) }
