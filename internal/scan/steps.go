package scan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rehook/rehook/internal/check"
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
	byHand                                     []Step
	syncs, serverSide, freed, changes []string
	needsStandIn, needsPlugin                  bool
}

// steps come in the order that is safe under automated sync, where a commit takes effect at once.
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
	add(l.needsStandIn, "Install rehook's Helm stand-in in Argo CD's repo server, as docs/guide.md shows. Without it, rehook.enabled has no effect.")
	add(l.needsPlugin, "Install rehook's plugin in Argo CD's repo server, as docs/hosts.md shows.")
	steps = append(steps, l.byHand...)
	files := slices.Sorted(maps.Keys(f.edits))
	add(len(files)+len(l.byHand) > 0, "Commit and push the edits. Apply the Applications that Argo CD does not sync from git.")
	add(len(l.freed) > 0, "Where a sync from before still hangs, end it: it keeps its old manifests.", l.freed...)
	add(len(l.syncs) > 0, "Sync each once in full, without Replace or Force, so that Argo CD takes over the objects that were hooks.", l.syncs...)
	add(len(l.serverSide) > 0, "Server-side apply leaves Helm's hook annotations on live roles and bindings. Remove them as docs/guide.md shows, for: "+strings.Join(l.serverSide, ", ")+".")
	add(len(l.changes) > 0, "No setting mends what is left of these; change their charts or values as the findings say: "+strings.Join(l.changes, ", ")+".")
	return steps
}

func (f *Fix) gather(l *stepList, row *Row) {
	// starting and exact hold the sources that get rehook, and rehook.exact, by an edit or by hand.
	starting := f.newly(row, judgedSource.hasRehook)
	exact := f.newly(row, func(j judgedSource) bool { return j.options.Exact })
	if wanted := row.wanted(); !wanted.IsZero() {
		if len(wanted.Finalizers) > 0 {
			// A template that lists any finalizer loses the default one.
			wanted.Finalizers = slices.Concat(row.app.Metadata.Finalizers, wanted.Finalizers)
		}
		l.byHand = append(l.byHand, Step{
			Text:    fmt.Sprintf("Add this to %s yourself. %s was not edited: %v.", row.Name, row.place(), f.whyNot(row)),
			Snippet: edit.Snippet(wanted, len(row.app.Spec.Sources)),
		})
	}
	if row.verdict == check.NeedsChange {
		l.changes = append(l.changes, row.Name)
	}
	for _, j := range row.sources {
		if step, isNeeded := j.decision(row); isNeeded {
			l.byHand = append(l.byHand, step)
		}
		if row.Kind != discover.Application {
			continue
		}
		if j.needsRehook() {
			starting = append(starting, j)
		}
		if j.needsExact() {
			exact = append(exact, j)
		}
	}
	for _, j := range starting {
		l.needsStandIn, l.needsPlugin = l.needsStandIn || j.takesParameters(), l.needsPlugin || !j.takesParameters()
	}
	if len(starting)+len(exact) == 0 {
		return
	}
	argocd := func(verb string) string {
		return shellescape.QuoteCommand([]string{"argocd", "app", verb, CLIName(row.app)})
	}
	l.syncs = append(l.syncs, argocd("sync"))
	if old := f.before[row.key()]; old != nil && old.mayHang() {
		l.freed = append(l.freed, argocd("terminate-op"))
	}
	if len(starting) > 0 && slices.Contains(row.app.Spec.SyncPolicy.SyncOptions, "ServerSideApply=true") {
		l.serverSide = append(l.serverSide, row.Name)
	}
}

// decision returns the step for a source that needs more than settings which are safe to add.
func (j judgedSource) decision(row *Row) (Step, bool) {
	switch flags := j.decisions(); {
	case row.Kind == discover.HelmRelease:
		return Step{Text: fmt.Sprintf("Give the HelmRelease %s the postRenderers patches that rehook prints for its chart, as docs/hosts.md shows.", row.Name)}, j.needsRehook()
	case j.needsRehook() && !j.takesParameters():
		snippet := "plugin:\n  name: " + application.PluginName + "\n"
		if parameters := slices.DeleteFunc(j.parameters(flags...), isEnabled); len(parameters) > 0 {
			snippet += "  parameters:\n"
			for _, p := range parameters {
				snippet += fmt.Sprintf("  - {name: %s, string: %q}\n", p.Name, p.Value)
			}
		}
		return Step{Snippet: snippet, Text: fmt.Sprintf("The source %s of %s is no chart, so it needs the plugin. "+
			"Add this to it, in place of any kustomize: or directory:, whose settings the plugin does not read.", j.source.Folder.Name(), row.Name)}, true
	case len(flags) > 0:
		return Step{
			Text:    fmt.Sprintf("Read the findings on %s, since only you can decide on %s. If you agree, add this to %s.", row.Name, finding.HelmParameters.Spell(flags...), row.place()),
			Snippet: edit.Snippet(edit.Settings{Parameters: j.parameters(flags...)}, len(row.app.Spec.Sources)),
		}, true
	}
	return Step{}, false
}

func isEnabled(p edit.Parameter) bool {
	return p.Name == application.ParameterPrefix+application.EnabledParameter
}
