package release

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

const kustomizeNotes = "internal.config.kubernetes.io/"

// FollowKustomize points references at the names and namespaces that kustomize has given to their
// targets. Kustomize does that itself only after its last function, so a function gets a broken graph.
// A field that kustomize does not know, or a reference that is ambiguous, stays as it is.
func (r *Release) FollowKustomize() {
	formerly := map[Key][]*Object{}
	for _, o := range r.objects {
		for _, name := range o.kustomizeNote("previousNames") {
			if key := (Key{Group: o.Group, Kind: o.Kind, Name: name}); !slices.Contains(formerly[key], o) {
				formerly[key] = append(formerly[key], o)
			}
		}
	}
	for _, user := range r.objects {
		if user.IsCustom() {
			continue
		}
		for _, ref := range user.refs {
			if target := kustomizedTarget(formerly, user, ref); target != nil {
				user.Edit()
				ref.pointAt(user, target)
			}
		}
		r.Refresh(user)
	}
}

var kustomizeHash = Pattern(`-[2456789bcdfghkmt]{10}$`)

// HasGeneratedName reports whether kustomize ends the object's name in a hash of its content, or is about to.
func (o *Object) HasGeneratedName() bool {
	return o.IsConfig() && (o.HasAnnotation(kustomizeNotes+"needsHashSuffix") || kustomizeHash().MatchString(o.Name))
}

func (o *Object) kustomizeNote(name string) []string {
	return strings.FieldsFunc(o.Annotation(kustomizeNotes+name), func(c rune) bool { return c == ',' })
}

func kustomizedTarget(formerly map[Key][]*Object, user *Object, ref Ref) *Object {
	named := func(name string) []*Object {
		return formerly[Key{Group: ref.Target.Group, Kind: ref.Target.Kind, Name: name}]
	}
	if ref.prefix != "" || ref.name == nil && (ref.list == nil || !ref.Target.Is("", "Secret", "ConfigMap")) {
		return nil
	}
	candidates := slices.DeleteFunc(slices.Clone(named(ref.Target.Name)), func(o *Object) bool {
		// A subject may spell out the namespace that its account had at first.
		moved := ref.Relation == Grants &&
			slices.Index(o.kustomizeNote("previousNamespaces"), ref.Target.Namespace) == 0
		return !moved && o.Namespace != ref.Target.Namespace && (ref.list == nil || user.Namespace != "")
	})
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(o *Object) bool {
			return !slices.Equal(o.kustomizeNote("prefixes"), user.kustomizeNote("prefixes")) ||
				!slices.Equal(o.kustomizeNote("suffixes"), user.kustomizeNote("suffixes"))
		})
	}
	if len(candidates) != 1 {
		return nil
	}
	// Kustomize would take the new name for another object's old one, and rewrite it again.
	target := candidates[0]
	if target.Name != ref.Target.Name &&
		slices.ContainsFunc(named(target.Name), func(o *Object) bool { return o != target && o.Name != target.Name }) {
		return nil
	}
	// The hash is yet to come, and kustomize adds it only to references from the same written namespace.
	if target.HasAnnotation(kustomizeNotes+"needsHashSuffix") && user.Namespace != "" &&
		cmp.Or(user.origin.Namespace, "default") != cmp.Or(target.origin.Namespace, "default") {
		return nil
	}
	return target
}

func (ref Ref) pointAt(user, target *Object) {
	for _, name := range append([]*yaml.Node{ref.name}, yaml.Items(ref.list)...) {
		if name != nil && name.Value == ref.Target.Name && name.Value != target.Name {
			yaml.SetText(name, target.Name)
		}
	}
	if ref.Relation != Grants {
		return
	}
	for _, subject := range yaml.Items(user.Get("subjects")) {
		written := yaml.Text(subject, "namespace")
		if namespace := cmp.Or(target.origin.Namespace, written); yaml.Get(subject, "name") == ref.name &&
			namespace != written {
			yaml.Set(subject, "namespace", yaml.String(namespace))
		}
	}
}
