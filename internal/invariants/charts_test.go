package invariants

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/transform"
)

// profiles are the options that every chart must hold the invariants under.
func profiles() map[string]transform.Options {
	all := map[string]transform.Options{
		"unset": {}, "helm": {Engine: transform.Helm}, "no helpers": {AnnotationsOnly: true},
		"install": {Lifecycle: "install"}, "upgrade": {Lifecycle: "upgrade"},
		"pre-delete": {Event: "pre-delete"}, "post-delete": {Event: "post-delete"}, "test": {Event: "test"},
	}
	for _, version := range []string{"2.10", "2.13", "3.3", "3.6"} {
		all[version] = transform.Options{ArgoCDVersion: version, Accept: []string{"standing-rights"}}
	}
	for _, engine := range []transform.Engine{transform.Flux, transform.Plain} {
		all[string(engine)] = transform.Options{Engine: engine, Accept: allRules()}
	}
	return all
}

func allRules() []string {
	var ids []string
	for _, rule := range transform.Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

func TestCases(t *testing.T) { checkFiles(t, "../../testdata/cases/*.yaml") }

func TestCorpus(t *testing.T) {
	checkFiles(t, corpus(t)+"/*.yaml")
	checkFiles(t, corpus(t)+"/large/*.yaml.gz")
}

func corpus(t *testing.T) string {
	const path = "../../../shared/corpus"
	if _, err := os.Stat(path); err != nil {
		t.Skip("skipped: the corpus of public charts is not at ../shared/corpus")
	}
	return path
}

// dependsOn matches the one annotation that cannot be written without a namespace.
var dependsOn = regexp.MustCompile(`(?m)^ +(config\.kubernetes\.io/depends-on: .*|annotations:)\n`)

func checkFiles(t *testing.T, pattern string) {
	eachFile(t, pattern, func(t *testing.T, input, namespace string) {
		for name, options := range profiles() {
			if len(input) > 1<<20 && (options.Event != "" || options.Lifecycle != "" || options.AnnotationsOnly) {
				continue // the same chart without its CRDs' schemas covers these
			}
			t.Run(name, func(t *testing.T) {
				check(t, input, namespace, options)
				// Helpers spell out a namespace that they were only left to guess.
				options.AnnotationsOnly = true
				// Writing the namespace that was given is what this rule is for.
				options.Disable = append(slices.Clip(options.Disable), "missing-namespace")
				inferred, _ := transformText(t, input, options)
				options.Namespace = namespace
				given, _ := transformText(t, input, options)
				if given == inferred {
					return
				}
				if given, inferred = dependsOn.ReplaceAllString(given, ""),
					dependsOn.ReplaceAllString(inferred, ""); given != inferred {
					t.Errorf("--namespace changes the output:\n%s", firstDifference(inferred, given))
				}
			})
		}
	})
}

// eachFile runs a test on each release, in the namespace that its file is named after.
func eachFile(t *testing.T, pattern string, test func(t *testing.T, input, namespace string)) {
	files, err := filepath.Glob(pattern)
	if err != nil || len(files) == 0 {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	for _, file := range files {
		namespace, _, _ := strings.Cut(filepath.Base(file), ".")
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			test(t, read(t, file), namespace)
		})
	}
}

func read(t *testing.T, file string) string {
	data, err := os.ReadFile(file)
	if err == nil && strings.HasSuffix(file, ".gz") {
		var zipped io.Reader
		if zipped, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(zipped)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
