package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/edit"
	"github.com/rehook/rehook/internal/scan/fetch"
	"github.com/rehook/rehook/internal/yaml"
)

// sparedFolder is hidden, so that no git generator makes an Application of it.
const sparedFolder = ".spared"

// BackOut is what it takes to remove rehook from one Application, and lose nothing.
type BackOut struct {
	Patch
	row *Row
	// spared holds the former hooks that rehook keeps, and remade those that hold no data.
	spared, remade []*release.Object
	// harms is what else Argo CD alone does.
	harms    []finding.Finding
	settings edit.Settings
	// source is the one to add, and refused why the Application's file has no edit.
	source  *yaml.Node
	refused error
}

// BackOut renders the Application of that name, and works out the patch. Of the objects that two sources render,
// Argo CD takes the later one. So one more source replaces each former hook by a stub that no sync applies.
func (s *Scanner) BackOut(ctx context.Context, name string) (*BackOut, error) {
	w, found, err := s.start(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer w.Renderer.Close()
	it, err := w.find(ctx, found, name)
	if err != nil {
		return nil, fmt.Errorf("--back-out: %w", err)
	}
	if it.Kind != discover.Application {
		return nil, fmt.Errorf("--back-out: %s is of the kind %s; name an Application", name, it.Kind)
	}
	b := &BackOut{Patch: Patch{s, map[string][]byte{}, application.Edits{}}, row: w.newRow(it)}
	if err := b.judge(ctx, w); err != nil {
		return nil, fmt.Errorf("%s was not rendered, so what it would lose is not known: %s", name, w.reason(err))
	}
	if !slices.ContainsFunc(b.row.sources, judgedSource.hasRehook) {
		return nil, fmt.Errorf("--back-out: %s does not use rehook", name)
	}
	return b, b.edit(ctx, w)
}

func (b *BackOut) judge(ctx context.Context, w *walk) error {
	app, releases, err := w.open(ctx, b.row.item)
	if err != nil {
		return err
	}
	b.row.app, w.keepsSubjects = app, true
	for _, source := range releases {
		j, err := fetch.Within(ctx, w.Timeout, func(ctx context.Context) (judgedSource, error) {
			return w.judge(ctx, b.row, source)
		})
		if err != nil {
			return err
		}
		if b.row.sources = append(b.row.sources, j); !j.hasRehook() {
			continue
		}
		behind, err := j.subject.Behind.Output(j.options.Namespace)
		if err != nil {
			return err
		}
		tracked, isSpared := map[release.Key]*release.Object{}, map[finding.Object]bool{}
		for _, o := range behind.Select(func(o *release.Object) bool { return !argocd.Read(o).Hook }) {
			tracked[o.Key] = o
		}
		for _, o := range j.subject.Alone.Chart.Objects() {
			switch now := tracked[o.Key]; {
			case now == nil || !argocd.Read(o).Hook:
				continue
			case argocd.HasSyncOption(now, argocd.NoPrune):
				b.spared, isSpared[o.Describe()] = append(b.spared, o), true
			default:
				b.remade = append(b.remade, o)
			}
			delete(tracked, o.Key) // two hooks may have one name
		}
		rest := slices.DeleteFunc(j.subject.Alone.Findings, func(f finding.Finding) bool { return isSpared[f.Object] })
		for i := range rest {
			rest[i].Accepted = false // it was accepted behind rehook
		}
		b.settings = b.settings.With(toEdit(finding.MergeSettings(rest)))
		b.harms = append(b.harms, slices.DeleteFunc(rest, func(f finding.Finding) bool {
			return !f.Harmful || !toEdit(f.Settings).IsZero()
		})...)
	}
	return nil
}

func (b *BackOut) edit(ctx context.Context, w *walk) (err error) {
	if len(b.spared) > 0 {
		if err := b.addStubs(ctx, w); err != nil {
			return err
		}
	}
	row, file := b.row, b.row.item.Place.File
	switch {
	case row.Via != "":
		b.refused = errors.New(row.Via + " makes it")
	case row.item.IsLive || b.scanner.stdin != nil:
		b.refused = errors.New("no file of the repository holds it")
	case slices.ContainsFunc(row.sources, func(j judgedSource) bool { return j.source.IsPlugin }):
		b.refused = errors.New("it uses the plugin")
	default:
		if b.original[file], err = os.ReadFile(file); err != nil {
			return err
		}
		index := row.item.Place.Index
		edited, refused := edit.File(b.original[file], map[int]edit.Change{index: edit.BackOut(b.settings, b.source)})
		if b.refused = refused[index]; b.refused == nil {
			b.edits[file] = edited
		}
	}
	return nil
}

func (b *BackOut) addStubs(ctx context.Context, w *walk) error {
	var stubs []string
	for _, o := range b.spared {
		stub := yaml.Map("apiVersion", yaml.Text(o.Get("apiVersion")), "kind", o.Kind)
		metadata := yaml.Map("name", o.Name)
		if namespace := yaml.Text(o.Get("metadata", "namespace")); namespace != "" {
			yaml.Set(metadata, "namespace", yaml.String(namespace))
		}
		// With the hook Skip, a server-side diff would still try to apply the stub.
		yaml.Set(metadata, "annotations", yaml.Map("helm.sh/hook", "test"))
		yaml.Set(stub, "metadata", metadata)
		text, _ := yaml.Marshal(stub) // it holds only texts
		stubs = append(stubs, string(text))
	}
	name := strings.ReplaceAll(CLIName(b.row.app), "/", "_")
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is not a valid name for an Application", name)
	}
	folder := path.Join(sparedFolder, name)
	file := filepath.Join(b.scanner.root, folder, "spared.yaml")
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s is there already; remove it if no Application uses it", b.scanner.display(file))
	}
	const why = "# Argo CD ignores test hooks. These replace the chart's own, so that the live objects stay.\n"
	b.edits[file] = []byte(why + strings.Join(stubs, "---\n"))
	address, revision := b.repository(ctx, w)
	if address == "" {
		return errors.New("the patch needs the address of a git repository: run this in a clone, or give --map")
	}
	// The user of an SSH address is no secret, and is needed.
	if strings.HasPrefix(address, "http") {
		address = fetch.Redact(address)
	}
	b.source = yaml.Map("repoURL", address, "targetRevision", revision, "path", folder)
	return nil
}

// repository returns the scanned repository as the Application knows it, or else as git or --map does.
func (b *BackOut) repository(ctx context.Context, w *walk) (address, revision string) {
	const defaultBranch = "HEAD"
	isOurs := func(address string) bool { return w.options.Fetch.Folders[fetch.Identity(address)] == w.root }
	_, addresses := fetch.WorkingTree(ctx, w.root)
	for _, source := range b.row.app.Spec.AllSources() {
		if !isOurs(source.RepoURL) {
			continue
		}
		// A pinned revision is not the working tree, and will not get the commit.
		tree, err := w.fetcher.Git(ctx, source.RepoURL, source.TargetRevision)
		if err == nil && tree.Dir == w.root {
			return source.RepoURL, cmp.Or(source.TargetRevision, defaultBranch)
		}
		addresses = slices.Insert(addresses, 0, source.RepoURL)
	}
	addresses = append(addresses, slices.Sorted(maps.Keys(w.options.Flags.Map))...)
	if i := slices.IndexFunc(addresses, isOurs); i >= 0 {
		return addresses[i], defaultBranch
	}
	return "", ""
}

// Explain says what the patch does, and what is left to do.
func (b *BackOut) Explain(w io.Writer) error {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintln(&out, output.Printable(fmt.Sprintf(format, args...))) }
	if len(b.spared) == 0 {
		line("Without rehook, Argo CD would delete no object of %s that holds data.", b.row.Name)
	} else {
		line("Without rehook, Argo CD would take these objects of %s for hooks again, and delete them:", b.row.Name)
		for _, o := range b.spared {
			line("  %s", o.Describe())
		}
		line("The patch adds a source that hides them from Argo CD. They stay, but a new cluster lacks them.")
	}
	if len(b.remade) > 0 {
		line("These hold no data, so the patch lets Argo CD delete them and create them again at each sync:")
	}
	for _, o := range b.remade {
		line("  %s", o.Describe())
	}
	for _, g := range finding.Groups(b.harms) {
		line("Argo CD alone also does this to %s: %s", cmp.Or(strings.Join(g.Names(), ", "), b.row.Name), g.Message)
	}
	if b.refused == nil {
		line("Apply the whole patch with git apply, and push it as one commit.")
	} else {
		line("The patch does not edit the Application: %v. In the same commit, remove rehook from it.", b.refused)
		if b.source != nil {
			source, _ := yaml.Marshal(yaml.List(b.source)) // it holds only texts
			line("List its source under spec.sources, and add this one last:")
			out.WriteString(strings.Join(printable(string(source)), "\n") + "\n")
		}
		if snippet := edit.Snippet(b.settings, 0); snippet != "" {
			line("Add these settings, which keep its generated values:")
			out.WriteString(strings.Join(printable(snippet), "\n") + "\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
