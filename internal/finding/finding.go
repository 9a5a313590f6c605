// Package finding holds the differences that the judge and the rules report, the function that makes
// findings of them, and the catalogue of their IDs.
package finding

import (
	"cmp"
	"slices"
)

// Severity ranks findings.
type Severity string

// The severities.
const (
	Note    Severity = "note"    // a change or a difference that needs no decision
	Warning Severity = "warning" // a difference from Helm
	Error   Severity = "error"   // certain harm, or a risk that rehook does not take unasked
)

// Severities lists them, mildest first.
var Severities = []Severity{Note, Warning, Error}

// Compare orders severities, mildest first.
func Compare(a, b Severity) int {
	return cmp.Compare(slices.Index(Severities, a), slices.Index(Severities, b))
}

// The ways in which an engine's behaviour differs from Helm's, as docs/conformance.md defines them.
const (
	Stuck   = "stuck"
	Skipped = "skipped"
	Rights  = "rights"
	Lost    = "state"
	Extra   = "extra"
	Timing  = "timing"
	Order   = "order"
	Left    = "left"
)

// The values of OnlyWith, as the Application spells them.
const (
	Automated       = "automated"
	Prune           = "prune"
	SelfHeal        = "selfHeal"
	ServerSideApply = "ServerSideApply=true"
	ServerSideDiff  = "ServerSideDiff=true"
)

// Fix says whether rehook removes a problem.
type Fix string

// The answers. ByDefault means with the options that the check was given.
const (
	ByDefault Fix = "default"
	WithFlags Fix = "flags"
	NoFix     Fix = "none"
)

// Finding says what will happen to an object, and what to do about it.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Accepted bool     `json:"accepted,omitempty"`
	// Object is zero if the finding is about the whole run.
	Object  Object   `json:"object,omitzero"`
	Related []Object `json:"related,omitempty"`
	// Title says in a few words what will happen. A rule's note of its edit has none.
	Title string `json:"title,omitempty"`
	// Message does not name the object, so that equal findings can be shown as one.
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Effects lists how the outcome may differ from Helm's: stuck, skipped,
	// rights, state, extra, timing, order or left.
	Effects []string `json:"effects,omitempty"`
	// Snippet is YAML that the remedy asks to paste.
	Snippet string `json:"snippet,omitempty"`
	// Settings are the Application's settings that the remedy asks for.
	Settings Settings `json:"settings,omitzero"`

	// Steps lists when a predicted problem shows: install, upgrade, delete.
	Steps []string `json:"steps,omitempty"`
	// Symptom is what the engine will show.
	Symptom string `json:"symptom,omitempty"`
	// TemplateLine is a line of the object's template, and TemplateUses the call there that causes the finding.
	// They are known only for a chart.
	TemplateLine int    `json:"templateLine,omitempty"`
	TemplateUses string `json:"templateUses,omitempty"`
	// Harmful marks a hang, a loss, a skipped hook or endless drift, whether it is sure, a risk or a guess.
	Harmful bool `json:"harmful,omitempty"`
	// Guess marks what rests on a word in a name or a script, or on something that only the cluster knows.
	Guess bool `json:"guess,omitempty"`
	// Breaks marks a warning of sure harm. It does not stop a run, since the engine may be in that state already.
	Breaks bool `json:"breaks,omitempty"`
	// FixedIn is the first Argo CD that does not have the problem. It is set only if no version was given.
	FixedIn string `json:"fixedIn,omitempty"`
	// OnlyWith is the Application's setting without which the problem does not show.
	OnlyWith string `json:"onlyWith,omitempty"`
	// TemplateChange is what the chart's author can do about it.
	TemplateChange string `json:"templateChange,omitempty"`
	// Fix and FixFlags say how rehook removes the problem. FixOptions is FixFlags as data.
	Fix        Fix      `json:"fix,omitempty"`
	FixFlags   []string `json:"fixFlags,omitempty"`
	FixOptions []Option `json:"-"`

	// Cause is why it happens, and When is Steps as data.
	Cause *Cause `json:"-"`
	When  Steps  `json:"-"`
	// IsEdit is set if it only notes what a rule has changed.
	IsEdit bool `json:"-"`
	// ToDo is the Remedy, or empty if that says that there is nothing to do.
	ToDo string `json:"-"`
}

// Fails reports whether the finding stops a run.
func (f Finding) Fails(strict bool) bool {
	return !f.Accepted && (f.Severity == Error || strict && f.Severity == Warning)
}

// Harms reports whether the finding is an error, or a warning that breaks the release, and nobody has accepted it.
func (f Finding) Harms() bool { return !f.Accepted && (f.Severity == Error || f.Breaks) }

// Has reports whether it has one of the effects.
func (f Finding) Has(effects ...string) bool {
	return slices.ContainsFunc(effects, func(effect string) bool { return slices.Contains(f.Effects, effect) })
}

// Effect returns the main effect, or "".
func (f Finding) Effect() string { return first(f.Effects) }

// IsPrevented reports whether it stops the run only because rehook cannot see the Application's settings.
func (f Finding) IsPrevented() bool { return f.Cause == unseenSettings }

// FixWith says that rehook removes the problem, given these options.
func (f *Finding) FixWith(options ...Option) {
	f.Fix, f.FixOptions, f.FixFlags = ByDefault, options, nil
	for _, option := range options {
		f.Fix, f.FixFlags = WithFlags, append(f.FixFlags, option.Arguments()...)
	}
}

// Object names an object as the input does.
type Object struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	// Name is the generateName of an object that has no name.
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Template is from Helm's "# Source:" comment.
	Template string `json:"template,omitempty"`
}

func (o Object) String() string { return o.Kind + "/" + o.Name }
