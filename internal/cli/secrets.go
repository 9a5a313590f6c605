package cli

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var plainSecret = &finding.Cause{
	Rule: finding.RuleSecretInFile, Grade: finding.Differs, Title: "Secret values are written to a file",
	Message: "They are not encrypted, so whoever can read that file can read them.",
}

// secretsInFiles returns the one warning for output that puts Secrets' values on disk, if it does.
func secretsInFiles(c pipeline.Config, result pipeline.Result) []finding.Difference {
	if target(c) == "" && c.Previous == "" {
		return nil
	}
	var secrets []finding.Object
	for _, m := range result.Manifests() {
		if release.HoldsSecretValue(m) {
			secrets = append(secrets, finding.Object{
				APIVersion: "v1", Kind: "Secret", Namespace: yaml.Text(m.Get("metadata", "namespace")),
				Name: yaml.Text(m.Get("metadata", "name")),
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
