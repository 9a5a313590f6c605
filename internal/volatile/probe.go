// Package volatile finds what a chart renders differently each time, or for an
// engine than for Helm. Its findings name fields, and never hold their values.
package volatile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Probed is a chart's render, and what another render would change in it.
type Probed struct {
	Rendered
	Changes *release.Changes

	prober prober
}

// UsesOf returns what one of the chart's templates may use.
func (p Probed) UsesOf(template string) Uses { return p.prober.templates().UsesOf(template) }

// Probe renders a chart. If that used the clock or a random function it renders again, pinned, to see which fields they
// feed. If the chart uses those with lookup, or asks whether this is an install, it also renders the upgrade.
func Probe(ctx context.Context, renderer Renderer, request Request) (Probed, error) {
	first, err := renderer.Render(ctx, request)
	if err != nil {
		return Probed{Rendered: first}, err
	}
	request.Namespace = cmp.Or(request.Namespace, first.Namespace)
	p := prober{ctx: ctx, renderer: renderer, request: request, first: first}
	p.templates = sync.OnceValue(func() *Templates {
		if first.parsed != nil {
			return first.parsed
		}
		return ReadTemplates(first.Templates)
	})

	var second Rendered
	var isPinned bool
	var beside sync.WaitGroup
	if first.Varies {
		beside.Go(func() { second, isPinned, err = p.renderAgain() })
	}
	changes := &release.Changes{AtUpgrade: map[release.Identity]release.Upgraded{}}
	var upgrade, next []byte
	var isUpgrade bool
	if first.Varies {
		upgrade, isUpgrade = p.renderUpgrade()
	}
	p.readUses(changes)
	// The pinned upgrade shows all but the revision, and spares a render.
	asks := p.usesReleaseState(ReleaseState)
	isShown := isUpgrade && !p.usesReleaseState(Revision)
	if asks && !isShown {
		next = p.renderNext()
	}
	if beside.Wait(); !isPinned {
		upgrade = nil
	}
	if first.Varies && err == nil {
		changes.Fields, err = p.compare(second, isPinned, upgrade)
	}
	switch {
	case err != nil:
		return Probed{}, fmt.Errorf("rendering a second time: %w", err)
	case !asks:
	case !isShown:
		p.compareUpgrade(changes, first.Manifests, next)
	case isPinned:
		p.compareUpgrade(changes, second.Manifests, upgrade)
	}
	return Probed{first, changes, p}, nil
}

type prober struct {
	ctx       context.Context
	renderer  Renderer
	request   Request
	first     Rendered
	templates func() *Templates
}

// readUses notes what only the templates' text tells.
func (p prober) readUses(changes *release.Changes) {
	if !p.first.LooksUp && (!p.mentions("Release.Revision") || !bytes.Contains(p.first.Manifests, []byte("Job"))) {
		return
	}
	r, err := Load(p.first.Manifests, p.request.Namespace)
	if err != nil {
		return // whoever reads the manifests next reports it
	}
	changes.LooksUp = map[release.Identity]bool{}
	for _, o := range r.Objects() {
		mayBeNamed := o.IsJob() && o.Tracked && firstRevision().MatchString(o.Name)
		if p.first.LooksUp || mayBeNamed {
			uses := p.templates().UsesOf(o.Place.Template)
			changes.LooksUp[o.Identity()] = p.first.LooksUp && uses.Has(Lookups)
			// The program helm cannot be asked for a later revision.
			if mayBeNamed && uses.Has(Revision) {
				changes.AtUpgrade[o.Identity()] = release.Upgraded{IsRenamed: true}
			}
		}
	}
}

var firstRevision = release.Pattern(`(^|\D)0*1($|\D)`)

func (p prober) mentions(texts ...string) bool {
	for _, template := range p.first.Templates {
		if slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(template, []byte(text)) }) {
			return true
		}
	}
	return false
}

func (p prober) renderAgain() (again Rendered, isPinned bool, err error) {
	pinned := p.request
	pinned.Pinned = true
	if again, err = p.renderer.Render(p.ctx, pinned); err == nil {
		if _, _, err := loadApart(again.Manifests, p.first.Manifests, p.request.Namespace); err == nil {
			return again, true, nil
		}
	}
	// A chart may refuse a pinned value, as by checking a certificate. A plain render still shows what is random.
	again, err = p.renderer.Render(p.ctx, p.request)
	return again, false, err
}

// renderUpgrade returns a pinned render in which lookup finds the first, or nil if that could tell nothing.
func (p prober) renderUpgrade() (manifests []byte, isUpgrade bool) {
	upgrade := p.request
	upgrade.Pinned, upgrade.IsUpgrade = true, true
	if p.first.LooksUp {
		upgrade.Cluster = Installed(p.first, p.request.Namespace)
	} else if p.request.IsUpgrade || !p.mentions("Release.IsInstall", "Release.IsUpgrade") {
		return nil, false
	}
	rendered, err := p.renderer.Render(p.ctx, upgrade)
	if err != nil && p.first.LooksUp && !p.request.IsUpgrade {
		// Some charts refuse an upgrade for want of an object that only a cluster has.
		upgrade.IsUpgrade = false
		rendered, _ = p.renderer.Render(p.ctx, upgrade)
	}
	return rendered.Manifests, err == nil
}

func (p prober) compare(
	second Rendered, isPinned bool, upgrade []byte,
) (map[release.Identity][]release.ChangingField, error) {
	objects, others, err := loadApart(p.first.Manifests, second.Manifests, p.request.Namespace)
	if err != nil {
		return nil, err
	}
	kept := p.differencesFrom(second.Manifests, upgrade)
	var unpinned differing
	if second.PartlyPinned {
		third, _, err := p.renderAgain()
		if err != nil {
			return nil, err
		}
		unpinned = p.differencesFrom(second.Manifests, third.Manifests)
	}
	pinned, err := Load(second.Manifests, p.request.Namespace)
	if err != nil {
		return nil, err
	}
	hides := holdsGuessableSecret(pinned)
	return changingFields(objects, others, func(f *release.ChangingField, o, other *object) {
		value, _ := f.In(o.Get())
		again, _ := f.In(other.Get())
		switch {
		case !isPinned:
			f.Once = f.Once || p.templates().UsesOf(o.Place.Template).Has(Lookups)
		case unpinned.has(other, f.Path):
			f.Once = f.Once || upgrade != nil && bytes.Contains(upgrade, []byte(yaml.Text(value)))
		default:
			f.Once, f.Pinned, f.Inputs = f.Once || kept.has(other, f.Path), again, inputsOf(f.Path, again)
			if hides {
				hideHashes(f, o)
			}
		}
	}), nil
}

// differing holds, for the objects of a render, the pointers at which another render differs. "" is the whole object.
type differing map[release.Identity]map[string]bool

func (p prober) differencesFrom(base, other []byte) differing {
	if other == nil {
		return nil
	}
	objects, others, err := loadApart(base, other, p.request.Namespace)
	if err != nil {
		return nil
	}
	partners, _ := Pair(objects, others)
	d := differing{}
	for _, o := range objects {
		pointers := map[string]bool{"": partners[o] == nil}
		if partners[o] != nil {
			for _, path := range Differences(o.Get(), partners[o].Get()) {
				pointers[argocd.Pointer(path...)] = len(path) > 0
			}
			for _, path := range lacking(o.Get(), partners[o].Get(), nil) {
				pointers[argocd.Pointer(path...)] = true
			}
		}
		d[o.Identity()] = pointers
	}
	return d
}

// lacking returns the paths of the scalars in a's maps that b does not have.
func lacking(a, b *yaml.Node, at []string) (paths [][]string) {
	if yaml.IsScalar(a) && b == nil {
		return [][]string{at}
	}
	others := map[string]*yaml.Node{}
	for key, value := range yaml.Fields(b) {
		others[key] = value
	}
	for key, value := range yaml.Fields(a) {
		paths = append(paths, lacking(value, others[key], append(slices.Clip(at), key))...)
	}
	return paths
}

func (d differing) has(o *object, path []string) bool {
	pointers := d[o.Identity()]
	return pointers[""] || pointers[argocd.Pointer(path...)]
}
