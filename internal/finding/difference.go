package finding

// Grade says how much a cause matters.
type Grade int

// The grades, mildest first.
const (
	// Edited is a rule's note of a change that needs no decision.
	Edited Grade = iota
	// Noted differs from Helm in a way that seldom matters.
	Noted
	// Differs is worth a look, and harms nothing by itself.
	Differs
	// Risk is harm that takes time, a race or a later commit to show.
	Risk
	// Harm shows in the first install, upgrade or deletion. Behind rehook it does not stop the run,
	// since the application may be running in that state already.
	Harm
	// Stops is harm on which rehook writes nothing until the user accepts it.
	Stops
)

// Steps is a set of the operations in a release's life.
type Steps uint8

// The operations, in order.
const (
	Install Steps = 1 << iota
	Upgrade
	Delete
	// Syncs is the install and the upgrade.
	Syncs = Install | Upgrade
)

// Names spells the steps.
func (s Steps) Names() []string {
	var names []string
	for i, name := range []string{"install", "upgrade", "delete"} {
		if s&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Cause is one reason for which an engine differs from Helm. Each is a variable, and is known by its address.
type Cause struct {
	Rule  string
	Grade Grade
	// Effects has the main one first.
	Effects []string
	// OnlyWith is the Application's setting without which the problem does not show.
	OnlyWith string

	// Title replaces the heading that follows from the main effect.
	Title string
	// Message has one %s for each of a difference's details.
	Message string
	// Remedy is for the user and Chart for the chart's author. Where one is empty, the catalogue's holds.
	Remedy Words
	Chart  string
	// Symptom is what the engine will show.
	Symptom string
}

// Difference is what the judge has found, or what a rule has edited or refused. [Finish] makes a finding of it.
type Difference struct {
	Cause *Cause
	// Rule, Grade and Effects start as the cause's.
	Rule    string
	Grade   Grade
	Effects []string
	Details []string

	// Object is zero if it is about the whole run.
	Object  Object
	Related []Object
	Steps   Steps
	// Guess is set where it rests on a word in a name or a script, or on something that only the cluster knows.
	Guess bool
	// FixedIn is the first Argo CD without the problem. It is set only if no version was given.
	FixedIn string
	// Prevented is set if the Application's settings rule it out.
	Prevented bool

	// Option and Settings are what would remove it. Snippet is other text to paste.
	Option   Option
	Settings Settings
	Snippet  string
	// Remedy replaces the cause's.
	Remedy Words
}

// Of starts a difference.
func (c *Cause) Of(details ...string) Difference {
	return Difference{Cause: c, Rule: c.Rule, Grade: c.Grade, Effects: c.Effects, Details: details}
}

// Under returns the difference with another rule's ID.
func (d Difference) Under(rule string) Difference {
	d.Rule = rule
	return d
}

// As returns the difference with another grade.
func (d Difference) As(grade Grade) Difference {
	d.Grade = grade
	return d
}

// GuessedIf returns the difference as a guess, if it is one.
func (d Difference) GuessedIf(isGuess bool) Difference {
	d.Guess = d.Guess || isGuess
	return d
}

// With returns the difference with the Application's settings that remove it.
func (d Difference) With(settings Settings) Difference {
	d.Settings = settings
	return d
}

// Advise says what to do about it.
func (d *Difference) Advise(text string, options ...Option) { d.Remedy = Say(text, options...) }

// IsSureHarm reports whether the first install, upgrade or deletion will show it.
func (d Difference) IsSureHarm() bool { return d.Grade >= Harm && !d.Guess && d.FixedIn == "" }

// Effect returns the main effect, or "".
func (d Difference) Effect() string { return first(d.Effects) }

func first(effects []string) string {
	if len(effects) == 0 {
		return ""
	}
	return effects[0]
}
