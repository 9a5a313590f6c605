package volatile

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// compareUpgrade notes what .Release.IsUpgrade and its like change between an install and the upgrade after it.
func (p prober) compareUpgrade(changes *release.Changes, install, upgrade []byte) {
	before, after, err := loadApart(install, upgrade, p.request.Namespace)
	// Helm's message is left out, since a chart may print any value in it.
	if changes.UpgradeFails = upgrade == nil || err != nil; changes.UpgradeFails {
		return
	}
	isUnrelated := func(o *object) bool {
		return !o.IsOfSync() || !p.templates().UsesOf(o.Place.Template).Has(ReleaseState)
	}
	before = slices.DeleteFunc(before, isUnrelated)
	partners, added := Pair(before, slices.DeleteFunc(after, isUnrelated))
	changes.OnlyAtUpgrade = added
	for _, o := range before {
		upgraded := release.Upgraded{IsGone: partners[o] == nil}
		if !upgraded.IsGone {
			upgraded = upgradeOf(o, partners[o], changes.Fields[o.Identity()])
		}
		if _, known := changes.AtUpgrade[o.Identity()]; !known && (upgraded.IsGone || len(upgraded.Fields) > 0) {
			changes.AtUpgrade[o.Identity()] = upgraded
		}
	}
}

// upgradeOf leaves out the fields that change at each render anyway.
func upgradeOf(o, other *object, changing []release.ChangingField) (upgraded release.Upgraded) {
	for _, path := range Differences(o.Get(), other.Get()) {
		if slices.ContainsFunc(changing, func(f release.ChangingField) bool { return slices.Equal(f.Path, path) }) {
			continue
		}
		field := argocd.Pointer(path...)
		upgraded.IsRenamed = upgraded.IsRenamed || release.ChangingField{Path: path}.IsName()
		// People know an item of a list, such as a variable, by its name and not by its place.
		if n := len(path) - 1; n > 1 {
			item, _ := release.ChangingField{Path: path[:n]}.In(o.Get())
			if _, err := strconv.Atoi(path[n-1]); err == nil && yaml.Text(item, "name") != "" {
				field += " (" + yaml.Text(item, "name") + ")"
			}
		}
		upgraded.Fields = append(upgraded.Fields, field)
	}
	return upgraded
}

// renderNext returns the first upgrade, with the first render's random values where the renderer can repeat them.
func (p prober) renderNext() []byte {
	request := p.request
	request.IsUpgrade, request.Revision, request.Replay = true, 2, p.first.Calls
	rendered, _ := p.renderer.Render(p.ctx, request) // no manifests stand for the failure
	return rendered.Manifests
}

// usesReleaseState reports whether a template of an object asks if this is an install, or for the revision.
func (p prober) usesReleaseState(cause Cause) bool {
	if p.request.IsUpgrade || !p.mentions("Release.Revision", "Release.IsInstall", "Release.IsUpgrade") {
		return false
	}
	for name := range p.first.Templates {
		base := path.Base(name)
		if !strings.HasPrefix(base, "_") && base != "NOTES.txt" && p.templates().UsesOf(name).Has(cause) {
			return true
		}
	}
	return false
}
