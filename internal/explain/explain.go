// Package explain draws a release's life three times, side by side: under Helm,
// under an engine alone, and under that engine with rehook.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/predict"
)

// columns is Helm, the engine alone and the engine with rehook.
const columns = 3

// Explanation is ready to print. Users' text in it is printable.
type Explanation struct {
	titles   [columns]string
	sections []section
	// caveat says what the last column takes for granted.
	caveat string
	// verdict holds the release alone.
	verdict *check.Report
	diff    bool
	edits   []edit
}

// section is one stage.
type section struct {
	title string
	// bands lines up the columns: before the apply, with it, after it, and what differs besides.
	bands [predict.After + 2][columns][]entry
	notes []note
}

// entry is one line of a timeline.
type entry struct {
	// step is empty where the entry happens together with the one above.
	step, text string
	minor      bool
	marks      []mark
}

// mark ties an entry to a note.
type mark struct {
	harmful bool
	effect  string
	note    int
}

type note struct {
	mark
	objects []string
	text    string
}

// New explains one release. With diff, it also keeps rehook's edits.
func New(source check.Source, options pipeline.Options, diff bool) (*Explanation, error) {
	var edits []pipeline.Edit
	if diff {
		options.OnEdit = func(edit pipeline.Edit) { edits = append(edits, edit) }
	}
	var needed []finding.Option
	if pipeline.Target(options).Supports.StageFolders {
		needed = []finding.Option{finding.OutputDir}
		options.Disable = append(slices.Clip(options.Disable), finding.RuleSingleStream)
	}
	subject, err := check.Open(source, options)
	if err != nil {
		return nil, err
	}
	judged, err := subject.Judge()
	if err != nil {
		return nil, err
	}
	title := check.EngineName(options)
	e := &Explanation{
		titles: [columns]string{"Helm", title + " alone", "with rehook"}, diff: diff, verdict: check.NewReport(options),
	}
	e.verdict.Releases = []check.Release{judged}
	if options.AnnotationsOnly {
		e.titles[2] += " --exact=false"
	}
	if needed = append(needed, check.ToAccept(subject.Behind)...); len(needed) > 0 {
		e.caveat = "The last column needs " + finding.CommandLine.Spell(needed...) + "."
	}
	notes := 0
	for _, stage := range predict.Operations {
		if pipeline.Steps(options)&stage.Step() == 0 {
			continue
		}
		b := builder{stage: stage, isFirst: len(e.sections) == 0, section: section{
			title: []string{"Install", "Upgrade", "Deletion"}[stage],
		}, firstNote: notes + 1, numbers: map[string]int{}}
		b.addColumn(0, subject.Alone.Chart.Helm, nil)
		b.addColumn(1, subject.Alone.Life, judged.Findings)
		b.addColumn(2, subject.Behind.Life, judged.Remaining)
		e.sections, notes = append(e.sections, b.section), notes+len(b.notes)
	}
	e.edits, err = readEdits(edits)
	return e, err
}

// IsChecked is false if the release names a chart that was not rendered.
func (e *Explanation) IsChecked() bool { return e.verdict.Releases[0].IsChecked() }

type builder struct {
	section
	stage     predict.Operation
	isFirst   bool
	firstNote int
	numbers   map[string]int // of the notes, by their text
}

func (b *builder) addColumn(column int, life predict.Life, findings []finding.Finding) {
	marks, objects := b.marksOf(findings)
	var others [predict.After + 1]int
	add := func(side predict.Side, e entry) { b.bands[side][column] = append(b.bands[side][column], e) }
	number, titles := 0, map[predict.Side]string{}
	next := func() string { number++; return fmt.Sprint(number) }
	for _, step := range life[b.stage].Steps {
		if step.Side == predict.With && step.Others > 0 {
			add(step.Side, entry{step: next(), text: fmt.Sprintf("%s %s", b.verb(), count(step.Others, "object"))})
		} else if others[step.Side] += step.Others; step.Side != predict.With && titles[step.Side] != step.Title {
			titles[step.Side] = step.Title
			add(step.Side, entry{text: step.Title, minor: true})
		}
		for i, run := range step.Runs {
			e := entry{step: "+", text: output.Printable(run.Object.String()), marks: marks[run.Object.Describe()]}
			if i == 0 && (step.Side != predict.With || step.Others == 0) || run.Turn() > 1 {
				e.step = next()
			}
			add(step.Side, e)
			delete(marks, run.Object.Describe())
		}
	}
	for side, n := range others {
		text := "   " + count(n, "object")
		if slices.ContainsFunc(b.bands[side][column], func(e entry) bool { return !e.minor }) {
			text = "   and " + count(n, "other object")
		}
		if n > 0 {
			add(predict.Side(side), entry{text: text, minor: true})
		}
	}
	b.bands[predict.After+1][column] = offTimeline(objects, marks)
}

// offTimeline lists the marked objects that do not run. Those with the same marks share an entry, but for Jobs.
func offTimeline(objects []finding.Object, marks map[finding.Object][]mark) []entry {
	var entries []entry
	first, sharing := map[string]int{}, map[string]int{}
	for _, o := range objects {
		key := fmt.Sprint(marks[o])
		switch {
		case marks[o] == nil:
			continue
		case o.Kind == "Job" || o.Kind == "Pod" || o.Kind == "Workflow":
		case sharing[key] > 0:
			sharing[key]++
			entries[first[key]].text = count(sharing[key], "object")
			continue
		default:
			first[key], sharing[key] = len(entries), 1
		}
		entries = append(entries, entry{step: "-", text: nameOf(finding.Finding{Object: o}), marks: marks[o]})
	}
	return entries
}

func (b *builder) verb() string {
	if b.stage == predict.Delete {
		return "delete"
	}
	return "apply"
}

// marksOf numbers the operation's findings. It returns their objects too, in order.
func (b *builder) marksOf(findings []finding.Finding) (map[finding.Object][]mark, []finding.Object) {
	marks := map[finding.Object][]mark{}
	var objects []finding.Object
	for _, f := range findings {
		if !b.shows(f) {
			continue
		}
		effect, text := append(slices.Clip(f.Effects), "differs")[0], output.Printable(f.Message)+" ["+f.Rule+"]"
		i, known := b.numbers[effect+text]
		if !known {
			i, b.numbers[effect+text] = len(b.notes), len(b.notes)
			b.notes = append(b.notes, note{
				mark: mark{f.Severity == finding.Error || f.Breaks, effect, b.firstNote + i}, text: text,
			})
		}
		n := &b.notes[i]
		if name := nameOf(f); len(n.objects) <= maxNames && !slices.Contains(n.objects, name) {
			n.objects = append(n.objects, name)
		}
		if marks[f.Object] == nil {
			objects = append(objects, f.Object)
		}
		marks[f.Object] = append(marks[f.Object], n.mark)
	}
	return marks, objects
}

// shows leaves out the notes of what needs a failure or a later commit first.
// A warning that names no operation stands under the first.
func (b *builder) shows(f finding.Finding) bool {
	if f.Severity == finding.Note && (len(f.Effects) == 0 || f.Effects[0] == finding.Stuck || f.OnlyWith != "") {
		return false
	}
	return f.When&b.stage.Step() != 0 || f.When == 0 && f.Severity != finding.Note && b.isFirst
}

// maxNames bounds the objects that a note names. `rehook check` has them all.
const maxNames = 3

func nameOf(f finding.Finding) string {
	switch {
	case f.Object == finding.Object{}:
		return "The release"
	case len(f.Related) == 0 || f.Related[0].String() == f.Object.String():
		return output.Printable(f.Object.String())
	}
	return output.Printable(f.Object.String() + " (" + f.Related[0].String() + ")")
}

func (n note) subjects() string {
	if len(n.objects) > maxNames {
		return strings.Join(n.objects[:maxNames], ", ") + " and more"
	}
	return strings.Join(n.objects, ", ")
}

func (m mark) symbol() string {
	if m.harmful {
		return "✗"
	}
	return "~"
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

const legend = "✗ harms the release   ~ differs from Helm   + at once with the step above   - not a step"
