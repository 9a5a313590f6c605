package main

import (
	"regexp"
	"testing"

	"github.com/rehook/rehook/e2e/must"
)

// A chart's own CRD has Argo CD render again in the middle of the sync, which makes another password. The release's
// name tells testdata/tied what asks for an earlier wave, and which kind of object repeats the password.
func installOnePassword(t *testing.T, s *site, name string) {
	ctx := t.Context()
	c := must.Get(loadChart(ctx, "testdata/tied", name))(t)
	must.Succeed(t, s.bed.CreateNamespace(ctx, c.name))
	app := must.Get(newApplication(ctx, s, c, behindRehook))(t)
	must.Succeed(t, app.deploy(ctx, c.at(install)))
	must.Succeed(t, app.rest(ctx))
	held := must.Get(s.bed.Kubectl(ctx, "", "get", "-n", c.name, "secrets,deployments,jobs", "-o",
		`go-template={{range .items}}{{range .data}}{{base64decode .}} {{end}}{{.spec}} {{end}}`))(t)
	if found := regexp.MustCompile(`generated-\w+`).FindAllString(held, -1); len(found) != 2 || found[0] != found[1] {
		t.Errorf("want one password in two objects, got %s", found)
	}
}
