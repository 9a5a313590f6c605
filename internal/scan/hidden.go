package scan

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

var hiddenValue = &finding.Cause{
	Rule: finding.RuleHiddenValue, Grade: finding.Risk, Title: "A value that you set does not arrive",
	Message: "The chart's values now decide %s, and the Application's ignoreDifferences hides that with `%s`. " +
		"Argo CD stays Synced when it changes.",
	Remedy: finding.Say("Remove that from ignoreDifferences."),
}

// hiding finds the entries of ignoreDifferences that were made for a generated or empty field, which now has a value.
// An entry may also be there for a writer that the manifests do not show, so it takes a sign of that past.
type hiding struct {
	// output has the same objects behind rehook, whose annotations say what must still be ignored.
	output    map[release.Key]*release.Object
	templates func() *volatile.Templates
	given     func() []string
	written   func() map[*release.Object]bool
}

func hiddenValues(
	entries []argocd.IgnoreDifferences, chart, output *release.Release, templates map[string][]byte,
	given func() []string,
) (all []finding.Difference) {
	h := hiding{
		output: map[release.Key]*release.Object{}, given: sync.OnceValue(given),
		templates: sync.OnceValue(func() *volatile.Templates { return volatile.ReadTemplates(templates) }),
		written:   sync.OnceValue(func() map[*release.Object]bool { return hints.Writable(chart) }),
	}
	for _, o := range output.Objects() {
		h.output[o.Key] = o
	}
	for _, o := range chart.Select(func(o *release.Object) bool { return !o.Helm().Declared }) {
		for _, entry := range entries {
			if !chooses(entry, o) {
				continue
			}
			for _, written := range slices.Concat(entry.JSONPointers, entry.JQPathExpressions) {
				if hidden := h.under(o, written); len(hidden) > 0 {
					all = append(all, hides(o, entry, written, hidden))
				}
			}
		}
	}
	return all
}

func chooses(entry argocd.IgnoreDifferences, o *release.Object) bool {
	return (entry.Group == o.Group || entry.Group == "*") && (entry.Kind == o.Kind || entry.Kind == "*") &&
		(entry.Name == "" || entry.Name == o.Name) &&
		(entry.Namespace == "" || o.Namespace == "" || entry.Namespace == o.Namespace)
}

func hides(o *release.Object, entry argocd.IgnoreDifferences, written string, hidden []string) finding.Difference {
	d := hiddenValue.Of(volatile.List(hidden), written)
	d.Object, d.Steps = o.Describe(), finding.Upgrade
	if entry.Name == "" {
		d.Advise("Give that entry the names of the objects that need it.")
		return d
	}
	d.Settings.Unignore = []finding.IgnoredFields{{
		Group: entry.Group, Kind: entry.Kind, Namespace: entry.Namespace, Name: entry.Name,
		JSONPointers: []string{written},
	}}
	return d
}

// under returns the set fields that a JSON pointer or a jq path covers.
func (h hiding) under(o *release.Object, written string) (hidden []string) {
	ignored := written
	if pointer, isPath := pointerOf(written); isPath {
		ignored = pointer
	}
	stillIgnored := volatile.Pointers(o, nil)
	if behind := h.output[o.Key]; behind != nil {
		stillIgnored = append(stillIgnored, argocd.IgnoredFields(behind)...)
	}
	for pointer, value := range settable(o) {
		if !covers(ignored, pointer) || hints.IsPlaceholder(value) ||
			slices.ContainsFunc(stillIgnored, func(other string) bool { return covers(other, pointer) }) {
			continue
		}
		isGiven := slices.ContainsFunc(h.given(), func(given string) bool {
			return given == value || len(given) > len("false") && strings.Contains(value, given)
		})
		mayGenerate := h.templates().UsesOf(o.Place.Template).Has(volatile.Random, volatile.Clock)
		if isExact := ignored == pointer; mayGenerate && (isExact || isGiven && o.IsSecret()) ||
			isExact && isGiven && h.written()[o] {
			hidden = append(hidden, pointer)
		}
	}
	slices.Sort(hidden)
	return hidden
}

func covers(ignored, pointer string) bool { return strings.HasPrefix(pointer+"/", ignored+"/") }

// settable returns, by pointer, the fields in which charts put generated values and what follows from them.
func settable(o *release.Object) map[string]string {
	fields := map[string]string{}
	if o.IsConfig() {
		for key, value := range o.Values() {
			fields[argocd.Pointer("data", key)] = value
		}
		return fields
	}
	var visit func(n *yaml.Node, path []string)
	visit = func(n *yaml.Node, path []string) {
		for key, value := range yaml.Fields(n) {
			inner := append(slices.Clip(path), key)
			isAnnotation := len(path) > 0 && path[len(path)-1] == "annotations"
			isVariable := len(path) > 1 && path[len(path)-2] == "env" && key == "value"
			// Anything shorter than a certificate is a placeholder.
			if isAnnotation || isVariable || key == "caBundle" && len(value.Value) > 256 {
				fields[argocd.Pointer(inner...)] = value.Value
			} else {
				visit(value, inner)
			}
		}
		for i, item := range yaml.Items(n) {
			visit(item, append(slices.Clip(path), strconv.Itoa(i)))
		}
	}
	visit(o.Get(), nil)
	return fields
}
