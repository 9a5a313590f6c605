package scan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/render"
	"github.com/rehook/rehook/internal/render/sdk"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/fetch"
	"github.com/rehook/rehook/internal/yaml"
)

// platform is what is known of Argo CD and its cluster, as far as that changes a judgement.
type platform struct {
	Version, Tracking string
	DiffsOnServer     bool
	Ignored           []finding.IgnoredFields
	WaitsForPod       map[string]bool
}

// Reading names the files from which something was learnt of the cluster.
type Reading struct {
	Topic discover.Topic `json:"topic"`
	Files []string       `json:"files"`
}

// learn reads the platform once, and sets the renderer to its Argo CD.
// On each topic, live objects outrank the repository.
func (w *walk) learn(ctx context.Context, found discover.Found) error {
	if w.platform == nil {
		var facts []discover.Fact
		for _, file := range append(slices.Clip(w.live), yaml.Input{Name: render.StdinName, Data: w.stdin}) {
			facts = append(facts, discover.FactsIn(file.Name, file.Data)...)
		}
		isLive := map[discover.Topic]bool{}
		for _, fact := range facts {
			isLive[fact.Topic] = true
		}
		written := append(w.writtenFacts(), w.renderedFacts(ctx, found)...)
		facts = append(facts, slices.DeleteFunc(written, func(f discover.Fact) bool { return isLive[f.Topic] })...)
		if err := w.adopt(facts); err != nil {
			return err
		}
	}
	w.Renderer.Helm, w.Renderer.ArgoCD = sdk.HelmOfArgoCD(w.platform.Version), w.argoCD
	return nil
}

func (w *walk) writtenFacts() []discover.Fact {
	// The folder of a single file may be any, such as the user's home.
	if _, err := os.Stat(filepath.Join(w.root, ".git")); err != nil && !w.isFolder && w.options.since == "" {
		return nil
	}
	// What this search passes over is not left out of the report.
	finder := &discover.Finder{Repository: w.Repository, Excludes: (&walk{Scanner: w.Scanner}).excludesPath}
	return finder.Facts()
}

// These match the folder from which a repository installs Argo CD itself, and a source that does.
var (
	argoCDFolder = regexp.MustCompile(`^argo-?cd$`)
	argoCDSource = regexp.MustCompile(`\b(?:chart|path)"?: *["']?(?:[\w./-]*/)?argo-?cd/?(?:["',}\s]|$)`)
)

// renderedFacts renders Argo CD's own installation. If that fails, the row of its Application says so.
func (w *walk) renderedFacts(ctx context.Context, found discover.Found) (facts []discover.Fact) {
	isRendered := map[string]bool{}
	read := func(file string, source *application.Release) {
		isRendered[source.Dir()] = true
		rendered, _ := fetch.Within(ctx, w.Timeout, source.Render)
		for _, manifests := range rendered.Files {
			facts = append(facts, discover.FactsIn(file, manifests.Data)...)
		}
	}
	for _, it := range items(found.Objects) {
		if it.Kind == discover.Application && argoCDSource.Match(it.Text) && !w.excludes(it) {
			_, releases, _ := w.open(ctx, it)
			for _, source := range releases {
				read(it.Place.File, source)
			}
		}
	}
	readFolder := func(folder application.Folder, tool application.Tool) {
		if argoCDFolder.MatchString(filepath.Base(folder.Dir())) && !isRendered[folder.Dir()] {
			read(folder.Dir(), w.Renderer.Local(folder, tool))
		}
	}
	for _, chart := range found.Charts {
		readFolder(chart.Folder, application.Helm)
	}
	for _, folder := range found.Opaque {
		readFolder(folder, application.Kustomize)
	}
	return facts
}

// adopt takes the oldest of several versions, since that has the most faults.
func (s *Scanner) adopt(facts []discover.Fact) error {
	settings := discover.Agreed(facts, discover.ArgoCDSettings)
	p := &platform{
		Version: s.options.ArgoCDVersion, Tracking: settings["application.resourceTrackingMethod"],
		DiffsOnServer: discover.Agreed(facts, discover.ArgoCDFlags)["controller.diff.server.side"] == "true",
		WaitsForPod:   map[string]bool{},
	}
	for name, mode := range discover.Agreed(facts, discover.StorageClasses) {
		p.WaitsForPod[name] = mode == release.BindsForPod
	}
	files := map[discover.Topic][]string{}
	for _, fact := range facts {
		if fact.Topic != discover.ArgoCDVersion {
			files[fact.Topic] = append(files[fact.Topic], s.display(fact.File))
			continue
		}
		version, _ := argocd.ParseVersion(fact.Value) // a fact holds a valid one
		if s.options.ArgoCDVersion == "" && (p.Version == "" || !version.Has(argocd.Capability{Since: s.argoCD})) {
			p.Version, s.argoCD, files[fact.Topic] = fact.Value, version, []string{s.display(fact.File)}
		}
	}
	for _, topic := range slices.Sorted(maps.Keys(files)) {
		files[topic] = slices.Compact(slices.Sorted(slices.Values(files[topic])))
		s.readings = append(s.readings, Reading{topic, files[topic]})
	}
	var err error
	if p.Ignored, err = globallyIgnored(settings); err != nil {
		return fmt.Errorf("argocd-cm in %s: %w", strings.Join(files[discover.ArgoCDSettings], ", "), err)
	}
	s.platform = p
	return nil
}

const (
	customizationsKey = "resource.customizations"
	ignoreKeyPrefix   = customizationsKey + ".ignoreDifferences."
)

// globallyIgnored reads argocd-cm's ignoreDifferences, from a key for each kind and from the older key for all.
func globallyIgnored(settings map[string]string) (all []finding.IgnoredFields, err error) {
	older, err := application.Decode[map[string]struct {
		IgnoreDifferences string `json:"ignoreDifferences"`
	}]([]byte(settings[customizationsKey]))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", customizationsKey, err)
	}
	texts := map[string]string{} // by GROUP/KIND or KIND
	for kind, customization := range older {
		texts[kind] = customization.IgnoreDifferences
	}
	for key, text := range settings {
		if kind, is := strings.CutPrefix(key, ignoreKeyPrefix); is {
			texts[cmp.Or(map[string]string{"all": "*/*"}[kind], strings.Replace(kind, "_", "/", 1))] = text
		}
	}
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		entry, err := application.Decode[argocd.IgnoreDifferences]([]byte(texts[key]))
		if err != nil {
			return nil, fmt.Errorf("ignoreDifferences for %s: %w", key, err)
		}
		group, kind, hasGroup := strings.Cut(key, "/")
		if !hasGroup {
			group, kind = "", key
		}
		all = append(all, finding.IgnoredFields{Group: group, Kind: kind, JSONPointers: pointersOf(entry)})
	}
	return all, nil
}
