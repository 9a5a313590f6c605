package application

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/action"
	helmchart "helm.sh/helm/v3/pkg/chart"
)

// vet refuses a chart that would make Helm read outside the repository.
func (s *Chart) vet(c *helmchart.Chart) error {
	// A packaged chart still says where its dependencies came from. They are read only if one is missing.
	if action.CheckDependencies(c, c.Metadata.Dependencies) != nil {
		dependencies := c.Metadata.Dependencies
		if c.Lock != nil {
			dependencies = slices.Concat(dependencies, c.Lock.Dependencies)
		}
		for _, dependency := range dependencies {
			if err := s.confineDependency(dependency); err != nil {
				return fmt.Errorf("the dependency %s: %w", dependency.Name, err)
			}
		}
	}
	if s.renderer.SkipSchemaValidation {
		return nil
	}
	return refuseSchemaFiles(c)
}

func (s *Chart) confineDependency(dependency *helmchart.Dependency) error {
	location, isLocal := strings.CutPrefix(dependency.Repository, "file://")
	switch {
	case dependency.Repository == "":
		location = filepath.Join("charts", dependency.Name)
	case !isLocal:
		return nil
	}
	if !filepath.IsAbs(location) {
		location = filepath.Join(s.source, location)
	}
	dir, err := s.confine(location)
	if err != nil {
		return err
	}
	return s.confineLinks(dir, map[string]bool{})
}

// refuseSchemaFiles refuses a schema that names a file: Helm looks for it from the root of the disk, not in the chart.
func refuseSchemaFiles(c *helmchart.Chart) error {
	if reference := fileReference(c.Schema); reference != "" {
		return fmt.Errorf("the values schema of %s refers to the file %q, outside the repository; the parameter "+
			"skipSchemaValidation turns schemas off", c.Name(), reference)
	}
	for _, dependency := range c.Dependencies() {
		if err := refuseSchemaFiles(dependency); err != nil {
			return err
		}
	}
	return nil
}

// fileReference returns the first reference that is neither within the schema nor a web address.
func fileReference(schema []byte) string {
	decoder := json.NewDecoder(bytes.NewReader(schema))
	decoder.UseNumber()
	var previous string
	for {
		token, err := decoder.Token()
		if err != nil {
			return "" // at the end, or where Helm will report bad JSON
		}
		text, _ := token.(string)
		isElsewhere := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
		if text != "" && slices.Contains([]string{"$ref", "$dynamicRef", "$recursiveRef", "$schema"}, previous) &&
			!slices.ContainsFunc([]string{"#", "http://", "https://", "urn:"}, isElsewhere) {
			return text
		}
		previous = text
	}
}
