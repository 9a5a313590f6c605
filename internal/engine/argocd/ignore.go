package argocd

import (
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

const ignoreAnnotation = "argocd.argoproj.io/ignore-differences"

// IgnoredFields returns the JSON pointers that the object's own annotation leaves out of the diff.
func IgnoredFields(o *release.Object) []string { return yaml.Texts(ignoreRules(o), "jsonPointers") }

// IgnoreFields adds JSON pointers to that annotation, beside what the author wrote.
func IgnoreFields(o *release.Object, pointers ...string) {
	rules := ignoreRules(o)
	known := yaml.Texts(rules, "jsonPointers")
	if all := release.Union(known, pointers); len(all) > len(known) {
		yaml.Set(rules, "jsonPointers", yaml.Strings(all...))
		text, _ := yaml.Marshal(rules) // what was parsed always encodes
		o.SetAnnotation(ignoreAnnotation, strings.TrimSpace(string(text)))
	}
}

// IgnoresFields reports whether that annotation has all the JSON pointers.
func IgnoresFields(o *release.Object, pointers ...string) bool {
	known := release.Union(nil, yaml.Texts(ignoreRules(o), "jsonPointers"))
	return len(release.Union(known, pointers)) == len(known)
}

// PreserveUnknownFields points at the field of a CRD that the API server does not store when it is false.
const PreserveUnknownFields = "/spec/preserveUnknownFields"

// NeverMatchesLiveCRD reports whether o is a CRD that spells that field out, so that the diff always shows it.
func (v Version) NeverMatchesLiveCRD(o *release.Object) bool {
	// CRDs are large, and few have the word.
	if !v.Has(ComparesWholeCRDs) || !o.IsCRD() || !o.MayContain("UnknownFields") ||
		yaml.Text(o.Get("apiVersion")) != "apiextensions.k8s.io/v1" {
		return false
	}
	field := o.Get("spec", "preserveUnknownFields")
	return yaml.IsScalar(field) && !yaml.True(field)
}

// ignoreRules is empty for a value that Argo CD cannot read either.
func ignoreRules(o *release.Object) *yaml.Node {
	var document yaml.Node
	if text := o.Annotation(ignoreAnnotation); text == "" || goyaml.Unmarshal([]byte(text), &document) != nil ||
		len(document.Content) == 0 || !yaml.IsMap(document.Content[0]) {
		return yaml.Map()
	}
	return document.Content[0]
}

// Pointer makes a JSON pointer of keys.
func Pointer(keys ...string) string {
	var pointer strings.Builder
	for _, key := range keys {
		pointer.WriteString("/" + pointerEscapes.Replace(key))
	}
	return pointer.String()
}

// Pointers returns the JSON pointer of each field.
func Pointers(fields []release.Field) []string {
	var pointers []string
	for _, f := range fields {
		pointers = append(pointers, Pointer(f.Path...))
	}
	return pointers
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")
