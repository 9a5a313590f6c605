package transform

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/rules"
)

// ErrFindings is returned, with the findings and no manifests, when an error
// has not been accepted, or under [Options.Strict] a warning.
var ErrFindings = errors.New("findings failed the run")

// Severity ranks findings.
type Severity string

// The severities.
const (
	Note    Severity = "note"    // a change that needs no decision
	Warning Severity = "warning" // a difference from Helm
	Error   Severity = "error"   // a known risk to data or privileges
)

// Finding says what will happen to an object, and what to do about it.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Accepted bool     `json:"accepted,omitempty"`
	// Object is zero if the finding is about the whole run.
	Object  Object   `json:"object,omitzero"`
	Related []Object `json:"related,omitempty"`
	Message string   `json:"message"`
	Remedy  string   `json:"remedy"`
	// Effects lists how the outcome may differ from Helm's: stuck, skipped,
	// rights, state, extra, timing, order or left.
	Effects []string `json:"effects,omitempty"`
	// Snippet is YAML that the remedy asks to paste.
	Snippet string `json:"snippet,omitempty"`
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

// Fails reports whether the finding stops a run.
func (f Finding) Fails(strict bool) bool {
	return !f.Accepted && (f.Severity == Error || strict && f.Severity == Warning)
}

func describe(o *release.Object) Object {
	if o == nil {
		return Object{}
	}
	return Object(o.Describe())
}

// publish ranks the findings: by severity, then in the rules' order.
func publish(found []rules.Finding) []Finding {
	slices.SortStableFunc(found, func(a, b rules.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	findings := make([]Finding, 0, len(found))
	for _, f := range found {
		finding := Finding{
			Rule: f.Rule, Severity: []Severity{Note, Warning, Error}[f.Severity], Accepted: f.Accepted,
			Object: describe(f.Object), Message: f.Message, Remedy: f.Remedy, Snippet: f.Snippet,
		}
		for _, related := range f.Related {
			finding.Related = append(finding.Related, describe(related))
		}
		for _, effect := range f.Effects {
			finding.Effects = append(finding.Effects, string(effect))
		}
		findings = append(findings, finding)
	}
	return findings
}

// annotateWarnings writes each warning onto its object. One whose object is
// gone goes onto the first tracked object, where it will be seen.
func annotateWarnings(pass *rules.Pass) {
	editable := pass.Select(func(o *release.Object) bool { return !o.Steering.LeaveAlone && !o.Inert })
	if len(editable) == 0 {
		return
	}
	fallback := editable[max(slices.IndexFunc(editable, func(o *release.Object) bool { return o.Tracked && !o.IsCRD() }), 0)]
	for _, f := range pass.Findings {
		if f.Severity == rules.Note || f.Accepted {
			continue
		}
		o, text := f.Object, strings.TrimSpace(f.Message+" "+f.Remedy+"\n"+f.Snippet)
		if o == nil || o.Removed() || o.Steering.LeaveAlone || o.Inert {
			if o != nil {
				text = o.String() + ": " + text
			}
			o = fallback
		}
		key := release.AnnotationWarning + f.Rule
		if written := o.Annotation(key); !strings.Contains(written, text) && len(written) < maxWarningBytes {
			o.SetAnnotation(key, strings.TrimSpace(written+"\n"+text))
		}
	}
}

// maxWarningBytes keeps many warnings on one object from passing Kubernetes' limit on annotations.
const maxWarningBytes = 8 << 10
