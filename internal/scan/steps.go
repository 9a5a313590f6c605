package scan

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/edit"
)

// Step is one thing that a person must do.
type Step struct {
	Text string `json:"text"`
	// Snippet is YAML to merge in by hand.
	Snippet  string   `json:"snippet,omitempty"`
	Commands []string `json:"commands,omitempty"`
}

// stepList gathers what the applications need, by the step that it belongs to.
type stepList struct {
	byHand, toKnow            []Step
	hanging, changes          []string
	needsStandIn, needsPlugin bool
}

// steps lists what is left to do. No data is lost if they are left undone, or done in another order.
func (f *Fix) steps() (steps []Step) {
	var l stepList
	for _, row := range f.After.Rows {
		f.gather(&l, row)
	}
	add := func(isNeeded bool, text string, commands ...string) {
		if isNeeded {
			steps = append(steps, Step{Text: text, Commands: commands})
		}
	}
	add(l.needsStandIn, "Install this version of rehook's Helm stand-in in Argo CD's repo server, as docs/guide.md "+
		"shows. Without it, an Application that has opted in shows an error and does not sync.")
	add(l.needsPlugin, "Install rehook's plugin in Argo CD's repo server, as docs/hosts.md shows.")
	steps = slices.Concat(steps, l.byHand, l.toKnow)
	add(len(f.edits)+len(l.byHand) > 0,
		"Commit and push the edits. Apply the Applications that Argo CD does not sync from git.")
	add(len(l.hanging) > 0, "Where a sync from before still hangs, end it: it keeps its old manifests.", l.hanging...)
	add(len(l.changes) > 0, "No setting mends what is left of these; change their charts or values as the "+
		"findings say: "+strings.Join(slices.Compact(l.changes), ", ")+".")
	return steps
}

func (f *Fix) gather(l *stepList, row *Row) {
	wanted, given := row.wanted(), f.given(row)
	if !wanted.IsZero() {
		l.byHand = append(l.byHand, f.byHand(row, wanted))
	}
	if row.verdict == check.NeedsChange && !slices.ContainsFunc(row.sources, judgedSource.isReplaced) {
		l.changes = append(l.changes, row.Name)
	}
	starting := f.optedIn(row)
	for _, j := range row.sources {
		if step, isNeeded := j.decision(row); isNeeded {
			l.byHand = append(l.byHand, step)
		}
		if row.Kind == discover.Application && j.NeedsRehook && !j.isReplaced() && !j.source.OtherPlugin {
			starting = append(starting, j)
		}
		for _, g := range finding.Groups(j.Open()) {
			if g.Fails(true) && slices.Contains(given.SyncOptions, g.OnlyWith) {
				names := strings.Join(g.Names(), ", ")
				text := fmt.Sprintf("Note for %s of %s: %s %s", names, row.Name, g.Message, g.Remedy)
				l.toKnow = append(l.toKnow, Step{Text: text})
			}
		}
	}
	l.needsStandIn = l.needsStandIn || slices.ContainsFunc(slices.Concat(given.Parameters, wanted.Parameters), isOptIn)
	for _, j := range starting {
		l.needsStandIn, l.needsPlugin = l.needsStandIn || j.takesParameters(), l.needsPlugin || !j.takesParameters()
	}
	old := f.old[row.key()]
	if old == nil || len(starting) == 0 {
		return
	}
	for _, j := range old.sources {
		for _, was := range j.Findings {
			if was.Cause == overriddenOptIn {
				l.toKnow = append(l.toKnow, Step{Text: "Note for " + row.Name + ", until now: " + was.Message})
			}
		}
	}
	if old.mayHang() {
		l.hanging = append(l.hanging, "argocd app terminate-op "+shellescape.Quote(CLIName(row.app)))
	}
}

func (f *Fix) byHand(row *Row, wanted edit.Settings) Step {
	if len(wanted.Finalizers) > 0 {
		// A template that lists any finalizer loses the default one.
		wanted.Finalizers = slices.Concat(row.app.Metadata.Finalizers, wanted.Finalizers)
	}
	var step Step
	var todo []string
	if step.Snippet = edit.Snippet(wanted, len(row.app.Spec.Sources)); step.Snippet != "" {
		todo = append(todo, fmt.Sprintf("Add this to %s yourself.", row.Name))
	}
	for _, entry := range wanted.Unignore {
		todo = append(todo, fmt.Sprintf("Remove %s of %s/%s from the ignoreDifferences of %s.",
			strings.Join(entry.JSONPointers, ", "), entry.Kind, entry.Name, row.Name))
	}
	step.Text = fmt.Sprintf("%s %s was not edited: %v.", strings.Join(todo, " "), row.place(), f.whyNot(row))
	return step
}

// decision returns the step for a source that needs more than settings which are safe to add.
func (j judgedSource) decision(row *Row) (Step, bool) {
	say := func(format string, args ...any) Step { return Step{Text: fmt.Sprintf(format, args...)} }
	switch options := j.decisions(); {
	case row.Kind == discover.HelmRelease:
		return say("Give the HelmRelease %s the postRenderers patches that rehook prints for its chart, "+
			"as docs/hosts.md shows.", row.Name), j.NeedsRehook
	case row.Kind != discover.Application:
		return say("Write the manifests of the Kustomization %s with rehook --engine flux --output-dir, "+
			"as docs/engines.md shows.", row.Name), j.NeedsRehook
	case j.isReplaced():
		return say("Remove %s from the sync options of %s, and run --fix again. It has not opted in, because "+
			"Kubernetes refuses to replace %s, which rehook would keep.",
			argocd.Replace, row.Name, strings.Join(j.replaced(), ", ")), true
	case j.NeedsRehook && j.source.OtherPlugin:
		return say("Another plugin renders %s. Have that plugin pipe its output through rehook.", row.Name), true
	case j.NeedsRehook && !j.takesParameters():
		return j.pluginStep(row), true
	case len(options) > 0:
		step := say("Read the findings on %s, since only you can decide on %s. If you agree, add this to %s.",
			row.Name, finding.HelmParameters.Spell(options...), row.place())
		step.Snippet = edit.Snippet(edit.Settings{Parameters: j.parameters(j.Options)}, len(row.app.Spec.Sources))
		return step, true
	}
	return Step{}, false
}

// pluginStep has no snippet while the plugin would render other objects than Argo CD does.
func (j judgedSource) pluginStep(row *Row) Step {
	text := fmt.Sprintf("The source %s of %s is no chart, so it needs the plugin.", j.source.Folder.Name(), row.Name)
	lost, recurses := j.source.ToolSettings()
	if len(lost) > 0 {
		return Step{Text: fmt.Sprintf("%s The plugin does not read %s, so it would change the objects. "+
			"Move those settings into a kustomization, and run --fix again.", text, strings.Join(lost, ", "))}
	}
	parameters := slices.DeleteFunc(j.parameters(j.Options), isOptIn)
	if recurses {
		parameters = append(parameters, edit.Parameter{Name: "recurse", Value: "true"})
	}
	snippet := "plugin:\n  name: " + application.PluginName + "\n"
	if len(parameters) > 0 {
		snippet += "  parameters:\n"
	}
	for _, p := range parameters {
		snippet += fmt.Sprintf("  - {name: %s, string: %q}\n", p.Name, p.Value)
	}
	return Step{Text: text + " Add this to it, in place of any kustomize: or directory: key.", Snippet: snippet}
}

func isOptIn(p edit.Parameter) bool { return p.Name == argocd.EnabledParameter }
