package main

import (
	"testing"

	"github.com/rehook/rehook/e2e/must"
)

// renewFrozenCertificate follows the finding's advice: delete the certificate and all that repeats it, and sync.
func renewFrozenCertificate(t *testing.T, s *site) {
	ctx := t.Context()
	c := must.Get(loadChart(ctx, "testdata/renewed", "renewed"))(t)
	must.Succeed(t, s.bed.CreateNamespace(ctx, c.name))
	app := must.Get(newApplication(ctx, s, c, behindRehook))(t)
	type values struct{ password, certificate, trusted string }
	deploy := func(at step) values {
		must.Succeed(t, app.deploy(ctx, c.at(at)))
		must.Succeed(t, app.rest(ctx))
		live := must.Get(s.fields(ctx, c))(t)
		return values{
			live[field{"Secret", "db", "password"}], live[field{"Secret", "tls", "tls.crt"}],
			live[field{"ConfigMap", "trust", "ca"}],
		}
	}
	installed := deploy(install)
	if deploy(upgrade) != installed {
		t.Fatal("an upgrade has changed a value that is frozen")
	}
	must.Get(s.bed.Kubectl(ctx, "", "delete", "-n", c.name, "secret/tls", "configmap/trust"))(t)
	must.Succeed(t, s.bed.AwaitStart("self-heal", func() error {
		_, err := s.fields(ctx, c)
		return err
	}))
	renewed := deploy(upgrade)
	if renewed.certificate == installed.certificate || renewed.certificate != renewed.trusted {
		t.Error("the certificate is not renewed in both places")
	}
	if renewed.password != installed.password {
		t.Error("the password has changed")
	}
}
