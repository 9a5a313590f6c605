package release

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/yaml"
)

// AnnotationInputs holds a short digest for each changing field that the chart's values also feed.
const AnnotationInputs = ownPrefix + "inputs"

// Changes says what a chart renders differently each time, or for an engine than for Helm.
type Changes struct {
	Fields map[Identity][]ChangingField
	// LooksUp holds the objects whose templates may call lookup.
	LooksUp map[Identity]bool
	// AtUpgrade holds the objects that Helm renders otherwise at an upgrade, and OnlyAtUpgrade those that it adds then.
	AtUpgrade     map[Identity]Upgraded
	OnlyAtUpgrade []*Object
	// MissingAPIs is filled only for output that is applied as it is.
	MissingAPIs []MissingAPI
	// UpgradeFails is set if the chart does not render as an upgrade.
	UpgradeFails bool
	// Carried is set if the values are taken from the previous output, and so stay put.
	Carried bool
	// Said holds the findings about that output.
	Said []finding.Difference
	// Committed is set if the output is kept in files, so that no engine renders the chart again.
	Committed bool
}

// MissingAPI is an API that the chart asked about and was not given, with the objects that would differ if it were.
type MissingAPI struct {
	Name                   string
	Adds, Replaces, Alters []string
}

// Upgraded says how an object of the install differs at an upgrade.
type Upgraded struct {
	IsGone, IsRenamed bool
	// Fields names those that differ.
	Fields []string
}

// IsOfSync is false for a hook that no install or upgrade creates.
func (o *Object) IsOfSync() bool { return !o.helm.Declared || o.helm.Events.Has(Sync) }

// Identity finds an object again in the same render, or in one whose names are the same.
type Identity struct {
	Origin   Origin
	Template string
	Events   Events // two hooks may share a name
}

// Identity returns the object's. A copy has its original's.
func (o *Object) Identity() Identity { return Identity{o.origin, o.Place.Template, o.helm.Events} }

// ChangingField is a field that the clock or a random function feeds.
type ChangingField struct {
	Path []string // keys, and indexes of lists
	// Pinned is its value with the clock and the random functions pinned, or nil if they could not be.
	Pinned *yaml.Node
	// Inputs is a digest of Pinned. It is empty if nothing but chance feeds the field.
	Inputs string
	// HasFixedText is set if a part of it is the same at each render, as in a URL with a password.
	HasFixedText bool
	// Once is set if Helm makes it once. Otherwise Helm renews it at each upgrade.
	Once bool
	// Certificate is set if it holds a generated certificate or key.
	Certificate bool
	// Days is the lifetime of the shortest certificate in it, or 0.
	Days int
	// Checksum is set if it is a digest that only serves to restart pods.
	Checksum bool
	// Hidden is set if Pinned has zeros for a hash, since a Secret's value may have gone into that.
	// Such a checksum has no Inputs.
	Hidden bool
	// Unsalted is set if the previous output records Inputs as they are.
	Unsalted bool
	// Structural is set if no engine can ignore it: it is a name, repeats a changing one, or changes its shape.
	Structural bool
}

// IsName reports whether the field is the object's name.
func (f ChangingField) IsName() bool { return slices.Equal(f.Path, []string{"metadata", "name"}) }

// IsData reports whether the field holds values of a Secret or a ConfigMap.
func (f ChangingField) IsData() bool {
	return len(f.Path) > 0 && (f.Path[0] == "data" || f.Path[0] == "stringData")
}

// SaltedInputs returns a digest of Inputs that tells nothing to one who does not know the salt.
func (f ChangingField) SaltedInputs(salt string) string { return Hash([]byte(salt), []byte(f.Inputs)) }

// IsUnder reports whether the field is below the path.
func (f ChangingField) IsUnder(path ...string) bool {
	return len(f.Path) > len(path) && slices.Equal(f.Path[:len(path)], path)
}

// In returns the field's node, or nil. Once a Secret's stringData has become data, it is found there, encoded.
func (f ChangingField) In(root *yaml.Node) (node *yaml.Node, encoded bool) {
	node = root
	for _, step := range f.Path {
		if i, err := strconv.Atoi(step); err == nil && yaml.IsList(node) && i < len(node.Content) {
			node = node.Content[i]
		} else {
			node = yaml.Get(node, step)
		}
	}
	if node == nil && f.IsUnder("stringData") {
		return yaml.Get(root, "data", f.Path[1]), true
	}
	return node, false
}

// Pin gives the field its pinned value.
func (f ChangingField) Pin(root *yaml.Node) {
	switch node, encoded := f.In(root); {
	case node == nil:
	case encoded:
		yaml.SetText(node, base64.StdEncoding.EncodeToString([]byte(yaml.Text(f.Pinned))))
	case f.Pinned == nil || yaml.IsScalar(node) && yaml.IsScalar(f.Pinned):
		node.Kind, node.Content = yaml.String("").Kind, nil
		yaml.SetText(node, yaml.Text(f.Pinned))
	default:
		*node = *yaml.Clone(f.Pinned)
	}
}

// Mark tells each object its changing fields.
func (r *Release) Mark(changes *Changes) {
	if changes == nil {
		return
	}
	r.Carried, r.Committed = changes.Carried, changes.Committed
	if len(changes.Fields) > 0 {
		for _, o := range r.objects {
			o.Mark(changes)
		}
	}
}

// Mark tells the object its changing fields.
func (o *Object) Mark(changes *Changes) {
	o.changing = changes.Fields[o.Identity()]
	if at := slices.IndexFunc(o.changing, ChangingField.IsName); at >= 0 {
		o.pinnedName = yaml.Text(o.changing[at].Pinned)
	}
}

// SteadyName is [Object.ChartName] with a fixed text in place of a part that each render changes.
func (o *Object) SteadyName() string { return cmp.Or(o.pinnedName, o.ChartName()) }

// Changing returns the fields that differ from one render to the next, as far as that is known.
func (o *Object) Changing() []ChangingField { return o.changing }

// SetChanging says which fields still do, after a rule has given others a value that stays.
func (o *Object) SetChanging(fields []ChangingField) {
	if o.changing != nil || len(fields) > 0 {
		o.changing = append([]ChangingField{}, fields...)
	}
}

// ChangesInChart reports whether the chart renders the object differently each time, whatever rules have done since.
func (o *Object) ChangesInChart() bool { return o.changing != nil }

// IsMadeOnce reports whether the object has a changing field that Helm makes once.
func (o *Object) IsMadeOnce() bool {
	return slices.ContainsFunc(o.changing, func(f ChangingField) bool { return f.Once })
}

// steady returns the object with the pinned value in each changing field. It is for reading only.
func (o *Object) steady() *yaml.Node {
	if len(o.changing) == 0 {
		return o.Get()
	}
	root := yaml.Clone(o.Get())
	for _, field := range o.changing {
		field.Pin(root)
	}
	return root
}
