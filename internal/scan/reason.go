package scan

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rehook/rehook/internal/scan/fetch"
)

// reason returns an error as one line, without credentials, Go's types and the repository's location.
func (w *walk) reason(err error) string {
	text := strings.ReplaceAll(fetch.Redact(err.Error()), w.root+string(filepath.Separator), "")
	return withoutGoTypes(strings.Join(strings.Fields(text), " "))
}

const goType = `(?:map\[\S*? ?\{?\}?\]|\[\]|\*)*(?:interface \{\}|[\w.]+)`

// rewordings are for the messages of Go's template engine and of the decoders that Helm and kustomize use.
var rewordings = []struct {
	pattern *regexp.Regexp
	words   string
}{
	{regexp.MustCompile(`error (?:unmarshaling JSON|converting YAML to JSON): |while decoding JSON: |\bjson: `), ""},
	{regexp.MustCompile(`nil pointer evaluating ` + goType + `\.(\w+)`), "the value that should hold $1 is not set"},
	{regexp.MustCompile(`can't evaluate field (\w+) in type ` + goType), "the value that should hold $1 is no map"},
	{regexp.MustCompile(`invalid map key: .*`), "a key is no text, as when {{ }} is left outside quotes"},
	{regexp.MustCompile(`cannot unmarshal (\S+) into Go struct field \w*\.(\S+) of type `),
		"$2 is of type $1, and must be "},
	{regexp.MustCompile(`cannot unmarshal (\S+) into Go value of type `), "it is of type $1, and must be "},
	{regexp.MustCompile(`must be (?:\w+\.[A-Z]\w*|struct \{.*\})`), "must be a map"},
	{regexp.MustCompile(`map\[(?:string|interface \{\})\]` + goType + `|\b(?:chartutil|common)\.Values\b`), "a map"},
	{regexp.MustCompile(`\[\]` + goType), "a list"},
	{regexp.MustCompile(`got interface \{\}`), "got nothing"},
	{regexp.MustCompile(`interface \{\}`), "the value"},
	{regexp.MustCompile(`\b(?:float|int)64\b`), "number"},
}

func withoutGoTypes(text string) string {
	for _, r := range rewordings {
		text = r.pattern.ReplaceAllString(text, r.words)
	}
	return text
}
