package main

import (
	"testing"
	"time"

	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/testbed"
)

func withLaggingCache(t *testing.T, version programs.ArgoCDVersion, bin string) {
	s := must.Get(startSite(t.Context(), testbed.Options{ArgoCD: version, SecretLag: 8 * time.Second}, bin, nil))(t)
	t.Cleanup(s.stop)
	t.Run("password", func(t *testing.T) { keepPasswordWhileTheCacheLags(t, s) })
	t.Run("tied-operator-pod", func(t *testing.T) { installOnePassword(t, s, "operator-pod") })
	t.Run("tied-and-refreshed", func(t *testing.T) { renderWhileTheCacheLags(t, s) })
}

// A new render that comes before Argo CD's cache shows the Secret would have self-heal write another password.
func keepPasswordWhileTheCacheLags(t *testing.T, s *site) {
	ctx := t.Context()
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
