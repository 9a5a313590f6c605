package pipeline

import (
	"cmp"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/predict"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Options configure a run. The zero value targets a current Argo CD. The YAML
// names are those of the config file.
type Options struct {
	// Namespace is where objects with no namespace will land. If empty, it is inferred.
	Namespace string `yaml:"namespace"`
	// Engine defaults to ArgoCD.
	Engine engine.Engine `yaml:"engine"`
	// ArgoCDVersion is X.Y, 2.10 or later. Empty means a current release.
	ArgoCDVersion string `yaml:"argocdVersion"`
	// Lifecycle is "both" (the default), "install" or "upgrade".
	Lifecycle string `yaml:"lifecycle"`
	// Wait is Helm's --wait: whether post hooks wait for healthy workloads. If nil, it is decided per chart.
	Wait *bool `yaml:"wait"`
	// Exact asks for helper Jobs where annotations cannot express Helm's behaviour. That is the default under
	// Argo CD, and an error under any other engine.
	Exact bool `yaml:"exact"`
	// AnnotationsOnly adds no helpers, as exact=false does.
	AnnotationsOnly bool `yaml:"-"`
	// ReleaseName keeps apart what rehook adds for two releases. If empty, it is derived.
	ReleaseName string `yaml:"releaseName"`
	// HelperImage is the kubectl image of the helper Jobs.
	HelperImage string `yaml:"helperImage"`
	// HelperLabels and HelperAnnotations are YAML maps, for every helper object and the helpers' pods.
	HelperLabels      yaml.Fragment `yaml:"helperLabels"`
	HelperAnnotations yaml.Fragment `yaml:"helperAnnotations"`
	// HelperResources is YAML with the requests and limits of each helper container.
	HelperResources yaml.Fragment `yaml:"helperResources"`
	// HelperPatch and HelperContainerPatch are merge patches in YAML, for each helper Job and each of its containers.
	HelperPatch          yaml.Fragment `yaml:"helperPatch"`
	HelperContainerPatch yaml.Fragment `yaml:"helperContainerPatch"`
	// OpenShift leaves the helpers' user ID to the cluster. If nil, a host inside Argo CD goes by the cluster's APIs.
	OpenShift *bool `yaml:"openshift"`
	// Sidecars is "native" or "off", to keep a mesh's sidecar from holding a hook Job open.
	Sidecars string `yaml:"sidecars"`
	// NoHooks leaves every hook out.
	NoHooks bool `yaml:"noHooks"`
	// Event is a delete or rollback event, or "test", to return only that event's objects.
	Event string `yaml:"event"`
	// MinTTL is the floor for a hook Job's TTL, in seconds. If nil, it is 600.
	MinTTL *int `yaml:"minTTL"`
	// Accept lists the rules whose findings do not fail the run.
	Accept []string `yaml:"accept"`
	// Disable lists the rules that do not run.
	Disable []string `yaml:"disable"`
	// Strict makes warnings fail the run.
	Strict bool `yaml:"strict"`
	// AllowEmpty accepts input with no objects.
	AllowEmpty bool `yaml:"allowEmpty"`
	// Overrides steer single objects. Later ones win.
	Overrides []Override `yaml:"overrides"`

	// Host says how remedies spell an option. The zero value is the command line.
	Host finding.Host `yaml:"-"`
	// AnnotateWarnings also writes each warning onto its object, for hosts whose stderr nobody sees.
	AnnotateWarnings bool `yaml:"-"`
	// ToFile has every document parsed in full, as Strict does, since no engine will read the output at once.
	ToFile bool `yaml:"-"`
	// OnEdit, if set, is told of each change that a rule makes to an object.
	OnEdit func(Edit) `yaml:"-"`

	facts predict.Facts
}

// WithChanges returns options for input whose changing fields are known.
func WithChanges(o Options, changes *release.Changes) Options {
	o.facts.Changes = changes
	return o
}

// WithApplication returns options for a release whose Application is known. That changes the findings, and no manifest.
func WithApplication(o Options, application *predict.Application) Options {
	o.facts.Application = application
	return o
}

// WithKubeVersion returns options for a cluster whose version is known.
func WithKubeVersion(o Options, version string) Options {
	o.facts.KubeVersion = version
	return o
}

// WithStorageClasses returns options for a cluster of whose storage classes it is known whether they wait for a pod.
func WithStorageClasses(o Options, waitsForPod map[string]bool) Options {
	o.facts.WaitsForPod = waitsForPod
	return o
}

// Validate reports the first option that is not valid. [Run] does this too.
func (o Options) Validate() error {
	_, err := o.settings()
	return err
}

// Target returns the registered engine that the options name. It is zero if they are not valid.
func Target(o Options) Engine { return EngineOf(cmp.Or(o.Engine, engine.ArgoCD)) }
