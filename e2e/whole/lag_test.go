package main

import (
	"testing"
	"time"

	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/testbed"
)

// A new render that comes before Argo CD's cache shows the Secret would have self-heal write another password.
func keepPasswordWhileTheCacheLags(t *testing.T, version programs.ArgoCDVersion, bin string) {
	ctx := t.Context()
	s := must.Get(startSite(ctx, testbed.Options{ArgoCD: version, SecretLag: 8 * time.Second}, bin, nil))(t)
	t.Cleanup(s.stop)
	c := must.Get(loadChart(ctx, "testdata/chosen", "chosen"))(t)
	must.Succeed(t, s.bed.CreateNamespace(ctx, c.name))
	app := must.Get(newApplication(ctx, s, c, behindRehook))(t)
	password := func() string { return must.Get(s.fields(ctx, c))(t)[field{"Secret", "agent", "password"}] }
	must.Succeed(t, app.deploy(ctx, c.at(install)))
	installed := password()
	must.Succeed(t, app.rest(ctx))
	if installed == "" || password() != installed {
		t.Error("the password of the install is gone")
	}
}
