package explain

import (
	"errors"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

const hidden = "(hidden)"

// edit is the net change to one object.
type edit struct {
	title string
	// lines are those of a unified diff.
	lines []string
}

// change runs from an object as it was read to the object as it is written.
type change struct {
	pipeline.Edit
	rules []string
}

// netChanges joins the edits of each object. A copy has its original's name there, so the text tells them apart.
func netChanges(edits []pipeline.Edit) []*change {
	type state struct {
		object finding.Object
		text   string
	}
	var changes []*change
	latest := map[state]*change{}
	for _, e := range edits {
		c := latest[state{e.Object, e.Before}]
		if delete(latest, state{e.Object, e.Before}); c == nil || e.Before == "" {
			c = &change{Edit: e}
			changes = append(changes, c)
		}
		if c.After, latest[state{e.Object, e.After}] = e.After, c; e.Rule != "" {
			c.rules = append(c.rules, "["+e.Rule+"]")
		}
	}
	return slices.DeleteFunc(changes, func(c *change) bool { return c.Before == c.After })
}

func readEdits(edits []pipeline.Edit) ([]edit, error) {
	var read []edit
	for _, e := range netChanges(edits) {
		title := output.Printable(strings.Join(append(e.rules, e.Object.String()), " "))
		if e.After == "" {
			read = append(read, edit{title: title + " is dropped"})
			continue
		}
		if e.Before == "" {
			title += " is added"
		}
		before, errBefore := withoutSecrets(e.Object, e.Before)
		after, errAfter := withoutSecrets(e.Object, e.After)
		if err := errors.Join(errBefore, errAfter); err != nil {
			return nil, err
		}
		var lines []string
		for line := range strings.Lines(string(diff.Diff("", []byte(before), "", []byte(after)))) {
			lines = append(lines, output.Printable(strings.TrimRight(line, "\r\n")))
		}
		// The first three lines name files.
		read = append(read, edit{title: title, lines: lines[min(3, len(lines)):]})
	}
	return read, nil
}

// withoutSecrets writes a Secret anew, with no values and no comments, which may hold them too.
func withoutSecrets(o finding.Object, text string) (string, error) {
	if o.Kind != "Secret" || text == "" {
		return text, nil
	}
	s, err := yaml.Read(yaml.ParseAll, yaml.Input{Name: o.String(), Data: []byte(text)})
	if err != nil || len(s.Manifests()) != 1 {
		return "", errors.New(o.String() + " cannot be shown without its values")
	}
	root := yaml.Detach(s.Manifests()[0].Get())
	for field, value := range yaml.Fields(root) {
		switch {
		case field == "apiVersion" || field == "kind" || field == "metadata" || field == "type" || field == "immutable":
		case yaml.IsMap(value):
			for i := 1; i < len(value.Content); i += 2 {
				value.Content[i] = yaml.String(hidden)
			}
		default:
			yaml.Set(root, field, yaml.String(hidden))
		}
	}
	// Tools keep whole copies of an object in annotations.
	annotations := yaml.Get(root, "metadata", "annotations")
	for key := range yaml.Fields(annotations) {
		if domain, _, _ := strings.Cut(key, "/"); !isDirective(domain) {
			yaml.Set(annotations, key, yaml.String(hidden))
		}
	}
	written, err := yaml.Marshal(root)
	return string(written), err
}

func isDirective(domain string) bool {
	switch domain {
	case "helm.sh", "argocd.argoproj.io", "rehook", "kustomize.toolkit.fluxcd.io", "cli-utils.sigs.k8s.io",
		"client.lifecycle.config.k8s.io":
		return true
	}
	return false
}
