package previous

import (
	"bytes"
	"iter"
	"os"
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var (
	firstRender = &finding.Cause{
		Rule: finding.RuleChangingValue, Grade: finding.Noted, Title: "This is a first render",
		Message: "There is no previous output in %s, so each generated value is new.",
		Remedy:  finding.Say("If the release is running already, correct `--previous`."),
	}
	mistyped = stop("There is no previous output in %s, but %s holds one, "+
		"whose generated values this run would replace with new ones.",
		"Give `--previous` the path of the output.")
	unseen = stop("There is no previous output in %s, so the values that Helm makes only once would be new.",
		"If the release is running, set them in its values.")
	unsealed = stop("%s holds it encrypted, and this run would replace that with plain text.",
		"Write the output to another place, and encrypt it from there.")
)

// replaced returns the files with any content that writing to a file or folder would replace.
func replaced(target string) []string {
	files := []string{target}
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		files, _ = output.Written(target) // writing reports a broken list
	}
	return slices.DeleteFunc(files, func(file string) bool {
		info, err := os.Lstat(file)
		if err == nil && file == target && !output.IsDescriptor(file) {
			info, err = os.Stat(file)
		}
		return err != nil || !info.Mode().IsRegular() || info.Size() == 0
	})
}

// readReplaced reads each of those files. What is not manifests is the user's to overwrite.
func readReplaced(target, namespace string) iter.Seq2[string, *Output] {
	return func(yield func(string, *Output) bool) {
		for _, file := range replaced(target) {
			data, _ := os.ReadFile(file)
			if old, err := parse(namespace, nil, yaml.Input{Name: file, Data: data}); err == nil && !yield(file, old) {
				return
			}
		}
	}
}

// HoldsObjects reports whether writing to a file or folder would replace manifests, which may be damaged.
func HoldsObjects(target string) bool {
	return slices.ContainsFunc(replaced(target), func(file string) bool {
		data, _ := os.ReadFile(file) // writing reports what cannot be read
		text, err := yaml.Decode(yaml.Input{Name: file, Data: data})
		return err != nil || bytes.Contains(text, []byte("apiVersion"))
	})
}

// overwrites returns the file of the target that has a value for a field, or "".
func (w *work) overwrites(f *field, o *object) string {
	if w.targets == nil {
		w.targets = map[release.Key]*object{}
		for _, out := range readReplaced(w.Target, w.Request.Namespace) {
			for _, old := range out.Objects() {
				w.targets[old.Key] = old
			}
		}
	}
	if old := w.targets[o.Key]; old != nil {
		if text, _ := oldText(f.Path, o, old); text != "" {
			return old.Place.File
		}
	}
	return ""
}

// Absent says what it means that path holds no previous output, given the file or folder to write to, or "".
// mayBeInUse says that a cluster may hold values that the chart would make anew.
func Absent(path, target string, mayBeInUse bool) finding.Difference {
	if len(replaced(target)) > 0 {
		return mistyped.Of(path, target)
	}
	if mayBeInUse {
		return unseen.Of(path)
	}
	return firstRender.Of(path)
}

// Unsealed returns a difference for each Secret of the output that would take the place of an encrypted one in target.
func Unsealed(target string, next *release.Release) []finding.Difference {
	secrets := next.Select(func(o *object) bool { return release.HoldsSecretValue(o.Manifest) })
	if len(secrets) == 0 {
		return nil
	}
	var differences []finding.Difference
	for file, old := range readReplaced(target, next.Namespace) {
		if len(old.sealed) == 0 {
			continue
		}
		for _, secret := range secrets {
			key := secret.Key
			key.Name = chartName(secret)
			hider := old.sealed[key]
			if hider == nil && old.opaque != nil {
				hider, old.opaque = old.opaque, nil
			}
			if hider != nil && (isEncrypted(hider) || hider.Kind == "SealedSecret" && len(next.Named(hider.Key)) == 0) {
				d := unsealed.Of(file)
				d.Object = secret.Describe()
				differences = append(differences, d)
			}
		}
	}
	return differences
}
