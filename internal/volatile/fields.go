package volatile

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// changingFields describes each field in which two renders differ, and lets refine add what more renders have shown.
func changingFields(objects, others []*object, refine func(
	f *release.ChangingField, o, other *object,
)) map[release.Identity][]release.ChangingField {
	partners, _ := Pair(objects, others)
	var names []string
	for o, other := range partners {
		if o.Name != other.Name {
			names = append(names, o.Name)
		}
	}
	fields := map[release.Identity][]release.ChangingField{}
	for _, o := range objects {
		other := partners[o]
		if other == nil {
			continue
		}
		for _, path := range Differences(o.Get(), other.Get()) {
			f := release.ChangingField{Path: path, Once: o.IsInstallOnly()}
			value, _ := f.In(o.Get())
			again, _ := f.In(other.Get())
			f.Certificate = strings.Contains(Decoded(yaml.Text(value)), "-----BEGIN ")
			f.Days = shortestLifetime(yaml.Text(value))
			f.Checksum = IsChecksum(path, yaml.Text(value))
			f.HasFixedText = shareText(Decoded(yaml.Text(value)), Decoded(yaml.Text(again)))
			f.Structural = !yaml.IsScalar(value) || !yaml.IsScalar(again) ||
				slices.ContainsFunc(names, func(name string) bool { return strings.Contains(value.Value, name) })
			refine(&f, o, other)
			fields[o.Identity()] = append(fields[o.Identity()], f)
		}
	}
	return fields
}

// shareText reports whether two renders of a field have a word or a start in common that chance does not explain.
func shareText(a, b string) bool {
	const shortestWord, shortestStart = 3, 6
	if len(a) >= shortestStart && strings.HasPrefix(b, a[:shortestStart]) {
		return true
	}
	words := map[string]bool{}
	for _, word := range WordsOf(b) {
		words[word] = len(word) >= shortestWord && !IsFiller(word)
	}
	return slices.ContainsFunc(WordsOf(a), func(word string) bool { return words[word] })
}

// WordsOf splits a text at all but letters and digits.
func WordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// IsChecksum reports whether a field is a digest in a label or an annotation.
func IsChecksum(path []string, text string) bool {
	const shortest = 32
	if len(path) < 2 || !slices.Contains([]string{"annotations", "labels"}, path[len(path)-2]) {
		return false
	}
	return strings.Trim(text, "0123456789abcdef") == "" &&
		(len(text) >= shortest || strings.Contains(strings.ToLower(path[len(path)-1]), "checksum"))
}

// inputsOf returns "" for a field that nothing but chance feeds.
func inputsOf(path []string, pinned *yaml.Node) string {
	if text := yaml.Text(pinned); yaml.IsScalar(pinned) && (IsFiller(text) || IsFiller(Decoded(text))) {
		return ""
	}
	// An item that moves within its list is the same field.
	keys := slices.DeleteFunc(slices.Clone(path), func(step string) bool {
		_, err := strconv.Atoi(step)
		return err == nil
	})
	return release.Hash(yaml.Canonical([]byte(argocd.Pointer(keys...)), pinned))[:4]
}

// Decoded returns the text that base64 stands for, or else the text itself.
func Decoded(text string) string {
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && utf8.Valid(decoded) {
		return string(decoded)
	}
	return text
}

// Pointers returns the JSON pointers of those fields that match, as the cluster holds them. Nil matches all.
func Pointers(o *object, match func(release.ChangingField) bool) []string {
	var pointers []string
	for _, f := range o.Changing() {
		if match != nil && !match(f) {
			continue
		}
		if o.IsSecret() && f.IsUnder("stringData") {
			f.Path = append([]string{"data"}, f.Path[1:]...)
		}
		pointers = append(pointers, argocd.Pointer(f.Path...))
	}
	return pointers
}

// IsMark reports whether the field is a label or an annotation of an object's pods, which is there only to make them
// differ.
func IsMark(f release.ChangingField) bool { return f.IsUnder("spec", "template", "metadata") }

// IsIgnorable reports whether Argo CD can leave the field out of its diff.
func IsIgnorable(f release.ChangingField) bool { return !f.Structural }

// IsOnce reports whether Helm makes the field's value once.
func IsOnce(f release.ChangingField) bool { return f.Once && !f.Structural }

// IsOnceInSpec reports whether a Job's work may depend on a value that Helm makes once.
func IsOnceInSpec(f release.ChangingField) bool { return IsOnce(f) && f.IsUnder("spec") && !IsMark(f) }

// List names pointers in a message. Settings have them all.
func List(pointers []string) string {
	const most = 4
	if len(pointers) > most {
		return fmt.Sprintf("%s and %d more fields", strings.Join(pointers[:most-1], ", "), len(pointers)-most+1)
	}
	return strings.Join(pointers, ", ")
}
