package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
)

// reports is what one play has found.
type reports struct {
	findings []finding.Finding
	reported map[statement]int
	// causes says why the engine leaves an object out of an operation, for the comparison to quote.
	causes map[during]finding.Finding
	// harmed holds the objects with an error, and blocked those of them that start no pod, of which no more need be said.
	harmed, blocked map[during]bool
	// lacking holds the objects that are reported to wait for another.
	lacking map[*object]bool
}

// statement is what makes the findings of several operations one.
type statement struct {
	object  *object
	message string
	effect  string
}

func newReports() reports {
	return reports{reported: map[statement]int{}, causes: map[during]finding.Finding{}, harmed: map[during]bool{}, blocked: map[during]bool{}, lacking: map[*object]bool{}}
}

// harm starts an error, and difference a warning. The effect may be empty.
func harm(rule, effect, message, remedy string) finding.Finding {
	f := finding.Finding{Rule: rule, Severity: finding.Error, Message: message, Remedy: remedy}
	if effect != "" {
		f.Effects = []string{effect}
	}
	return f
}

func difference(rule, effect, message, remedy string) finding.Finding {
	return at(finding.Warning, harm(rule, effect, message, remedy))
}

func note(rule, effect, message, remedy string) finding.Finding {
	return at(finding.Note, harm(rule, effect, message, remedy))
}

func at(severity finding.Severity, f finding.Finding) finding.Finding {
	f.Severity = severity
	return f
}

func showsAs(symptom string, f finding.Finding) finding.Finding {
	f.Symptom = symptom
	return f
}

func onlyWith(setting string, f finding.Finding) finding.Finding {
	f.OnlyWith = setting
	return f
}

// unmetNeed starts the error of a hook that lacks something. Behind rehook, one rule names all such.
func (c *cluster) unmetNeed(rule, message, remedy string) finding.Finding {
	if c.behindRehook() {
		rule, remedy = finding.RuleMissingNeed, "Give the hook an `events` override so that rehook may place it, or create what it needs outside this application."
	}
	return harm(rule, finding.Stuck, message, remedy)
}

// withExact names --exact as the remedy, where rehook could be given it and has not been.
func (c *cluster) withExact(f finding.Finding, remedy string) finding.Finding {
	if c.behindRehook() && c.CanBeExact {
		f.Remedy, f.Fix, f.FixFlags = remedy, finding.WithFlags, []string{"--exact"}
	}
	return f
}

// report notes a finding of the current operation.
func (c *cluster) report(o *object, f finding.Finding, related ...*object) {
	o = c.original(o)
	f.Object, f.Snippet = o.Describe(), argocd.Snippet(f.Settings)
	for _, other := range related {
		f.Related = append(slices.Clip(f.Related), c.original(other).Describe())
	}
	key := statement{object: o, message: f.Message}
	if len(f.Effects) > 0 {
		key.effect = f.Effects[0]
	}
	if now := (during{c.operation, o}); f.Severity == finding.Error {
		c.harmed[now] = true
		c.blocked[now] = c.blocked[now] || key.effect == finding.Stuck && (f.Symptom == immutable || len(related) > 0 && related[0].IsAccount())
	}
	if !slices.Contains(c.Operations, c.operation) {
		return
	}
	if f.Rule == finding.RuleMissingNeed && key.effect != finding.Rights {
		c.lacking[o] = true
	}
	i, known := c.reported[key]
	if !known {
		i, c.reported[key] = len(c.findings), len(c.findings)
		c.findings = append(c.findings, f)
	}
	if steps := &c.findings[i].Steps; !slices.Contains(*steps, c.operation.String()) {
		*steps = append(*steps, c.operation.String())
	}
}

// reportAt notes a finding that belongs to no single step of the play.
func (c *cluster) reportAt(operations []Operation, o *object, f finding.Finding, related ...*object) {
	current := c.operation
	for _, c.operation = range operations {
		c.report(o, f, related...)
	}
	c.operation = current
}

// leaveOut notes why an object has no part in the current operation. It is a finding only if it has one under Helm.
func (c *cluster) leaveOut(o *object, cause finding.Finding) {
	key := during{c.operation, c.original(o)}
	if _, known := c.causes[key]; !known {
		c.causes[key] = cause
	}
}
