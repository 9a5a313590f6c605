package cmp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/host"
	"github.com/rehook/rehook/internal/scan/application"
)

const recurseParameter = "recurse"

// parameters are an application's spec.source.plugin.parameters.
type parameters struct {
	helm            application.HelmOptions
	version         string
	passCredentials bool
	recurse         bool
	rehook          map[string]string
	forCharts       string // the name of one that only a chart can obey
}

// given is one parameter as Argo CD passes it.
type given struct {
	Name   string            `json:"name"`
	String string            `json:"string"`
	Array  []string          `json:"array"`
	Map    map[string]string `json:"map"`
}

// parameter is an announcement for the UI, with the means to take the value.
type parameter struct {
	Name           string `json:"name"`
	Tooltip        string `json:"tooltip"`
	ItemType       string `json:"itemType,omitempty"`
	CollectionType string `json:"collectionType"`

	take func(given) error
}

func (p *parameters) ofCharts() []parameter {
	return []parameter{
		list("valueFiles", "Values files in the repository; later ones win", &p.helm.ValueFiles),
		text("values", "Values as YAML, over the files", &p.helm.Values),
		text("valuesObject", "The same; if both are given, only this one counts", &p.helm.ValuesObject),
		dictionary("parameters", "Single values, as with --set", &p.helm.Set),
		dictionary("stringParameters", "Single values that stay strings, as with forceString", &p.helm.SetString),
		dictionary("fileParameters", "Single values, each read from a file in the repository", &p.helm.SetFile),
		text("namespace", "The namespace that templates see (default: the destination)", &p.helm.Namespace),
		text("kubeVersion", "The Kubernetes version that templates see (default: the cluster's)", &p.helm.KubeVersion),
		list("apiVersions", "The APIs that templates see (default: the cluster's)", &p.helm.APIVersions),
		toggle("ignoreMissingValueFiles", "Pass over values files that do not exist", &p.helm.IgnoreMissingValueFiles),
		toggle("skipCrds", "Leave out the chart's crds folder", &p.helm.SkipCRDs),
		toggle("skipTests", "Leave out test hooks", &p.helm.SkipTests),
		toggle("skipSchemaValidation", "Do not check values against the chart's schema", &p.helm.SkipSchemaValidation),
		text("version", "No effect: Argo CD's version chooses Helm 3 or 4", &p.version),
		toggle("passCredentials", "No effect: Argo CD gives a plugin no credentials", &p.passCredentials),
	}
}

func (p *parameters) ofAllSources() []parameter {
	all := []parameter{
		text("releaseName", "The release's name (default: the application's)", &p.helm.ReleaseName),
		toggle(recurseParameter, "Read plain manifests from subfolders too", &p.recurse),
		p.option(host.ConfigKey, "A RehookConfig as YAML"),
		p.option(host.ConfigFileKey, "A RehookConfig in the repository"),
	}
	for _, option := range host.Offered() {
		own := p.option(option.Key, option.Usage)
		switch option.Value {
		case "":
			own.ItemType = "boolean"
		case "RULE":
			own.CollectionType = "array"
		}
		all = append(all, own)
	}
	return all
}

func announcements() []parameter {
	var p parameters
	return append(p.ofCharts(), p.ofAllSources()...)
}

func parseParameters(encoded string) (*parameters, error) {
	var all []given
	if err := json.Unmarshal([]byte(cmp.Or(encoded, "null")), &all); err != nil {
		return nil, fmt.Errorf("ARGOCD_APP_PARAMETERS: %w", err)
	}
	p := &parameters{rehook: map[string]string{}}
	ofCharts := p.ofCharts()
	known := append(slices.Clone(ofCharts), p.ofAllSources()...)
	seen := map[string]bool{}
	for _, g := range all {
		i := slices.IndexFunc(known, func(k parameter) bool { return k.Name == g.Name })
		switch {
		case i < 0:
			return nil, fmt.Errorf("there is no parameter %q; Helm's are named as in spec.source.helm, and rehook's "+
				"start with %q", g.Name, host.Prefix)
		case seen[g.Name]:
			return nil, fmt.Errorf("the parameter %s is given twice", g.Name)
		case g.String == "" && len(g.Array)+len(g.Map) == 0:
			continue // the UI leaves these behind
		case i < len(ofCharts):
			p.forCharts = g.Name
		}
		seen[g.Name] = true
		if err := known[i].accept(g); err != nil {
			return nil, fmt.Errorf("the parameter %s: %w", g.Name, err)
		}
	}
	if !slices.Contains([]string{"", "v3", "v4"}, p.version) {
		return nil, errors.New("the parameter version: it must be v3 or v4, and Argo CD's version chooses between them")
	}
	return p, nil
}

func (k parameter) accept(g given) error {
	// One item may be given as a string.
	if k.CollectionType == "array" && g.String != "" {
		g.Array, g.String = append(g.Array, g.String), ""
	}
	for form, used := range map[string]bool{
		"string": g.String != "", "array": len(g.Array) > 0, "map": len(g.Map) > 0,
	} {
		if used && form != k.CollectionType {
			return fmt.Errorf("its value must stand under the key %q", k.CollectionType)
		}
	}
	return k.take(g)
}

// release returns the release's name. Outside Argo CD's namespace, an application is called NAMESPACE_NAME.
func (p *parameters) release() string {
	name := os.Getenv("ARGOCD_APP_NAME")
	return cmp.Or(p.helm.ReleaseName, name[strings.Index(name, "_")+1:])
}

func (p *parameters) option(key, tooltip string) parameter {
	return parameter{Name: host.Prefix + key, Tooltip: tooltip, CollectionType: "string", take: func(g given) error {
		p.rehook[key] = g.String + strings.Join(g.Array, ",")
		return nil
	}}
}

func text(name, tooltip string, field *string) parameter {
	return parameter{Name: name, Tooltip: tooltip, CollectionType: "string", take: func(g given) error {
		*field = g.String
		return nil
	}}
}

func list(name, tooltip string, field *[]string) parameter {
	return parameter{Name: name, Tooltip: tooltip, CollectionType: "array", take: func(g given) error {
		*field = g.Array
		return nil
	}}
}

func dictionary(name, tooltip string, field *map[string]string) parameter {
	return parameter{
		Name: name, Tooltip: tooltip, CollectionType: "map", take: func(g given) error { *field = g.Map; return nil },
	}
}

func toggle(name, tooltip string, field *bool) parameter {
	return parameter{
		Name: name, Tooltip: tooltip, ItemType: "boolean", CollectionType: "string", take: func(g given) (err error) {
			if *field, err = strconv.ParseBool(g.String); err != nil {
				return errors.New("it must be true or false")
			}
			return nil
		},
	}
}

// ReadParameters reads an Application's spec.source.plugin.parameters, for a caller that renders in the plugin's place.
func ReadParameters(encoded json.RawMessage) (application.PluginOptions, error) {
	p, err := parseParameters(string(encoded))
	if err != nil {
		return application.PluginOptions{}, err
	}
	return application.PluginOptions{Helm: p.helm, Recurse: p.recurse, Rehook: p.rehook}, nil
}
