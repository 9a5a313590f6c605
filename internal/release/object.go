package release

import (
	"cmp"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/yaml"
)

// Key is an object's identity in a cluster.
type Key struct {
	Group, Kind string
	Namespace   string // the release's own where the manifest has none; empty for cluster-scoped kinds
	Name        string
}

// Origin is an object as the input names it.
type Origin struct {
	APIVersion, Kind, Namespace, Name, GenerateName string
}

// Object is a manifest with its part in the release. [Object.Origin] and [Object.Helm] say what
// the chart declared, and never change. The plan says what rehook has decided.
type Object struct {
	Key
	*yaml.Manifest
	Plan
	Overrides Overrides
	CopyOf    *Object

	origin         Origin
	helm           HelmHook
	position       int // in the input; a copy has its original's
	refs           []Ref
	targets        map[Key]bool // of the refs; false for one that it had before
	changing       []ChangingField
	pinnedName     string
	removed        bool
	lostAnnotation bool
}

// Plan is what rules decide for an object. It starts as what the chart declared.
type Plan struct {
	// Hook is the Helm hook that the object stands for: with the user's overrides, and in a copy only the copy's
	// events.
	Hook         HelmHook
	Tracked      bool     // the engine applies, diffs and prunes it
	Events       Events   // when it is created as a hook; a promoted object keeps them, for its order
	Policies     Policies // when it is deleted as a hook
	Keep         bool     // it outlives the release
	KeepsPhase   bool     // its phase and wave are its author's, not rehook's to choose
	NeverApplied bool     // the engine skips it
}

// Origin returns the object as the input names it.
func (o *Object) Origin() Origin { return o.origin }

// Helm returns what Helm reads from the object's annotations in the input.
func (o *Object) Helm() HelmHook { return o.helm }

// IsHook reports whether the engine will run the object as a hook.
func (o *Object) IsHook() bool { return !o.Tracked && !o.NeverApplied }

// IsPromoted reports whether a hook has been made a tracked object.
func (o *Object) IsPromoted() bool { return o.Tracked && o.Events.Has(Sync) }

// IsOrdinary reports whether the object is tracked and has no place among the hooks.
func (o *Object) IsOrdinary() bool { return o.Tracked && !o.Events.Has(Sync) }

// RunsAt reports whether the object is a hook of any of the events.
func (o *Object) RunsAt(events Events) bool { return o.IsHook() && o.Events.Has(events) }

// IsLeftInPlace reports whether a hook is still there after its event has succeeded.
func (o *Object) IsLeftInPlace() bool { return !o.Policies.Has(Succeeded) || o.IsCRD() }

// IsNeverDeleted reports whether no policy deletes a hook that succeeds: it has only hook-failed, or a word that Helm
// does not know.
func (o *Object) IsNeverDeleted() bool { return !o.Policies.Has(BeforeCreation | Succeeded) }

// Removed reports whether a rule has taken the object out.
func (o *Object) Removed() bool { return o.removed }

func (o *Object) String() string { return o.Kind + "/" + o.ChartName() }

// ChartName returns the object's name in the input, or else its generateName.
func (o *Object) ChartName() string { return cmp.Or(o.origin.Name, o.origin.GenerateName) }

// Describe says what and where the object is in the input. It is zero for no object.
func (o *Object) Describe() finding.Object {
	if o == nil {
		return finding.Object{}
	}
	return finding.Object{
		APIVersion: o.origin.APIVersion, Kind: o.origin.Kind, Namespace: o.origin.Namespace, Name: o.ChartName(),
		File: o.Place.File, Line: o.Place.Line, Template: o.Place.Template,
	}
}

// Describe describes each of the objects.
func Describe(objects []*Object) []finding.Object {
	var all []finding.Object
	for _, o := range objects {
		all = append(all, o.Describe())
	}
	return all
}

// Label returns a label's value.
func (o *Object) Label(key string) string { return yaml.Text(o.Get("metadata", "labels", key)) }

// Annotation returns an annotation's value.
func (o *Object) Annotation(key string) string { return yaml.Text(o.annotations(), key) }

// HasAnnotation reports whether the annotation is there, even if empty.
func (o *Object) HasAnnotation(key string) bool { return yaml.Get(o.annotations(), key) != nil }

// NullKeys returns the keys without a value among the "labels" or the "annotations".
func (o *Object) NullKeys(field string) []string {
	var keys []string
	for key, value := range yaml.Fields(o.Get("metadata", field)) {
		if yaml.IsNull(value) {
			keys = append(keys, key)
		}
	}
	return keys
}

// SetLabel writes a label.
func (o *Object) SetLabel(key, value string) {
	if o.Label(key) != value {
		yaml.Set(yaml.Ensure(o.EditMetadata(), "labels"), key, yaml.String(value))
	}
}

// SetAnnotation writes an annotation.
func (o *Object) SetAnnotation(key, value string) {
	if !o.HasAnnotation(key) || o.Annotation(key) != value {
		yaml.Set(yaml.Ensure(o.EditMetadata(), "annotations"), key, yaml.String(value))
	}
}

// SetDefaultAnnotation writes an annotation, unless the author has.
func (o *Object) SetDefaultAnnotation(key, value string) {
	if !o.HasAnnotation(key) {
		o.SetAnnotation(key, value)
	}
}

// RemoveAnnotation removes an annotation. Their map stays, with its place and comments, until Tidy.
func (o *Object) RemoveAnnotation(key string) {
	if o.HasAnnotation(key) {
		o.EditMetadata()
		yaml.Delete(o.annotations(), key)
		o.lostAnnotation = true
	}
}

// Tidy removes the map of annotations if rules have emptied it.
func (o *Object) Tidy() {
	if annotations := o.annotations(); o.lostAnnotation && annotations != nil && len(annotations.Content) == 0 {
		yaml.Delete(o.EditMetadata(), "annotations")
	}
}

func (o *Object) annotations() *yaml.Node { return o.Get("metadata", "annotations") }

func newObject(m *yaml.Manifest) *Object {
	o := &Object{Manifest: m, origin: Origin{
		APIVersion: yaml.Text(m.Get("apiVersion")),
		Kind:       yaml.Text(m.Get("kind")),
		Namespace:  yaml.Text(m.Get("metadata", "namespace")),
		Name:       yaml.Text(m.Get("metadata", "name")),

		GenerateName: yaml.Text(m.Get("metadata", "generateName")),
	}}
	o.Key = Key{Kind: o.origin.Kind, Namespace: o.origin.Namespace, Name: o.origin.Name}
	if group, _, versioned := strings.Cut(o.origin.APIVersion, "/"); versioned {
		o.Group = group
	}
	if isClusterKind(o.Group, o.Kind) {
		o.Namespace = ""
	}
	o.helm = readHelmHook(o.annotations())
	o.Plan = Plan{Hook: o.helm, Tracked: !o.helm.Declared, Events: o.helm.Events, Policies: o.helm.Policies}
	o.Keep = o.Tracked && (o.IsKeptByPolicy() || o.IsCRD())
	return o
}
