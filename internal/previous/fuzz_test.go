package previous

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// passwordChart draws one password, and prints it as its text says: %[1]s is the password, and %[2]s its base64.
type passwordChart string

const secret = "---\n# Source: shop/templates/db.yaml\napiVersion: v1\nkind: Secret\nmetadata: {name: db}\n"

var charts = []passwordChart{
	secret + "data:\n  password: %[2]s\n",
	secret + "stringData:\n  password: %[1]s\n",
	secret + "stringData:\n  password: %[1]q\n",
	secret + "stringData: {password: '%[1]s'}\n",
	secret + "stringData:\n  password: |-\n    %[1]s\n",
}

func (c passwordChart) Render(_ context.Context, request volatile.Request) (volatile.Rendered, error) {
	password := "a" + rand.Text()
	if request.Pinned {
		password = strings.Repeat("x", len(password))
	} else if len(request.Replay) > 0 && request.Replay[0].Values != nil {
		password = request.Replay[0].Values[0]
	}
	return volatile.Rendered{
		Manifests: fmt.Appendf(nil, string(c), password, base64.StdEncoding.EncodeToString([]byte(password))),
		Namespace: "shop", Varies: true, Calls: []volatile.Call{{Function: "randAlphaNum", Values: []string{password}}},
	}, nil
}

// carried returns the chart's objects, with the values of the previous output.
func carried(t *testing.T, chart passwordChart, previous []byte) ([]*object, error) {
	t.Helper()
	old, err := parse("shop", nil, yaml.Input{Name: "previous.yaml", Data: previous})
	if err != nil {
		return nil, err
	}
	probed, err := volatile.Probe(t.Context(), chart, volatile.Request{})
	if err != nil {
		t.Fatal(err)
	}
	first, err := volatile.Load(probed.Manifests, "shop")
	if err != nil {
		t.Fatal(err)
	}
	printed := func(volatile.Probed) (map[int]bool, error) {
		return map[int]bool{first.Objects()[0].Place.Line: true}, nil
	}
	manifests, _, err := Carrier{Renderer: chart, Previous: old, Printed: printed}.Carry(t.Context(), probed, nil)
	if err != nil {
		return nil, err
	}
	_, r, err := load("shop", yaml.Input{Name: "output", Data: manifests})
	if err != nil {
		t.Fatalf("%v:\n%s", err, manifests)
	}
	return r.Objects(), nil
}

// Whatever a password was set to, and however the chart quotes it, it is kept, and stays text.
func FuzzPassword(f *testing.F) {
	for _, seed := range []string{
		"hunter2", "it's", `"a" \n`, "a: b # c", "12345", "1e3", "true", "null", "-", "a\nb", " a ", "é", "xxxx", "",
		"a\n  more: b", "a\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: more}", "yes", "0x10",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, password string) {
		if !utf8.ValidString(password) {
			return
		}
		encoded := base64.StdEncoding.EncodeToString([]byte(password))
		for _, chart := range charts {
			objects, err := carried(t, chart, fmt.Appendf(nil, "%sdata: {password: %q}\n", secret, encoded))
			if err != nil || len(objects) != 1 {
				t.Fatalf("%s\ngives %d objects, %v", chart, len(objects), err)
			}
			values, want := objects[0].Get("stringData"), password
			if values == nil {
				values, want = objects[0].Get("data"), encoded
			}
			if got := yaml.Get(values, "password"); len(values.Content) != 2 || got.Value != want || !isText(got) {
				text, _ := objects[0].Text()
				t.Errorf("%s\ngives\n%s", chart, text)
			}
		}
	})
}

// A word that only resembles a number is text to kubectl, so the chart's own spelling of it stays.
func TestAPasswordThatResemblesANumberKeepsTheChartsLayout(t *testing.T) {
	for _, password := range []string{"026b05", "9f", "1.2.3", "yEs"} {
		line := "  password:   " + password + "\n"
		objects, err := carried(t, secret+"stringData:\n  password:   %[1]s\n", []byte(secret+"stringData:\n"+line))
		if err != nil {
			t.Fatal(err)
		}
		if text, _ := objects[0].Text(); !strings.HasSuffix(string(text), line) {
			t.Errorf("%s gives\n%s", password, text)
		}
	}
}

// Any previous output is refused, or gives the chart's own objects.
func FuzzPrevious(f *testing.F) {
	for _, seed := range []string{
		secret + "data: {password: aHVudGVyMg==}\n",
		secret + "stringData: {password: [a]}\n",
		"apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Secret, metadata: {name: " +
			"b, annotations: {rehook/copy-of: db}}, data: {password: '!'}}\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, previous []byte) {
		for _, chart := range charts[:2] {
			if objects, err := carried(t, chart, previous); err == nil &&
				(len(objects) != 1 || objects[0].Name != "db") {
				t.Errorf("it gives %v", objects)
			}
		}
	})
}
