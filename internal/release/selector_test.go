package release

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/rehook/rehook/internal/yaml"
)

// FuzzParseSelector checks that a selector which Kubernetes also reads means the same to both.
func FuzzParseSelector(f *testing.F) {
	for _, text := range []string{"a=b", "a==b, c!=d", "!a,example.org/c", "a="} {
		f.Add(text, "a", "b")
	}
	f.Fuzz(func(t *testing.T, text, key, value string) {
		own, err := ParseSelector(text)
		theirs, theirErr := labels.Parse(text)
		if err != nil || theirErr != nil || !IsQualifiedName(key) || !IsLabelValue(value) {
			return
		}
		o := loadLabelled(t, key, value)
		if got, want := own.Matches(o), theirs.Matches(labels.Set{key: value}); got != want {
			t.Errorf("%q on %s=%s: got %v, want %v", text, key, value, got, want)
		}
	})
}

func loadLabelled(t *testing.T, key, value string) *Object {
	text := fmt.Appendf(nil, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {%q: %q}}}", key, value)
	s, err := yaml.Read(yaml.ParseAll, yaml.Input{Name: "in", Data: text})
	if err != nil {
		t.Fatal(err)
	}
	r, err := Load(s, "")
	if err != nil {
		t.Fatal(err)
	}
	return r.Objects()[0]
}
