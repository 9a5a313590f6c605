package fluxdir

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

const (
	stagesFolder    = "stages"
	inventoryFolder = "inventory"
	maxNameLength   = 63 // Flux puts a Kustomization's name into a label
)

// chain is a release's stages, with the options settled.
type chain struct {
	release *release.Release
	stages  []*stage

	options         Options
	settings        *yaml.Node
	name, namespace string
	path            string
	source          reference
	target          string // where objects with no namespace land
}

type stage struct {
	engine.Stage
	objects []*release.Object
}

func newChain(dir string, r *release.Release, options Options) (*chain, error) {
	c := &chain{release: r, options: options, namespace: cmp.Or(options.Namespace,
		defaultNamespace), target: cmp.Or(r.Namespace, "default")}
	var sourceErr, pathErr, nameErr, settingsErr error
	c.settings, settingsErr = options.settings(dir)
	c.source, sourceErr = options.source()
	c.path, pathErr = options.sourcePath(dir)
	c.name, nameErr = c.chooseName(dir)
	return c, cmp.Or(sourceErr, pathErr, nameErr, settingsErr, c.readStages())
}

func (c *chain) readStages() error {
	main := &stage{Stage: engine.NewStage(engine.ReleasePhase, "", "")}
	c.stages = []*stage{main}
	byName := map[string]*stage{main.Name: main}
	for _, o := range c.release.Objects() {
		at, err := engine.StageOf(o)
		if err != nil {
			return err
		}
		if byName[at.Name] == nil {
			byName[at.Name] = &stage{Stage: at}
			c.stages = append(c.stages, byName[at.Name])
		}
		byName[at.Name].objects = append(byName[at.Name].objects, o)
	}
	slices.SortStableFunc(c.stages, func(a, b *stage) int { return cmp.Compare(a.Phase, b.Phase) })
	var split []*stage
	for _, s := range c.stages {
		split = append(split, s.withAccountsFirst()...)
	}
	c.stages = split
	return nil
}

// withAccountsFirst splits a stage that has a bare Pod. Flux tries all objects
// before it creates any, and the API server refuses a Pod whose account is missing.
func (s *stage) withAccountsFirst() []*stage {
	accounts, rest := &stage{Stage: s.Stage}, &stage{Stage: s.Stage}
	accounts.Name += ".accounts"
	for _, o := range s.objects {
		if o.IsAccount() || o.Is("", "Namespace") {
			accounts.objects = append(accounts.objects, o)
		} else {
			rest.objects = append(rest.objects, o)
		}
	}
	if len(accounts.objects) == 0 ||
		!slices.ContainsFunc(s.objects, func(o *release.Object) bool { return o.Is("", "Pod") }) {
		return []*stage{s}
	}
	return []*stage{accounts, rest}
}

func (c *chain) nameOf(folder string) string {
	return release.Shorten(c.name+"-"+folder, "", maxNameLength)
}

func (c *chain) kustomization(name, folder string, role roles) kustomization {
	return kustomization{
		APIVersion: "kustomize.toolkit.fluxcd.io/v1", Kind: "Kustomization",
		Metadata: metadata{Name: name, Namespace: c.namespace, Labels: map[string]string{
			release.ManagedByLabel: release.ManagedByRehook,
		}},
		Spec: spec{
			SourceRef: c.source, Path: "./" + path.Join(c.path, folder),
			Interval: cmp.Or(c.options.Interval, "10m"), RetryInterval: "1m", Timeout: cmp.Or(c.options.Timeout, "5m"),
		},
		settings: c.settingsOf(role),
	}
}

// root applies the other Kustomizations. It must not wait for them, since they wait for it.
func (c *chain) root() kustomization {
	root := c.kustomization(c.name, stagesFolder, ofRoot)
	root.Spec.Prune = true
	return root
}

// links returns the Kustomizations of the stages, and last the inventory's.
func (c *chain) links() []kustomization {
	var links []kustomization
	link := func(folder string, role roles) *spec {
		k := c.kustomization(c.nameOf(folder), folder, role)
		// Through the root, no stage starts on a revision before the chain itself is of that revision.
		k.Spec.DependsOn = []reference{{Name: c.name}}
		if len(links) > 0 {
			k.Spec.DependsOn = append(k.Spec.DependsOn, reference{Name: links[len(links)-1].Metadata.Name})
		}
		links = append(links, k)
		return &links[len(links)-1].Spec
	}
	var unchecked []reference
	for i, s := range c.stages {
		spec := link(s.Name, ofStages)
		// Flux prunes only what these labels give to the pruning Kustomization.
		spec.CommonMetadata.Labels = map[string]string{
			"kustomize.toolkit.fluxcd.io/name":      c.nameOf(inventoryFolder),
			"kustomize.toolkit.fluxcd.io/namespace": c.namespace,
		}
		switch {
		case s.Phase != engine.ReleasePhase:
			c.awaitHooks(spec, s)
			if s.NoWait && i+1 < len(c.stages) && !c.stages[i+1].NoWait {
				// The workloads can get ready now, and the next hook needs them to.
				spec.Wait, spec.HealthChecks = false,
					append(c.checks(s, func(o *release.Object) bool { return o.IsRunnable() }), unchecked...)
			}
		case c.waitsForRelease():
			c.awaitRelease(spec, s)
		default:
			spec.HealthChecks, unchecked = c.checks(s, engine.IsAwaited), c.checks(s, isAwaited)
		}
	}
	inventory := link(inventoryFolder, ofInventory)
	inventory.Prune, inventory.HealthChecks = true, unchecked
	for i, k := range links {
		// The root would fill in the variables of a stage's patches a first time. Only names to wait for need that.
		if yaml.Get(c.settings, "postBuild") != nil &&
			!slices.ContainsFunc(k.Spec.HealthChecks, func(check reference) bool {
				return strings.Contains(check.Name+check.Namespace, "${")
			}) {
			links[i].Metadata.Annotations = map[string]string{"kustomize.toolkit.fluxcd.io/substitute": "disabled"}
		}
	}
	return links
}
