package volatile

import (
	"strings"
	"testing"
	texttemplate "text/template"

	"github.com/Masterminds/sprig/v3"
)

// The program helm must be told the same as the SDK.
func TestTheLookupOfARewrittenChartFindsWhatLookupDoes(t *testing.T) {
	cluster := []Object{
		{"v1", "Secret", "shop", "a", []byte(`{"data":{"text":"{{ \"}}"}}`)},
		{"v1", "Secret", "shop", "b", []byte(`{"n":2}`)},
		{"v1", "Secret", "other", "a", []byte(`{"n":3}`)},
		{"v1", "Namespace", "", "shop", []byte(`{"n":4}`)},
	}
	for _, objects := range [][]Object{cluster, nil} {
		support, err := texttemplate.New("").Funcs(sprig.TxtFuncMap()).Parse(string(Support(objects)))
		if err != nil {
			t.Fatal(err)
		}
		for _, q := range [][]string{
			{"v1", "Secret", "shop", "a"}, {"v1", "Secret", "other", "a"}, {"v1", "Secret", "other", "b"},
			{"v1", "Secret", "shop", ""}, {"v1", "Secret", "", ""}, {"v1", "Secret", "none", ""},
			{"v1", "Namespace", "", "shop"}, {"v1", "Namespace", "", ""}, {"v2", "Secret", "shop", "a"},
		} {
			var got strings.Builder
			err := support.ExecuteTemplate(&got, Definition("lookup"), q)
			if want := string(Lookup(objects, q[0], q[1], q[2], q[3])); err != nil || got.String() != want {
				t.Errorf("%q among %d objects: got %s and %v, want %s", q, len(objects), got.String(), err, want)
			}
		}
	}
}
