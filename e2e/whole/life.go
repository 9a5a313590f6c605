package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/testbed"
)

type step string

const (
	install  step = "install"
	rest     step = "rest"
	upgrade  step = "upgrade"
	choose   step = "setting values"
	deletion step = "deletion"
)

type harmKind string

const (
	stuck    harmKind = "stuck"
	restless harmKind = "restless"
	// undone: self-heal has reset what another writer owns.
	undone harmKind = "undone"
	// rotated: a Secret's key has changed where Helm kept it.
	rotated harmKind = "rotated"
	// frozen: a value that the user set has not arrived, or has restarted no pods.
	frozen harmKind = "frozen"
)

type harm struct {
	kind harmKind
	step step
	// detail names the objects as KIND/NAME.
	detail string
}

func (h harm) String() string { return fmt.Sprintf("%s at %s: %s", h.kind, h.step, h.detail) }

// field is a key of a Secret or a ConfigMap, or with no key a workload's pods.
type field struct{ kind, name, key string }

func (f field) String() string { return strings.TrimSpace(f.kind + "/" + f.name + " " + f.key) }

// life is what became of a release.
type life struct {
	harms []harm
	// changes holds the new value of each field that a step has changed. A step that was not reached is missing.
	changes map[step]map[field]string
	// settings are those of its Application.
	settings []string
}

// live takes a chart through its steps, until one is stuck or does not come to rest.
func (s *site) live(ctx context.Context, c *chart, col column) (*life, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l := &life{changes: map[step]map[field]string{}}
	external, err := c.external()
	if err != nil {
		return nil, err
	}
	s.bed.Kubelet.Configure(c.name, kubelet.Behaviour{External: external})
	if err := s.bed.CreateNamespace(ctx, c.name); err != nil {
		return nil, err
	}
	var e engine = helmRelease{s.bed, c.name}
	if col.argoCD {
		app, err := newApplication(ctx, s, c, col)
		if err != nil {
			return nil, err
		}
		e, l.settings = app, app.settings()
		defer func() {
			// One that never rests would take the processor from the others.
			if app.Application != nil {
				_ = app.Abandon(ctx)
			}
		}()
	}
	others := &writers{site: s, namespace: c.name, render: c.render,
		written: map[manifest.ID]bool{}, patched: map[types.UID]bool{}}
	go others.run(ctx)

	var before map[field]string
	for _, at := range []step{install, rest, upgrade, choose} {
		if at == choose && c.chosen == "" {
			break
		}
		if at != rest {
			if err := e.deploy(ctx, c.at(at)); err != nil {
				return l, l.note(stuck, at, err)
			}
		}
		var restErr error
		// An install or an upgrade sets the chart's values under Helm too.
		if others.settle(ctx); at != install {
			restErr = e.rest(ctx)
		}
		now, err := s.fields(ctx, c)
		if err != nil {
			return nil, err
		}
		l.changes[at], before = changed(before, now), now
		for _, id := range others.settle(ctx) {
			if at != install {
				l.harms = append(l.harms, harm{undone, at, id.String()})
			}
		}
		if restErr != nil {
			return l, l.note(restless, at, restErr)
		}
	}
	return l, l.note(stuck, deletion, e.remove(ctx))
}

// note records the engine's failure, and returns the test bed's.
func (l *life) note(kind harmKind, at step, err error) error {
	if failure := new(testbed.StuckError); errors.As(err, &failure) {
		l.harms = append(l.harms, harm{kind, at, failure.Reason})
		return nil
	}
	return err
}

// fields reads what the chart renders of Secrets and ConfigMaps, and which revision of its pods each Deployment has.
func (s *site) fields(ctx context.Context, c *chart) (map[field]string, error) {
	fields := map[field]string{}
	for _, o := range c.render {
		if !slices.Contains([]string{"Secret", "ConfigMap", "Deployment"}, o.ID.Kind) || o.IsHelmHook() {
			continue
		}
		client := s.bed.Dynamic.Resource(resourceOf(o.APIVersion, o.ID.Kind)).Namespace(o.ID.Namespace)
		live, err := client.Get(ctx, o.ID.Name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		if spec, ok := live.Object["spec"].(map[string]any); ok {
			fields[field{kind: o.ID.Kind, name: o.ID.Name}] = fmt.Sprint(spec["template"])
		}
		data, _ := live.Object["data"].(map[string]any)
		for key, value := range data {
			fields[field{o.ID.Kind, o.ID.Name, key}] = fmt.Sprint(value)
		}
	}
	return fields, nil
}

func changed(before, now map[field]string) map[field]string {
	now = maps.Clone(now)
	maps.DeleteFunc(now, func(f field, value string) bool { return before[f] == value })
	return now
}

// against returns all the harm that a release came to, given its life under Helm.
func (l *life) against(helm *life) []harm {
	harms := slices.Clone(l.harms)
	for _, at := range []step{rest, upgrade, choose} {
		for f := range l.changes[at] {
			if _, renewed := helm.changes[at][f]; f.kind == "Secret" && !renewed {
				harms = append(harms, harm{rotated, at, f.String()})
			}
		}
	}
	if got, reached := l.changes[choose]; reached {
		for f, want := range helm.changes[choose] {
			_, generated := helm.changes[upgrade][f]
			if value, arrived := got[f]; !generated && (!arrived || f.key != "" && value != want) {
				harms = append(harms, harm{frozen, choose, f.String()})
			}
		}
	}
	slices.SortFunc(harms, func(a, b harm) int { return strings.Compare(a.String(), b.String()) })
	return harms
}

var objectName = regexp.MustCompile(`\b[A-Z]\w+/[-\w.:]*\w`)

// objects returns the objects that the harm is about. A failed sync also lists those that it did apply.
func (h harm) objects() []string {
	var objects []string
	for line := range strings.Lines(h.detail) {
		if !strings.Contains(line, " is Running: ") {
			objects = append(objects, objectName.FindAllString(line, -1)...)
		}
	}
	return objects
}
