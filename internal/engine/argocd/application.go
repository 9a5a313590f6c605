package argocd

import (
	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Sync options that only the Application can set.
const (
	RespectIgnoreDifferences = "RespectIgnoreDifferences=true"
	PruneLast                = "PruneLast=true"
)

// IgnoredFieldsOf makes the Application's entry for fields of an object.
func IgnoredFieldsOf(o *release.Object, pointers ...string) finding.IgnoredFields {
	return finding.IgnoredFields{Group: o.Group, Kind: o.Kind, Namespace: o.Origin().Namespace, Name: o.Name, JSONPointers: pointers}
}

// Snippet writes settings as the lines to add to an Application.
func Snippet(settings finding.Settings) string {
	if settings.IsZero() {
		return ""
	}
	application, entries := yaml.Map(), yaml.List()
	_ = AddCompareOptions(application, settings.CompareOptions) // it has none to be at odds with
	if len(settings.Finalizers) > 0 {
		yaml.Set(yaml.Ensure(application, "metadata"), "finalizers", yaml.Strings(settings.Finalizers...))
	}
	for _, ignored := range settings.IgnoreDifferences {
		entry := yaml.Map("group", ignored.Group, "kind", ignored.Kind, "name", ignored.Name)
		if ignored.Namespace != "" {
			yaml.Set(entry, "namespace", yaml.String(ignored.Namespace))
		}
		yaml.Set(entry, "jsonPointers", yaml.Strings(ignored.JSONPointers...))
		entry.Style = goyaml.FlowStyle
		yaml.Append(entries, entry)
		yaml.Set(yaml.Ensure(application, "spec"), "ignoreDifferences", entries)
	}
	if len(settings.SyncOptions) > 0 {
		yaml.Set(yaml.Ensure(application, "spec", "syncPolicy"), "syncOptions", yaml.Strings(settings.SyncOptions...))
	}
	text, _ := yaml.Marshal(application) // a tree of texts always encodes
	return string(text)
}
