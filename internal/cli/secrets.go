package cli

import (
	"os"
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// secretsInFiles returns the one warning for output that puts Secrets' values on disk, if it does.
func secretsInFiles(c pipeline.Config, result pipeline.Result) []finding.Finding {
	info, err := os.Stat(c.Output)
	toFile := c.Output != "" && c.Output != "-" && (err != nil || info.Mode().IsRegular())
	if !toFile && c.OutputDir == "" && c.Previous == "" || c.Patches || slices.Contains(c.Disable, finding.RuleSecretInFile) {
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
	return []finding.Finding{{
		Rule: finding.RuleSecretInFile, Severity: finding.Warning, Accepted: slices.Contains(c.Accept, finding.RuleSecretInFile),
		Object: secrets[0], Related: secrets[1:], Remedy: pipeline.RuleOf(finding.RuleSecretInFile).Remedy,
		Message: "The Secret's values are written to a file, unencrypted. Whoever can read that file can read them.",
	}}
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
