package finding

import (
	"cmp"
	"slices"
	"strings"
)

// Wishes is what the user has asked for a run, or for one object.
type Wishes struct {
	Accept, Disable []string
	LeaveAlone      bool
}

// Policy is all that decides how differences become findings.
type Policy struct {
	Wishes
	// Objects adds the wishes for single objects.
	Objects map[Object]Wishes
	// BehindRehook is set if the engine gets rehook's output.
	BehindRehook bool
	Strict       bool
	Host         Host
}

// Finish accepts, grades, words and sorts. Every finding of every command and host comes from here.
func Finish(p Policy, differences ...Difference) []Finding {
	findings := []Finding{}
	for _, d := range differences {
		own, entry := p.Objects[d.Object], EntryOf(d.Rule)
		isOff := slices.Contains(p.Disable, d.Rule) || slices.Contains(own.Disable, d.Rule)
		// Turning off an ID that changes nothing can only mean to silence it.
		if isOff && entry.OnlyReports() {
			continue
		}
		if isOff {
			d.Grade = min(d.Grade, Harm)
		}
		f := p.grade(d)
		f.Accepted = slices.Contains(p.Accept, d.Rule) || slices.Contains(own.Accept, d.Rule)
		if d.Prevented {
			if !p.BehindRehook || !f.Fails(p.Strict) {
				continue
			}
			d = stopsAnyway(d)
			f = p.grade(d)
		}
		p.word(&f, d, entry)
		switch {
		case !p.BehindRehook || d.Grade <= Noted || !d.Settings.IsZero():
		case isOff:
			f.Remedy += " Or turn the rule " + d.Rule + " on again."
		case own.LeaveAlone:
			f.Remedy += " Or remove its `leaveAlone` override."
		}
		f.ToDo, f.Remedy = f.Remedy, cmp.Or(f.Remedy, "Nothing.")
		findings = append(findings, f)
	}
	Sort(findings)
	return findings
}

var unseenSettings = &Cause{
	Grade: Stops, Effects: []string{Stuck}, Title: "rehook stops",
	Message: "The Application's settings prevent the harm, but rehook cannot see them, and stops until the rule is " +
		"accepted.",
	Remedy: Say("Accept the rule."),
}

func stopsAnyway(prevented Difference) Difference {
	d := unseenSettings.Of().Under(prevented.Rule)
	d.Object, d.Steps, d.Option = prevented.Object, prevented.Steps, Accept(prevented.Rule)
	return d
}

func (p Policy) grade(d Difference) Finding {
	f := Finding{
		Rule: d.Rule, Severity: Warning, Object: d.Object, Related: d.Related, Effects: d.Effects,
		Steps:   d.Steps.Names(),
		Harmful: d.Grade >= Risk && d.FixedIn == "", Guess: d.Guess, FixedIn: d.FixedIn, OnlyWith: d.Cause.OnlyWith,
		Settings: d.Settings, Cause: d.Cause, When: d.Steps, IsEdit: d.Grade == Edited,
	}
	switch {
	case d.Grade <= Noted:
		f.Severity = Note
	case !d.IsSureHarm():
	case p.BehindRehook && d.Grade == Harm:
		f.Breaks = true
	default:
		f.Severity = Error
	}
	if d.Option != (Option{}) {
		f.FixWith(d.Option)
	}
	return f
}

func (p Policy) word(f *Finding, d Difference, entry Entry) {
	f.Title, f.Message, f.Symptom = cmp.Or(d.Cause.Title, titleOf(d)), fill(d.Cause.Message, d.Details), d.Cause.Symptom
	f.Remedy, f.Snippet = cmp.Or(d.Remedy.For(p.Host), d.Cause.Remedy.For(p.Host)),
		cmp.Or(d.Snippet, d.Settings.Snippet())
	if d.Grade > Edited {
		f.Remedy = cmp.Or(f.Remedy, entry.Remedy.For(p.Host))
		if d.Object != (Object{}) {
			f.TemplateChange = cmp.Or(d.Cause.Chart, entry.Chart)
		}
	}
	switch {
	case d.FixedIn != "":
		f.Message = "Before Argo CD " + d.FixedIn + ": " + strings.ToLower(f.Message[:1]) + f.Message[1:]
		f.Remedy = "Say which version you run, with " + p.Host.Spell(ArgoCDVersion) + "."
	case d.Option != Option{}:
		f.Remedy += " Or use " + p.Host.Spell(d.Option) + "."
	}
}

// titles holds, for each effect, the heading of what is sure and of what may happen.
var titles = map[string][2]string{
	Stuck:   {"The release hangs or fails%s", "The release may hang or fail%s"},
	Skipped: {"A hook does not run%s", "A hook may not run%s"},
	Rights:  {"An account lacks rights%s", "An account may lack rights%s"},
	Lost:    {"Data is lost%s", "Data may be lost%s"},
	Extra:   {"A hook runs where Helm would not run it"},
	Timing:  {"A hook runs at another time than under Helm"},
	Order:   {"Hooks run in another order than under Helm"},
	Left:    {"An object stays that Helm removes"},
	"":      {"Something differs from Helm"},
}

func titleOf(d Difference) string {
	if d.Grade == Edited {
		return ""
	}
	title := titles[d.Effect()]
	if !d.IsSureHarm() {
		title[0] = cmp.Or(title[1], title[0])
	}
	when := map[Steps]string{
		Install: " at install", Upgrade: " at an upgrade", Syncs: " at install and upgrade", Delete: " at deletion",
	}
	if d.Effect() == Lost {
		delete(when, Syncs) // it takes a second sync
	}
	return fill(title[0], []string{when[d.Steps]})
}

// Sort puts the worst first, and otherwise keeps the order.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(Compare(b.Severity, a.Severity), CompareHarm(a, b))
	})
}

// CompareHarm puts what is sure before a guess, and lost data before a hang.
func CompareHarm(a, b Finding) int { return cmp.Compare(b.harm(), a.harm()) }

func (f Finding) harm() int {
	worstLast := []string{Rights, Skipped, Stuck, Lost}
	level := 2
	switch {
	case !f.Harmful:
		return 0
	case f.Guess:
		level = 1
	case f.Severity == Error || f.Breaks:
		level = 3
	}
	return level*(len(worstLast)+1) + slices.Index(worstLast, f.Effect()) + 1
}
