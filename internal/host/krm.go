package host

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

const listKind = "ResourceList"

// ResourceList is a function's input.
type ResourceList struct{ root *yaml.Node }

// RecogniseResourceList returns the ResourceList that the input is, or nil if it is something else.
func RecogniseResourceList(input yaml.Input) (*ResourceList, error) {
	if !bytes.Contains(input.Data, []byte(listKind)) || !bytes.Contains(input.Data, []byte("config.kubernetes.io/v1")) {
		return nil, nil
	}
	decoder := goyaml.NewDecoder(bytes.NewReader(input.Data))
	var document goyaml.Node
	if decoder.Decode(&document) != nil {
		return nil, nil // the filter says what is wrong
	}
	root := document.Content[0]
	if yaml.Text(root, "kind") != listKind ||
		!strings.HasPrefix(yaml.Text(root, "apiVersion"), "config.kubernetes.io/") {
		return nil, nil
	}
	for {
		var next goyaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil || !yaml.IsNull(next.Content[0]) {
			return nil, fmt.Errorf("%s: a ResourceList must be the only document", input.Name)
		}
	}
	if items := yaml.Get(root, "items"); !yaml.IsNull(items) && !yaml.IsList(items) {
		return nil, fmt.Errorf("%s:%d: the ResourceList's items must be a list", input.Name, items.Line)
	}
	return &ResourceList{root}, nil
}

// Options reads the functionConfig: rehook's config, or a ConfigMap of options.
func (l *ResourceList) Options() (pipeline.Options, error) {
	given := yaml.Get(l.root, "functionConfig")
	if yaml.IsNull(given) || yaml.IsMap(given) && len(given.Content) == 0 {
		return pipeline.Options{}, nil
	}
	if yaml.Text(given, "kind") != "ConfigMap" {
		text, err := yaml.Marshal(given)
		if err != nil {
			return pipeline.Options{}, fmt.Errorf("functionConfig: %w", err)
		}
		c, err := pipeline.ParseConfig("functionConfig", text)
		return c.Options, err
	}
	var data map[string]string
	if node := yaml.Get(given, "data"); node != nil && node.Decode(&data) != nil {
		return pipeline.Options{}, errors.New("functionConfig: a ConfigMap's data must hold one text for each option")
	}
	options, err := Options(data, os.ReadFile)
	if err != nil {
		return options, fmt.Errorf("functionConfig: %w", err)
	}
	return options, nil
}

// Run writes the list back, transformed. If findings fail the run, it has them and the items as they came.
func (l *ResourceList) Run(options pipeline.Options, stdout, stderr io.Writer) error {
	if err := Check(options); err != nil {
		return err
	}
	options.Host = finding.ConfigKeys
	var local, live []*yaml.Node
	for _, item := range yaml.Items(l.root, "items") {
		if isLocal(item) {
			local = append(local, item)
		} else {
			live = append(live, item)
		}
	}
	s, err := resolved(live, options.Namespace)
	if err != nil {
		return err
	}
	result, err := pipeline.Apply(s, options)
	// Kustomize prints no results.
	Report(stderr, options, result.Findings)
	if errors.Is(err, pipeline.ErrFindings) {
		return errors.Join(err,
			l.write(stdout, yaml.Items(l.root, "items"), results(result.Findings, live, options.Strict)))
	}
	if err != nil {
		return err
	}
	return l.write(stdout, append(local, roots(result.Manifests())...), results(result.Findings, live, options.Strict))
}

// isLocal finds the items that configure a tool and are never applied.
func isLocal(item *yaml.Node) bool {
	local := yaml.Get(item, "metadata", "annotations", "config.kubernetes.io/local-config")
	return local != nil && yaml.Text(local) != "false" || yaml.Text(item, "apiVersion") == pipeline.ConfigAPIVersion
}

func roots(manifests []*yaml.Manifest) []*yaml.Node {
	nodes := make([]*yaml.Node, len(manifests))
	for i, m := range manifests {
		nodes[i] = m.Get()
	}
	return nodes
}

// resolved returns the objects, with references that resolve.
func resolved(items []*yaml.Node, namespace string) (*yaml.Stream, error) {
	s, err := yaml.FromNodes("items", items)
	if err != nil {
		return nil, err
	}
	r, err := release.Load(s, namespace)
	if err != nil {
		return nil, err
	}
	r.FollowKustomize()
	// The rules start from these, so that following kustomize counts as no edit of theirs.
	return yaml.FromNodes("items", roots(s.Manifests()))
}

func (l *ResourceList) write(stdout io.Writer, items []*yaml.Node, results []result) error {
	root := yaml.Map("apiVersion", yaml.Text(l.root, "apiVersion"), "kind", listKind)
	yaml.Set(root, "items", yaml.List(items...))
	if len(results) > 0 {
		var node goyaml.Node
		if err := node.Encode(results); err != nil {
			return err
		}
		yaml.Set(root, "results", &node)
	}
	text, err := yaml.Encode(root)
	if err != nil {
		return err
	}
	_, err = stdout.Write(text)
	return err
}
