package main

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// publicOf returns, by object, the scalars outside the Secrets' values. Those of which a second render shows that
// they are random confirm no guess, and are left out.
func publicOf(t *testing.T, flags ...string) map[string]string {
	t.Helper()
	render := func() map[string][]string {
		manifests, _ := renderChart(t, "password", flags...)
		r, err := volatile.Load(manifests, "shop")
		if err != nil {
			t.Fatal(err)
		}
		scalars := map[string][]string{}
		for _, o := range r.Objects() {
			name, root := cmp.Or(o.Annotation(release.AnnotationCopyOf), o.Name), o.Get()
			if o.IsSecret() {
				root = o.Get("metadata")
			}
			yaml.Walk(root, func(n *yaml.Node) { scalars[name] = append(scalars[name], n.Value) })
		}
		return scalars
	}
	public, again := map[string]string{}, render()
	for name, scalars := range render() {
		steady := slices.DeleteFunc(scalars, func(text string) bool { return !slices.Contains(again[name], text) })
		public[name] = strings.Join(steady, " ")
	}
	return public
}

func differing(a, b map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(name string) bool { return a[name] == b[name] })
}

func TestNothingOutsideASecretConfirmsAGuess(t *testing.T) {
	// Where Argo CD renders, the Secret's own annotation must start the sync for its htpasswd.
	for flag, want := range map[string][]string{
		"--engine=plain": nil, "--engine=flux": nil, "--previous=none": nil, "--exact": {"db"},
	} {
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			right, wrong := publicOf(t, flag), publicOf(t, flag, "--set=password=letmein")
			if got := differing(right, wrong); !slices.Equal(got, want) || len(right) < 6 {
				t.Errorf("%q differ:\n%v\n%v", got, right, wrong)
			}
		})
	}
}

func TestWhatDoesNotFollowASecretIsReported(t *testing.T) {
	_, findings := renderChart(t, "password", "--argocd-version=3.6")
	for _, want := range []string{"Pods keep the old value of a Secret: Deployment/web", "warning [on-change]"} {
		if !strings.Contains(findings, want) {
			t.Errorf("no %q in:\n%s", want, findings)
		}
	}
	if changed := differing(publicOf(t), publicOf(t, "--set=level=debug")); !slices.Contains(changed, "web") {
		t.Errorf("a changed ConfigMap does not restart the pods; it changes only %q", changed)
	}
}

func TestJobsAndPodsFollowASecretUnderAKey(t *testing.T) {
	t.Setenv(release.DigestKeyVariable, "one")
	first := publicOf(t)
	changed := differing(first, publicOf(t, "--set=password=letmein"))
	if !slices.Equal(changed, []string{"db", "grant", "web"}) {
		t.Errorf("another password changes %q", changed)
	}
	if _, findings := renderChart(t, "password"); strings.Contains(findings, release.DigestKeyVariable) {
		t.Errorf("the key is asked for:\n%s", findings)
	}
	t.Setenv(release.DigestKeyVariable, "two")
	if got := differing(first, publicOf(t)); !slices.Equal(got, changed) {
		t.Errorf("another key changes %q", got)
	}
}

func jobNames(t *testing.T, manifests []byte) map[string]string {
	t.Helper()
	r, err := volatile.Load(manifests, "shop")
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]string{}
	for _, job := range r.Select((*release.Object).IsJob) {
		names[job.Annotation(release.AnnotationCopyOf)] = job.Name
	}
	return names
}

func TestJobsAndPodsFollowASecretThroughThePreviousOutput(t *testing.T) {
	next := func(previous []byte, password string) []byte {
		manifests, _ := renderChart(t, "password", "--engine=plain", "--previous", saved(t, previous),
			"--set=password="+password)
		return manifests
	}
	first, _ := renderChart(t, "password", "--engine=plain")
	if again := next(first, "hunter2"); !bytes.Equal(again, first) {
		t.Errorf("the same password gives another output:\n%s\n%s", first, again)
	}
	second := next(first, "letmein")
	changed := differing(jobNames(t, first), jobNames(t, second))
	if !slices.Equal(changed, []string{"grant", "migrate"}) {
		t.Errorf("%q run again", changed)
	}
	before, after := valuesOf(t, first), valuesOf(t, second)
	if changed := differing(before, after); !slices.Contains(changed, "web checksum/secret") ||
		!slices.Contains(changed, "db htpasswd") || slices.Contains(changed, "db session") {
		t.Errorf("%q have changed", changed)
	}
	if !maps.Equal(jobNames(t, second), jobNames(t, next(first, "another"))) {
		t.Error("the names depend on the password")
	}
	if again := next(second, "letmein"); !bytes.Equal(again, second) {
		t.Errorf("it does not come to rest:\n%s\n%s", second, again)
	}
	if third := jobNames(t, next(second, "hunter2")); third["migrate"] == jobNames(t, first)["migrate"] {
		t.Error("the old password brings back the name of a Job that has run")
	}
}

// The stored output has a checksum of the password in each Job, from which its name derives.
func TestAnInstallOnlyJobKeepsItsStoredName(t *testing.T) {
	const stored = "testdata/compatibility/stored/password.yaml"
	text, err := os.ReadFile(stored)
	if err != nil {
		t.Fatal(err)
	}
	manifests, _ := renderChart(t, "password", "--engine=plain", "--previous", stored)
	if before, after := jobNames(t, text)["seed"], jobNames(t, manifests)["seed"]; before == "" || before != after {
		t.Errorf("the Job %s is now %s", before, after)
	}
	before, _ := secretValues(text)
	if after, _ := secretValues(manifests); len(before) == 0 || !maps.Equal(before, after) {
		t.Errorf("the Secret was %v, and is %v", before, after)
	}
}
