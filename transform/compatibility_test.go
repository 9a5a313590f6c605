package transform_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/rehook/rehook/transform"
)

// This file is a program written against the API of commit bdb69de. It may grow, and changes only by an
// upgrade step of the changelog: it sets AnnotationsOnly, which was the default then.

var (
	_ func(transform.Options, ...transform.Input) (transform.Result, error) = transform.Run
	_ func() []transform.Rule                                               = transform.Rules
	_ func(transform.Options) error                                         = transform.Options.Validate
	_ func(transform.Finding, bool) bool                                    = transform.Finding.Fails
	_ kio.Filter                                                            = transform.Filter{}
	_ fmt.Stringer                                                          = transform.Object{}

	// These can be compared, and serve as keys.
	_ map[transform.Object]map[transform.Match]map[transform.Edit]bool
)

const releasedJob = `# Source: shop/templates/report.yaml
apiVersion: batch/v1
kind: Job
metadata:
  name: report
  namespace: shop
  annotations:
    helm.sh/hook: post-upgrade
spec:
  ttlSecondsAfterFinished: 5
  template:
    spec:
      containers: [{name: main, image: main}]
`

func TestReleasedRun(t *testing.T) {
	var edits []transform.Edit
	minTTL := 77
	options := transform.Options{
		MinTTL: &minTTL, AnnotateWarnings: true, OnEdit: func(e transform.Edit) { edits = append(edits, e) },
	}
	options.AnnotationsOnly = true
	input := transform.Input{Name: "shop.yaml", Data: []byte(releasedJob)}
	job := transform.Object{APIVersion: "batch/v1", Kind: "Job", Namespace: "shop", Name: "report", File: "shop.yaml",
		Line: 2, Template: "shop/templates/report.yaml"}

	result, err := transform.Run(options, input)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"ttlSecondsAfterFinished: 77", "argocd.argoproj.io/hook: PostSync", "rehook/warning.one-sided",
	} {
		if !bytes.Contains(result.Manifests, []byte(want)) {
			t.Errorf("no %q in\n%s", want, result.Manifests)
		}
	}
	if !slices.ContainsFunc(result.Findings, func(f transform.Finding) bool {
		return f.Rule == "one-sided" && f.Severity == transform.Warning && f.Object == job &&
			slices.Contains(f.Effects, "extra") && f.Fails(true) && !f.Fails(false)
	}) {
		t.Errorf("no one-sided warning in %+v", result.Findings)
	}
	if !slices.ContainsFunc(edits, func(e transform.Edit) bool {
		return e.Rule == "ttl" && e.Object == job && strings.Contains(e.Before, "Finished: 5") &&
			strings.Contains(e.After, "Finished: 77")
	}) {
		t.Errorf("no edit of the TTL in %+v", edits)
	}

	options.Strict = true
	if result, err := transform.Run(options, input); !errors.Is(err, transform.ErrFindings) ||
		result.Manifests != nil || len(result.Findings) == 0 {
		t.Errorf("a strict run gives %+v and %v", result, err)
	}
	if _, err := transform.Run(transform.Options{}, transform.Input{Data: []byte("a: [")}); err == nil ||
		errors.Is(err, transform.ErrFindings) {
		t.Errorf("bad input gives %v", err)
	}
}

func TestReleasedFilter(t *testing.T) {
	var rules []string
	node := yaml.MustParse(releasedJob)
	before := node.MustString()
	nodes, err := transform.Filter{Options: transform.Options{AnnotationsOnly: true},
		Report: func(f transform.Finding) { rules = append(rules, f.Rule) }}.Filter([]*yaml.RNode{node})
	if err != nil {
		t.Fatal(err)
	}
	if len(nodes) != 1 || nodes[0].GetAnnotations()["argocd.argoproj.io/hook"] != "PostSync" ||
		!slices.Contains(rules, "one-sided") || node.MustString() != before {
		t.Errorf("%d nodes, findings %v, and the input is now\n%s", len(nodes), rules, node.MustString())
	}
}

func TestReleasedOptions(t *testing.T) {
	const text = `{namespace: a, engine: flux, argocdVersion: "2.13", lifecycle: install, wait: true, exact: true, releaseName: b,
  helperImage: c, sidecars: native, event: test, minTTL: 7, accept: [ttl], disable: [state], strict: true, allowEmpty: true,
  overrides: [{match: {kind: Job, name: d, event: test}, drop: true, leaveAlone: true, events: [test], ordinary: true,
    run: on-change, disable: [ttl], accept: [state]}]}`
	wait, minTTL := true, 7
	want := transform.Options{
		Namespace: "a", Engine: transform.Flux, ArgoCDVersion: "2.13", Lifecycle: string("install"), Wait: &wait,
		Exact: true, ReleaseName: "b",
		HelperImage: "c", Sidecars: string("native"), Event: string("test"), MinTTL: &minTTL, Accept: []string{"ttl"},
		Disable: []string{"state"},
		Strict:  true, AllowEmpty: true,
		Overrides: []transform.Override{{
			Match: transform.Match{Kind: "Job", Name: "d", Event: string("test")},
			Drop:  true, LeaveAlone: true, Events: []string{"test"}, Ordinary: true, Run: string("on-change"),
			Disable: []string{"ttl"}, Accept: []string{"state"},
		}},
	}
	var got transform.Options
	if err := yaml.Unmarshal([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, with error %v", got, err)
	}
	if want.Validate() == nil {
		t.Error("an override that both drops and leaves alone is valid")
	}
	for name, engine := range map[string]transform.Engine{
		"argocd": transform.ArgoCD, "helm": transform.Helm, "flux": transform.Flux, "plain": transform.Plain,
	} {
		if err := (transform.Options{Engine: engine}).Validate(); err != nil || string(engine) != name {
			t.Errorf("engine %s is %q, with error %v", name, engine, err)
		}
	}
}

func TestReleasedJSON(t *testing.T) {
	const text = `{"findings": [{"rule": "a", "severity": "error", "accepted": true, "related": [{"name": "b"}],
		"object": {"apiVersion": "v1", "kind": "Pod", "namespace": "c", "name": "d", "file": "e", "line": 3, "template": "f"},
		"message": "g", "remedy": "h", "effects": ["stuck"], "snippet": "i"}, {"severity": "warning"}, {"severity": "note"}],
		"rule": {"id": "a", "action": "b", "reason": "c", "remedy": "d", "engines": ["flux"], "required": true}}`
	type document struct {
		Findings []transform.Finding
		Rule     transform.Rule
	}
	want := document{
		Findings: []transform.Finding{{
			Rule: string("a"), Severity: transform.Error, Accepted: true, Related: []transform.Object{{Name: "b"}},
			Object: transform.Object{
				APIVersion: "v1", Kind: "Pod", Namespace: "c", Name: "d", File: "e", Line: 3, Template: "f",
			},
			Message: "g", Remedy: "h", Effects: []string{"stuck"}, Snippet: "i",
		}, {Severity: transform.Warning}, {Severity: transform.Severity("note")}},
		Rule: transform.Rule{
			ID: string("a"), Action: "b", Reason: "c", Remedy: "d", Engines: []string{"flux"}, Required: true,
		},
	}
	var got document
	if err := json.Unmarshal([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) ||
		got.Findings[2].Severity != transform.Note {
		t.Errorf("got %+v, with error %v", got, err)
	}
	if name := want.Findings[0].Object.String(); name != "Pod/d" {
		t.Errorf("the object is called %s", name)
	}
	if !slices.ContainsFunc(transform.Rules(), func(r transform.Rule) bool {
		return r.ID == "ttl" && slices.Contains(r.Engines, "argocd") && !r.Required
	}) {
		t.Error("the rule ttl is not described")
	}
}
