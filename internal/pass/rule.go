package pass

// Phase is the part of a run in which a rule works.
type Phase int

// The phases, in their order.
const (
	// Classify reads what each object is.
	Classify Phase = iota + 1
	// Restructure copies, renames, promotes, edits and drops objects.
	Restructure
	// Schedule decides when each is applied.
	Schedule
	// Write puts the decisions into the engine's terms.
	Write
)

// Rule is one step of a transformation. The catalogue in package finding describes it.
type Rule struct {
	ID    string
	Phase Phase
	// Requires lists the rules without which this one makes no sense. They run earlier.
	Requires []string
	// After lists the rules that run earlier if the engine has them.
	After []string
	// Standalone is set if its edits are whole without the rules that write out what others decide.
	Standalone bool

	// Required is set if the output would be wrong without it, so that it cannot be turned off.
	Required bool
	Run      func(*Pass) error
}
