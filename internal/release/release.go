// Package release models what Helm would do with a stream of manifests: which
// are hooks, when they run, and who refers to whom. It knows no engine, and is the only code
// that reads Helm's annotations or knows where references sit. Rules copy, rename and
// remove objects through it, so that its indexes stay true.
package release

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// Release is the objects of one chart.
type Release struct {
	// Namespace is where objects with no namespace land. Unless it was given it
	// is inferred, and empty if nothing tells.
	Namespace      string
	NamespaceGiven bool
	// Carried and Committed are those of the [Changes] that it was marked with.
	Carried, Committed bool

	stream  *yaml.Stream
	objects []*Object
	byKey   map[Key][]*Object
	users   map[Key][]*Object // may hold objects that no longer refer to the key
	makers  map[Key][]*Object
	grants  map[Key][]*Object // the bindings among the users
	copies  map[Key][]*Object // what an earlier run made of an identity
	crds    map[string][]*Object
	// numberedClaims holds the names of the claims that end in a number, by all that comes before it.
	numberedClaims map[Key][]string

	mentions          map[Key][]*Object // nil until the first rename needs it
	aggregationLabels map[string]bool   // the labels by which ClusterRoles select others
	serials           map[Key]int       // how many numbered variants of a name are taken
}

// Load builds the model. The namespace may be empty.
func Load(s *yaml.Stream, namespace string) (*Release, error) {
	return Of(s, s.Manifests(), namespace)
}

// Of builds the model of some of a stream's manifests, from what they say now.
func Of(s *yaml.Stream, manifests []*yaml.Manifest, namespace string) (*Release, error) {
	r := &Release{Namespace: namespace, NamespaceGiven: namespace != "", stream: s}
	r.aggregationLabels, r.serials = map[string]bool{}, map[Key]int{}
	for position, m := range manifests {
		o := newObject(m)
		o.position = position
		if o.Name == "" && o.origin.GenerateName == "" {
			return nil, m.Place.Errorf("the %s has no metadata.name", o.Kind)
		}
		var err error
		if o.Overrides, err = readOverrides(o); err != nil {
			return nil, m.Place.Errorf("%s: %w", o, err)
		}
		r.objects = append(r.objects, o)
	}
	r.index()
	if namespace == "" {
		if r.Namespace = r.inferNamespace(); r.Namespace != "" {
			r.index()
		}
	}
	return r, s.Err()
}

func (r *Release) index() {
	r.byKey, r.users, r.makers = map[Key][]*Object{}, map[Key][]*Object{}, map[Key][]*Object{}
	r.crds, r.copies, r.grants = map[string][]*Object{}, map[Key][]*Object{}, map[Key][]*Object{}
	r.numberedClaims = map[Key][]string{}
	for _, o := range r.Select((*Object).IsClaim) {
		stem := Key{Kind: claimKind, Namespace: cmp.Or(o.origin.Namespace, r.Namespace), Name: strings.TrimRight(o.Name,
			"0123456789")}
		if stem.Name != o.Name {
			r.numberedClaims[stem] = append(r.numberedClaims[stem], o.Name)
		}
	}
	for _, o := range r.objects {
		o.targets = nil
		r.register(o)
		if original := o.Key; o.HasAnnotation(AnnotationCopyOf) {
			original.Name = o.Annotation(AnnotationCopyOf)
			r.copies[original] = append(r.copies[original], o)
		}
	}
}

func (r *Release) register(o *Object) {
	if !isClusterKind(o.Group, o.Kind) && o.origin.Namespace == "" {
		o.Namespace = r.Namespace
	}
	if o.Name != "" {
		r.byKey[o.Key] = append(r.byKey[o.Key], o)
	}
	if o.IsCRD() {
		r.crds[o.DefinedGroup()] = append(r.crds[o.DefinedGroup()], o)
	}
	r.noteAggregationLabels(o)
	r.noteMentions(o)
	r.Refresh(o)
}

// Refresh reads the object's references again, after an edit that changed them.
func (r *Release) Refresh(o *Object) {
	for key := range o.targets {
		o.targets[key] = false
	}
	if o.refs = r.readRefs(o); o.targets == nil && len(o.refs) > 0 {
		o.targets = map[Key]bool{}
	}
	for _, ref := range o.refs {
		if _, indexed := o.targets[ref.Target]; !indexed {
			r.users[ref.Target] = append(r.users[ref.Target], o)
			if ref.Relation == Makes {
				r.makers[ref.Target] = append(r.makers[ref.Target], o)
			}
			if o.IsBinding() {
				r.grants[ref.Target] = append(r.grants[ref.Target], o)
			}
		}
		o.targets[ref.Target] = true
	}
}

// Objects returns all that have not been removed: the input's in order, then those that rules made.
func (r *Release) Objects() []*Object { return r.Select(func(*Object) bool { return true }) }

// Select returns the objects that match.
func (r *Release) Select(match func(*Object) bool) []*Object {
	var selected []*Object
	for _, o := range r.objects {
		if !o.removed && match(o) {
			selected = append(selected, o)
		}
	}
	return selected
}

// Named returns the objects with an identity. A chart may repeat one.
func (r *Release) Named(key Key) []*Object {
	return slices.DeleteFunc(slices.Clone(r.byKey[key]), func(o *Object) bool { return o.removed || o.NeverApplied })
}

// Repeated returns the objects of the input whose identity a later one has too.
func (r *Release) Repeated() map[*Object]bool {
	repeated, last := map[*Object]bool{}, map[Key]*Object{}
	for _, o := range r.objects {
		key := o.Key
		if key.Name = o.origin.Name; key.Name == "" || o.CopyOf != nil {
			continue
		}
		if earlier := last[key]; earlier != nil {
			repeated[earlier] = true
		}
		last[key] = o
	}
	return repeated
}

// Gone returns an object of that identity which the input had and the engine will not get, if no other has taken its
// place.
func (r *Release) Gone(key Key) *Object {
	if all := r.byKey[key]; len(all) > 0 && len(r.Named(key)) == 0 {
		return all[0]
	}
	return nil
}

// Resolve returns the object that a reference means at the given events, or
// nil if it is not in the release. Of several, a hook of those events wins,
// then a tracked object, then a hook that stays.
func (r *Release) Resolve(key Key, when Events) *Object {
	var best *Object
	rank := func(o *Object) int {
		switch {
		case o.RunsAt(when):
			return 3
		case o.Tracked:
			return 2
		case o.RunsAt(Sync) && o.IsLeftInPlace():
			return 1
		}
		return 0
	}
	for _, o := range r.byKey[key] {
		if !o.removed && !o.NeverApplied && (best == nil || rank(o) > rank(best)) {
			best = o
		}
	}
	return best
}

// Users returns the objects that refer to an identity.
func (r *Release) Users(key Key) []*Object { return stillReferring(r.users[key], key) }

func stillReferring(indexed []*Object, key Key) []*Object {
	return slices.DeleteFunc(slices.Clone(indexed), func(o *Object) bool { return !o.stillRefersTo(key) })
}

func (o *Object) stillRefersTo(key Key) bool { return !o.removed && !o.NeverApplied && o.targets[key] }

// DefinedGroup returns the API group that a CRD adds to, from its name alone.
func (o *Object) DefinedGroup() string {
	_, group, _ := strings.Cut(o.Name, ".")
	return group
}

// Definition returns the release's CRD for a custom resource, or nil.
func (r *Release) Definition(o *Object) *Object {
	// A plural nearly always starts like its kind, which spares parsing the other CRDs.
	stem := strings.ToLower(o.Kind[:len(o.Kind)-1])
	for _, likely := range []bool{true, false} {
		for _, crd := range r.crds[o.Group] {
			if !crd.removed && strings.HasPrefix(crd.Name, stem) == likely &&
				yaml.Text(crd.Get("spec", "names", "kind")) == o.Kind {
				return crd
			}
		}
	}
	return nil
}
