package invariants

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rehook/rehook/internal/property"
	"github.com/rehook/rehook/transform"
)

// The kinds that hold data, or of which nothing is known.
var dataKinds = [][2]string{
	{"example.org/v1", "Ledger"}, {"example.org/v1", "Ledger"}, {"snapshot.storage.k8s.io/v1", "VolumeSnapshot"},
	{"v1", "Secret"}, {"v1", "ConfigMap"},
	{"v1", "PersistentVolumeClaim"}, {"coordination.k8s.io/v1", "Lease"},
	{"apiextensions.k8s.io/v1", "CustomResourceDefinition"},
}

func (g generator) lifetimes() string {
	release := "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: app}\n"
	for i := range rapid.IntRange(1, 5).Draw(g.T, "objects") {
		kind := rapid.SampledFrom(append([][2]string{{"batch/v1", "Job"}}, dataKinds...)).Draw(g.T, "kind")
		name, annotations, body := fmt.Sprintf("name: o%d", i), []string{"made: here"}, ""
		if events := g.some("events", 0, 3,
			append([]string{"pre-delete", "post-delete"}, syncEvents...)...); len(events) > 0 {
			annotations = append(annotations, fmt.Sprintf("%s: %q", helmHook, strings.Join(events, ",")))
			if policies := g.some("policies", 0, 2, "hook-failed", "never", "before-hook-creation",
				"hook-succeeded"); len(policies) > 0 {
				annotations = append(annotations, fmt.Sprintf("%s: %q", helmPolicy, strings.Join(policies, ",")))
			}
			annotations = append(annotations,
				g.pick("author", "a: b", "a: b", "a: b", argoPolicy+": HookFailed", argoHook+": PreSync"))
			if kind[1] == "VolumeSnapshot" && rapid.Bool().Draw(g.T, "generated") {
				name = fmt.Sprintf("generateName: o%d-", i)
			}
		}
		annotations = append(annotations, g.pick("keep", "c: d", "c: d", "helm.sh/resource-policy: keep"))
		if kind[1] == "Job" {
			body = "spec: {template: {spec: {containers: [{name: main, image: example.org/shop}]}}}\n"
		}
		release += fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata:\n  %s\n  annotations: {%s}\n%s", kind[0],
			kind[1], name, strings.Join(annotations, ", "), body)
	}
	return tagged(release)
}

// outcome is what one step has left and created, by tag.
type outcome struct {
	step string
	// kept holds the objects that were there before the step and are untouched, and what the deletion has made and
	// left.
	kept, created map[string]bool
}

func play(p player, all []*manifest, ending string) []outcome {
	c := &cluster{live: map[identity]string{}}
	var outcomes []outcome
	for _, step := range []string{"install", "upgrade", ending} {
		before := maps.Clone(c.live)
		c.step, c.created = step, map[string]bool{}
		switch step {
		case "install", "upgrade":
			p.apply(c, all, step)
		case "failed upgrade":
			p.fail(c, all)
		case "prune":
			p.prune(c, all)
		case "delete":
			p.uninstall(c, all)
		}
		kept := map[string]bool{}
		for id, origin := range c.live {
			tag, _, _ := strings.Cut(origin, " ")
			kept[tag] = kept[tag] || before[id] == origin || step == "delete"
		}
		outcomes = append(outcomes, outcome{step, kept, c.created})
	}
	return outcomes
}

// TestThreeWays plays each release under Helm, under the engine alone, and under the engine behind rehook.
func TestThreeWays(t *testing.T) {
	for engine, p := range map[transform.Engine]player{
		transform.ArgoCD: argoPlayer{}, transform.Flux: stagedPlayer{}, transform.Plain: stagedPlayer{},
	} {
		t.Run(string(engine), func(t *testing.T) {
			property.Check(t, 500, func(t *rapid.T) {
				g := generator{t}
				input, ending := g.lifetimes(), g.pick("ending", "failed upgrade", "prune", "delete")
				r := run{reporter: t, options: transform.Options{Engine: engine, Namespace: "shop", Accept: allRules()}}
				r.options.AnnotationsOnly = engine == transform.ArgoCD && rapid.Bool().Draw(t, "no helpers")
				var output string
				output, r.findings = transformText(t, input, r.options)
				t.Log(input, output)
				var inErr, outErr error
				r.in, inErr = parse(input, "shop")
				r.out, outErr = parse(output, "shop")
				if err := cmp.Or(inErr, outErr); err != nil {
					t.Fatal(err)
				}
				helm, alone, behind := play(helmPlayer{}, r.in, ending), play(p, r.in, ending), play(p, r.out, ending)
				for i := range helm {
					for _, m := range r.in[1:] {
						r.compare(m, helm[i], alone[i], behind[i])
					}
				}
			})
		})
	}
}

func (r *run) compare(m *manifest, helm, alone, behind outcome) {
	if m.runs() {
		// With no hooks, a Job runs again only for a release that has changed.
		if !r.isStaged() && helm.created[m.tag] && alone.created[m.tag] && !behind.created[m.tag] {
			r.Errorf("at %s, %s runs under Helm and under the engine alone, but not behind rehook", helm.step, m)
		}
		return
	}
	switch {
	case !helm.kept[m.tag] || behind.kept[m.tag]:
	case r.isStaged() && !m.has(helmHook, syncEvents...) && m.Annotations[helmHook] != "":
		// The engine has no step at deletion, so it was never made.
		if !r.predicts("skipped", m) {
			r.Errorf("%s is silently left out", m)
		}
	case alone.kept[m.tag]:
		r.Errorf("at %s, Helm and the engine alone keep %s, and behind rehook it is lost", helm.step, m)
	case m.Annotations[argoHook]+m.Annotations[argoPolicy] == "":
		// Only what its author has told Argo CD to do may differ from Helm.
		r.Errorf("at %s, Helm keeps %s, and behind rehook it is lost", helm.step, m)
	}
}
