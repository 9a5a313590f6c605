package fluxdir

import "github.com/rehook/rehook/internal/yaml"

// kustomization is Flux's Kustomization, as far as rehook writes it.
type kustomization struct {
	APIVersion string   `yaml:"apiVersion"`
	Kind       string   `yaml:"kind"`
	Metadata   metadata `yaml:"metadata"`
	Spec       spec     `yaml:"spec"`

	settings *yaml.Node // the user's, for spec
}

type metadata struct {
	Name        string            `yaml:"name,omitempty"`
	Namespace   string            `yaml:"namespace,omitempty"`
	Labels      map[string]string `yaml:"labels,omitempty"`
	Annotations map[string]string `yaml:"annotations,omitempty"`
}

type spec struct {
	DependsOn        []reference  `yaml:"dependsOn,omitempty"`
	SourceRef        reference    `yaml:"sourceRef"`
	Path             string       `yaml:"path"`
	Interval         string       `yaml:"interval"`
	RetryInterval    string       `yaml:"retryInterval"`
	Timeout          string       `yaml:"timeout"`
	Prune            bool         `yaml:"prune"`
	Wait             bool         `yaml:"wait,omitempty"`
	HealthChecks     []reference  `yaml:"healthChecks,omitempty"`
	HealthCheckExprs []healthExpr `yaml:"healthCheckExprs,omitempty"`
	CommonMetadata   metadata     `yaml:"commonMetadata,omitempty"`
}

type reference struct {
	APIVersion string `yaml:"apiVersion,omitempty"`
	Kind       string `yaml:"kind,omitempty"`
	Name       string `yaml:"name"`
	Namespace  string `yaml:"namespace,omitempty"`
}

type healthExpr struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Current    string `yaml:"current"`
	Failed     string `yaml:"failed"`
}

// kustomizeFile is a kustomization.yaml.
type kustomizeFile struct {
	APIVersion   string   `yaml:"apiVersion"`
	Kind         string   `yaml:"kind"`
	Resources    []string `yaml:"resources"`
	Transformers []string `yaml:"transformers,omitempty"`
	Patches      []patch  `yaml:"patches,omitempty"`
}

type patch struct {
	Target patchTarget `yaml:"target"`
	Patch  string      `yaml:"patch"`
}

type patchTarget struct {
	AnnotationSelector string `yaml:"annotationSelector"`
}
