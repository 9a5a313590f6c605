package cli

import (
	"os"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

var plainSecret = &finding.Cause{
	Rule: finding.RuleSecretInFile, Grade: finding.Differs, Title: "Secret values are written to a file",
	Message: "They are not encrypted, so whoever can read that file can read them.",
}

// secretsInFiles returns the one warning for output that puts Secrets' values on disk, if it does.
func secretsInFiles(c pipeline.Config, result pipeline.Result) []finding.Difference {
	info, err := os.Stat(c.Output)
	toFile := c.Output != "" && c.Output != "-" && (err != nil || info.Mode().IsRegular())
	if !toFile && c.OutputDir == "" && c.Previous == "" || c.Patches {
		return nil
	}
	var secrets []finding.Object
	for _, m := range result.Manifests() {
		if holdsSecretValue(m) {
			secrets = append(secrets, finding.Object{
				APIVersion: "v1", Kind: "Secret", Namespace: yaml.Text(m.Get("metadata", "namespace")), Name: yaml.Text(m.Get("metadata", "name")),
				File: m.Place.File, Line: m.Place.Line, Template: m.Place.Template,
			})
		}
	}
	if len(secrets) == 0 {
		return nil
	}
	d := plainSecret.Of()
	d.Object, d.Related = secrets[0], secrets[1:]
	return []finding.Difference{d}
}

func holdsSecretValue(m *yaml.Manifest) bool {
	if yaml.Text(m.Get("apiVersion")) != "v1" || yaml.Text(m.Get("kind")) != "Secret" || m.Get("sops") != nil {
		return false
	}
	for _, field := range []string{"data", "stringData"} {
		for _, value := range yaml.Fields(m.Get(field)) {
			if yaml.Text(value) != "" {
				return true
			}
		}
	}
	return false
}
