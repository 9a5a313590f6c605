package main

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

func renderGenerated(t *testing.T, args ...string) (manifests []byte, findings string) {
	t.Helper()
	return renderChart(t, "generated", args...)
}

func renderChart(t *testing.T, chart string, args ...string) (manifests []byte, findings string) {
	t.Helper()
	var stderr bytes.Buffer
	args = append([]string{"template", "shop", "../../testdata/charts/" + chart, "-n", "shop"}, args...)
	cmd := exec.CommandContext(t.Context(), "helm-rehook", args...)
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
	for _, flags := range []string{"--engine=argocd", "--exact", "--argocd-version=2.13", "--engine=helm",
		"--engine=flux", "--engine=plain", "--set=password=given"} {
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
				if yaml.IsScalar(value) && key != "name" && !strings.Contains(key, "rehook/") &&
					!strings.Contains(key, "argoproj.io/") {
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
			changed := slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(key string) bool {
				return after[key] == before[key]
			})
			if !slices.Equal(changed, want) {
				t.Errorf("changed %q, want %q", changed, want)
			}
			undo := strings.NewReplacer("elsewhere", "db", "debug", "info")
			for _, key := range []string{"renewed url", "renewed header", "renewed shop.ini"} {
				if undo.Replace(after[key]) != before[key] {
					t.Errorf("%s was %q, and is %q", key, before[key], after[key])
				}
			}
			if err := certificateOf(t, after["tls tls.crt"]).CheckSignatureFrom(
				certificateOf(t, after["authority ca.crt"])); err != nil {
				t.Errorf("the certificate no longer fits its authority: %v", err)
			}
			if warned, renewed := strings.Contains(findings, "warning [changing-value]"),
				slices.Contains(want, "tls tls.crt"); warned != renewed {
				t.Errorf("a value is renewed: %t, but the findings are:\n%s", renewed, findings)
			}
			if again, _ := renderGenerated(t, "--previous", saved(t, manifests), "--set",
				assignment); !bytes.Equal(again, manifests) {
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

// samevalues A B checks that two outputs have the same Secrets, with the same values.
func sameValues(ts *testscript.TestScript, _ bool, args []string) {
	a, errA := secretValues([]byte(ts.ReadFile(args[0])))
	b, errB := secretValues([]byte(ts.ReadFile(args[1])))
	if ts.Check(errors.Join(errA, errB)); len(a) == 0 || !maps.Equal(a, b) {
		ts.Fatalf("%s has %v, and %s has %v", args[0], a, args[1], b)
	}
}

func secretValues(manifests []byte) (map[string]string, error) {
	r, err := volatile.Load(manifests, "shop")
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	for _, o := range r.Objects() {
		for key, value := range o.Values() {
			if o.IsSecret() {
				values[o.Name+"/"+key] = value
			}
		}
	}
	return values, nil
}

// aged returns the output with its certificates replaced by ones that have these many of their 365 days left.
func aged(t *testing.T, manifests []byte, key string, days int) []byte {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	end := time.Now().AddDate(0, 0, days)
	template := &x509.Certificate{NotBefore: end.AddDate(0, 0, -365), NotAfter: end}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	encode := base64.StdEncoding.EncodeToString
	old, text := []byte(valuesOf(t, manifests)[key]), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	return bytes.ReplaceAll(manifests, []byte(encode(old)), []byte(encode(text)))
}

func TestACertificateIsRenewedWithItsBundleBeforeItExpires(t *testing.T) {
	for name, test := range map[string]struct {
		flags []string
		aging string
		days  int
		want  []string
	}{
		"far from its end": {nil, "tls tls.crt", 200, nil},
		"near its end":     {nil, "tls tls.crt", 100, []string{"hook caBundle", "tls tls.crt", "tls tls.key"}},
		"past its end":     {nil, "tls tls.crt", -1, []string{"hook caBundle", "tls tls.crt", "tls tls.key"}},
		"its authority":    {nil, "hook caBundle", 10, []string{"hook caBundle", "tls tls.crt", "tls tls.key"}},
		"kept authority": {
			[]string{"--set=keepAuthority=true"}, "tls tls.crt", 10, []string{"tls tls.crt", "tls tls.key"},
		},
		"kept by Helm": {[]string{"--set=keep=true"}, "tls tls.crt", 10, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first, _ := renderChart(t, "certificate", test.flags...)
			first = aged(t, first, test.aging, test.days)
			flags := slices.Concat(test.flags, []string{"--strict", "--previous", saved(t, first)})
			manifests, findings := renderChart(t, "certificate", flags...)
			before, after := valuesOf(t, first), valuesOf(t, manifests)
			changed := slices.DeleteFunc(slices.Sorted(maps.Keys(after)), func(key string) bool {
				return after[key] == before[key]
			})
			isReported := strings.Contains(findings, "of its lifetime")
			if !slices.Equal(changed, test.want) || isReported != (test.want != nil) {
				t.Fatalf("changed %q, want %q\n%s", changed, test.want, findings)
			}
			if test.want == nil {
				return
			}
			if _, err := tls.X509KeyPair([]byte(after["tls tls.crt"]), []byte(after["tls tls.key"])); err != nil {
				t.Error(err)
			}
			authority := certificateOf(t, after["hook caBundle"])
			if err := certificateOf(t, after["tls tls.crt"]).CheckSignatureFrom(authority); err != nil {
				t.Errorf("the certificate does not fit the caBundle: %v", err)
			}
		})
	}
}
