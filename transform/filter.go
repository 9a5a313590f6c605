package transform

import (
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// Filter transforms the nodes of a kyaml pipeline as one release. It returns
// new nodes, and leaves those that it is given unchanged.
type Filter struct {
	Options Options
	// Report, if set, is called with each finding, also when they fail the run.
	Report func(Finding)
	// Rules, if set, are the IDs of the only rules to run, each with what it requires. A rule that
	// decides what an object is or when it runs also brings those that write the decision out.
	Rules []string
}

var _ kio.Filter = Filter{}

// Filter implements [kio.Filter].
func (f Filter) Filter(nodes []*kyaml.RNode) ([]*kyaml.RNode, error) {
	var roots []*kyaml.Node
	for _, node := range nodes {
		if !node.IsNil() {
			roots = append(roots, node.YNode())
		}
	}
	s, err := yaml.FromNodes("items", roots)
	if err != nil {
		return nil, err
	}
	result, err := pipeline.Apply(s, f.Options, f.Rules...)
	for _, finding := range result.Findings {
		if f.Report != nil {
			f.Report(finding)
		}
	}
	if err != nil {
		return nil, err
	}
	manifests := result.Manifests()
	out := make([]*kyaml.RNode, len(manifests))
	for i, m := range manifests {
		out[i] = kyaml.NewRNode(m.Get())
	}
	return out, nil
}
