package scan

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/appset"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/fetch"
)

// Cause is the kind of reason for which a row was not checked. It is a value in the JSON report.
type Cause string

// The causes.
const (
	CauseFetch     Cause = "fetch"
	CauseCluster   Cause = "cluster"
	CauseGenerator Cause = "generator"
	CausePlugin    Cause = "plugin"
	CauseLimit     Cause = "limit"
	CauseFile      Cause = "file"
	CauseRender    Cause = "render"
)

// causeWords follow a count in the summary, in this order.
var causeWords = []struct {
	Cause
	words string
}{
	{CauseFetch, "with a source that could not be fetched"},
	{CauseCluster, "for want of an object that only the cluster has"},
	{CauseGenerator, "with a generator that scan cannot run"},
	{CausePlugin, "with another plugin"},
	{CauseLimit, "out of time or memory"},
	{CauseFile, "in a file that could not be read"},
	{CauseRender, "that did not render"},
}

func causeOf(it item, err error) Cause {
	switch {
	case errors.As(err, new(*fetch.Error)):
		return CauseFetch
	case errors.As(err, new(*appset.NotExpandedError)), errors.Is(err, discover.ErrResourceSet):
		return CauseGenerator
	case errors.Is(err, application.ErrNotFound), errors.Is(err, application.ErrEncrypted),
		errors.Is(err, discover.ErrNoClusters):
		return CauseCluster
	case errors.As(err, new(*application.PluginError)):
		return CausePlugin
	case errors.As(err, new(*fetch.TimeoutError)), errors.Is(err, application.ErrOutOfMemory):
		return CauseLimit
	case errors.Is(err, application.ErrTemplate), it.Err != nil && it.Kind != discover.KindChart &&
		it.Kind != discover.Kustomization:
		return CauseFile
	}
	return CauseRender
}

// gaps returns sentences on what was not judged.
func (r *Report) gaps() (sentences []string) {
	const mostNamed = 10
	count := map[Cause]int{}
	for _, row := range r.Rows {
		count[row.Cause]++
	}
	var parts []string
	for _, cause := range causeWords {
		if count[cause.Cause] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count[cause.Cause], cause.words))
		}
	}
	if len(parts) > 0 {
		sentences = append(sentences, "Not checked: "+strings.Join(parts, ", ")+".")
	}
	if names := r.Excluded; len(names) > 0 {
		if len(names) > mostNamed {
			names = append(names[:mostNamed:mostNamed], fmt.Sprintf("and %d more", len(names)-mostNamed))
		}
		sentences = append(sentences, "Excluded: "+strings.Join(names, ", ")+".")
	}
	return sentences
}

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
