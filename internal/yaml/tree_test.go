package yaml

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	helmyaml "sigs.k8s.io/yaml"

	"github.com/rehook/rehook/internal/property"
)

func TestStringIsTextToKubernetes(t *testing.T) {
	lookalike := rapid.StringMatching(`[-+.]?[0-9][-+0-9a-fA-FxXoO_.:TZ ` +
		`]{0,12}|(?i:[yn~=]|yes|no|on|off|null|true|false|[-+]?\.(inf|nan)|<<)|[ -~]{0,3}`)
	property.Check(t, 200, func(t *rapid.T) {
		want := lookalike.Draw(t, "text")
		text, err := yaml.Marshal(Map("key", want))
		if err != nil {
			t.Fatal(err)
		}
		var got struct{ Key string }
		data, err := helmyaml.YAMLToJSON(text)
		if err != nil || json.Unmarshal(data, &got) != nil || got.Key != want {
			t.Fatalf("%q is written as %s and read as %s (%v)", want, text, data, err)
		}
	})
}

func TestCanonicalIgnoresSpelling(t *testing.T) {
	const want = `{"a":[1,"1",null,493,31,true],"b":{"c":"x\n"}}`
	for _, text := range []string{want, "b:\n  c: | # note\n    x\n  d:\na: [1, '1', ~, 0755, 0x1F, True]\n"} {
		if got := string(Canonical(nil, yaml.MustParse(text).YNode())); got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestRestoreOrder(t *testing.T) {
	original := yaml.MustParse("a: 1\nb: {x: 1, z: 2}\nc: 3\n").YNode()
	m := Clone(original)
	Delete(m, "b")
	Delete(m, "a")
	Set(m, "new", Int(4))
	Set(m, "b", Map("z", "2", "x", "1"))
	Set(m, "a", Int(1))
	RestoreOrder(m, original)
	if want := yaml.MustParse("{a: 1, b: {x: '1', z: '2'}, c: 3, new: 4}").YNode(); !Equal(m, want) {
		t.Errorf("got\n%s", yaml.NewRNode(m).MustString())
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]int{"30": 30, "0x10": 16, "0.0": 0, "1e+06": 1000000} {
		if got, ok := Number(String(text)); !ok || got != want {
			t.Errorf("Number(%s) = %d, %t; want %d", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "0.5", "NaN", "Infinity", "1e99", "soon"} {
		if got, ok := Number(String(text)); ok {
			t.Errorf("Number(%s) = %d", text, got)
		}
	}
}
