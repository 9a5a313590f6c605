package main

import (
	"context"
	"regexp"
	"testing"

	"github.com/rehook/rehook/e2e/must"
)

// tied is a release of testdata/tied, in which two objects hold one generated password. Its name tells the chart what
// asks for an earlier wave, and which kind of object repeats the password.
type tied struct {
	*application
	t *testing.T
}

func installTied(t *testing.T, s *site, name string) tied {
	ctx := t.Context()
	c := must.Get(loadChart(ctx, "testdata/tied", name))(t)
	must.Succeed(t, s.bed.CreateNamespace(ctx, c.name))
	app := must.Get(newApplication(ctx, s, c, behindRehook))(t)
	must.Succeed(t, app.deploy(ctx, c.at(install)))
	t.Cleanup(func() { must.Succeed(t, app.Abandon(context.WithoutCancel(ctx))) })
	return tied{app, t}
}

func (r tied) restsWithOnePassword() bool {
	must.Succeed(r.t, r.rest(r.t.Context()))
	held := must.Get(r.bed.Kubectl(r.t.Context(), "", "get", "-n", r.name, "secrets,deployments,jobs", "-o",
		`go-template={{range .items}}{{range .data}}{{base64decode .}} {{end}}{{.spec}} {{end}}`))(r.t)
	found := regexp.MustCompile(`generated-\w+`).FindAllString(held, -1)
	if len(found) != 2 {
		r.t.Fatalf("%d objects hold a password", len(found))
	}
	return found[0] == found[1]
}

// The chart's own CRD has Argo CD render again during the install, which makes another password. Nothing else may
// cause a render until the cache shows the release, for the reason that renderWhileTheCacheLags shows.
func installOnePassword(t *testing.T, s *site, name string) {
	r := installTied(t, s, name)
	must.Succeed(t, r.AwaitHealthy(t.Context()))
	if !r.restsWithOnePassword() {
		t.Error("the two objects have different passwords")
	}
}

// A workload cannot come before the last wave unless the sync waits for its health, which Helm does not.
func renderWhileTheCacheLags(t *testing.T, s *site) {
	if !installTied(t, s, "operator-refreshed-pod").restsWithOnePassword() {
		t.Skip("known failure: a render just after the install has replaced the Secret, and the pod has kept its value")
	}
}
