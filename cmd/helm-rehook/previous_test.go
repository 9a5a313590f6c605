package main

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

func renderGenerated(t *testing.T, args ...string) (manifests []byte, findings string) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "helm-rehook", append([]string{"template", "shop", "../../testdata/charts/generated", "-n", "shop"}, args...)...)
	cmd.Stderr = &stderr
	manifests, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &stderr)
	}
	return manifests, stderr.String()
}

func saved(t *testing.T, manifests []byte) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "previous.yaml")
	if err := os.WriteFile(file, manifests, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestARenderWithNothingChangedIsThePreviousOutput(t *testing.T) {
	for _, flags := range []string{"--engine=argocd", "--exact", "--argocd-version=2.13", "--engine=helm", "--engine=flux", "--engine=plain", "--set=password=given"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			first, _ := renderGenerated(t, flags)
			again, findings := renderGenerated(t, flags, "--previous", saved(t, first))
			if !bytes.Equal(first, again) || strings.Contains(findings, "[changing-value]") {
				t.Errorf("%s\n%s", diff.Diff("first", first, "again", again), findings)
			}
		})
	}
}

// valuesOf returns each scalar, decoded, by its object's name and its last key.
func valuesOf(t *testing.T, manifests []byte) map[string]string {
	t.Helper()
	r, err := volatile.Load(manifests, "shop")
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	for _, o := range r.Objects() {
		yaml.Walk(o.Get(), func(n *yaml.Node) {
			for key, value := range yaml.Fields(n) {
				if key == "value" {
					key = yaml.Text(n, "name")
				}
				if yaml.IsScalar(value) && key != "name" && !strings.Contains(key, "rehook/") && !strings.Contains(key, "argoproj.io/") {
					values[o.Name+" "+key] = volatile.Decoded(value.Value)
				}
			}
		})
	}
	return values
}

func TestAChangedValueChangesOnlyWhatItFeeds(t *testing.T) {
	first, _ := renderGenerated(t)
	file, before := saved(t, first), valuesOf(t, first)
	for assignment, want := range map[string][]string{
		"image=example.org/shop:2":      {"shop image"},
		"first=1":                       {"shop FIRST"},
		"user=root":                     {"kept user", "shop checksum/kept"},
		"host=elsewhere":                {"renewed header", "renewed url"},
		"logLevel=debug":                {"renewed shop.ini"},
		"webhookHost=other.example.org": {"authority ca.crt", "authority quoted.crt", "tls tls.crt", "tls tls.key"},
		// The chart prefers what it looks up.
		"password=given": {"shop checksum/kept"},
	} {
		t.Run(assignment, func(t *testing.T) {
			t.Parallel()
			manifests, findings := renderGenerated(t, "--previous", file, "--set", assignment)
			after := valuesOf(t, manifests)
			changed := slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(key string) bool { return after[key] == before[key] })
			if !slices.Equal(changed, want) {
				t.Errorf("changed %q, want %q", changed, want)
			}
			undo := strings.NewReplacer("elsewhere", "db", "debug", "info")
			for _, key := range []string{"renewed url", "renewed header", "renewed shop.ini"} {
				if undo.Replace(after[key]) != before[key] {
					t.Errorf("%s was %q, and is %q", key, before[key], after[key])
				}
			}
			if err := certificateOf(t, after["tls tls.crt"]).CheckSignatureFrom(certificateOf(t, after["authority ca.crt"])); err != nil {
				t.Errorf("the certificate no longer fits its authority: %v", err)
			}
			if warned, renewed := strings.Contains(findings, "warning [changing-value]"), slices.Contains(want, "tls tls.crt"); warned != renewed {
				t.Errorf("a value is renewed: %t, but the findings are:\n%s", renewed, findings)
			}
			if again, _ := renderGenerated(t, "--previous", saved(t, manifests), "--set", assignment); !bytes.Equal(again, manifests) {
				t.Errorf("it does not come to rest:\n%s", diff.Diff("changed", manifests, "again", again))
			}
		})
	}
}

func certificateOf(t *testing.T, text string) *x509.Certificate {
	t.Helper()
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		t.Fatalf("%q is no certificate", text)
	}
	certificate, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		t.Fatal(err)
	}
	return certificate
}
