package previous

import (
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

// Absent says what it means that path holds no previous output, given the file or folder to write to, or "".
func Absent(path, target string) finding.Difference {
	if len(replaced(target)) > 0 {
		return mistyped.Of(path, target)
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
	for _, file := range replaced(target) {
		data, _ := os.ReadFile(file)
		old, err := parse(next.Namespace, nil, yaml.Input{Name: file, Data: data})
		if err != nil || len(old.sealed) == 0 {
			continue // what is not manifests is the user's to overwrite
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
