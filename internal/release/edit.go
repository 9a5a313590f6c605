package release

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// Remove takes an object out of the release.
func (r *Release) Remove(o *Object) {
	o.removed = true
	o.Remove()
}

// Add puts an object of rehook's own making at the end of the release.
func (r *Release) Add(root *yaml.Node) *Object {
	o := newObject(r.stream.Append(root))
	o.Overrides.LeaveAlone = true
	r.objects = append(r.objects, o)
	r.register(o)
	return o
}

// Copy adds a hook of the given events that is a copy of o, under a free name with the suffix.
func (r *Release) Copy(o *Object, suffix string, events Events) *Object {
	clone := &Object{
		Key: o.Key, Manifest: o.Copy(), origin: o.origin, helm: o.helm, CopyOf: o, position: o.position,
		changing: o.changing, pinnedName: o.pinnedName,
		Plan: Plan{Hook: o.Hook, Events: events, Policies: o.Policies}, Overrides: o.Overrides.forCopy(),
	}
	clone.Hook.Declared = true
	if clone.Hook.Events.Has(events) {
		clone.Hook.Events &= events
	} else {
		clone.Hook.Events = events
	}
	if !o.Hook.Declared {
		clone.RemoveHelmHook()
	}
	clone.forgetHost(isPathNote)
	clone.RemoveAnnotation(helmResourcePolicy)
	clone.RemoveAnnotation(annotationLeaveAlone)
	if o.Is(GroupRBAC, "ClusterRole") {
		r.standAlone(clone)
	}
	if o.IsPriorityClass() {
		yaml.Delete(clone.Edit(), "globalDefault")
	}
	clone.setName(r.SuffixedName(o, suffix))
	r.objects = append(r.objects, clone)
	r.register(clone)
	return clone
}

// HasCopy reports whether the input holds a copy of o that an earlier run made with this suffix.
func (r *Release) HasCopy(o *Object, suffix string) bool {
	original := o.Key
	original.Name = cmp.Or(o.Annotation(AnnotationCopyOf), o.Name)
	return slices.ContainsFunc(r.copies[original], func(other *Object) bool {
		return other != o && strings.Contains(other.Name, suffix)
	})
}

// Rename gives o a new name. References stay as they are, until they Follow.
func (r *Release) Rename(o *Object, name string) {
	r.byKey[o.Key] = slices.DeleteFunc(r.byKey[o.Key], func(other *Object) bool { return other == o })
	o.forgetHost(isPlaceNote)
	o.setName(name)
	r.byKey[o.Key] = append(r.byKey[o.Key], o)
}

func (o *Object) setName(name string) {
	if o.Name != "" && !o.HasAnnotation(AnnotationCopyOf) {
		o.SetAnnotation(AnnotationCopyOf, o.Name)
	}
	metadata := o.EditMetadata()
	if yaml.Get(metadata, "name") == nil {
		yaml.RenameKey(metadata, "generateName", "name")
	}
	yaml.Delete(metadata, "generateName")
	yaml.Set(metadata, "name", yaml.String(name))
	if o.IsJob() {
		// The API server refuses a Job whose pods claim another's name.
		o.Edit()
		for _, key := range []string{"job-name", "batch.kubernetes.io/job-name"} {
			if label := yaml.Get(o.PodTemplate(), "metadata", "labels", key); yaml.Text(label) == o.Name &&
				label != nil {
				yaml.SetText(label, name)
			}
		}
	}
	o.Name = name
}

// forgetHost drops kustomize's bookkeeping, by which it would take a copy for its original, or an old name for the new.
func (o *Object) forgetHost(keep func(key string) bool) {
	var keys []string
	for key := range yaml.Fields(o.annotations()) {
		if isKustomizeID(key) && !keep(key) {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		o.RemoveAnnotation(key)
	}
}

// isPathNote finds the annotations that tell a function's runner which file to write the object to.
func isPathNote(key string) bool {
	return strings.TrimPrefix(key, "internal.") == "config.kubernetes.io/path"
}

// isPlaceNote also finds those that tell which of its documents the object was.
func isPlaceNote(key string) bool {
	return isPathNote(key) ||
		slices.Contains([]string{"config.kubernetes.io/index", "config.kubernetes.io/id", "config.k8s.io/id"},
			strings.TrimPrefix(key, "internal."))
}

func isKustomizeID(key string) bool {
	return strings.HasPrefix(key, "internal.config.kubernetes.io/") || slices.Contains([]string{
		"config.kubernetes.io/index", "config.kubernetes.io/path", "config.k8s.io/id", "kustomize.config.k8s.io/id",
	}, key)
}

// Follow points all the user's references at the new names, those in text too. A role's resourceNames
// gain the new name and keep the old, which a script may still ask for.
func (r *Release) Follow(user *Object, names map[Key]string) {
	changed := false
	for _, ref := range user.refs {
		name, renamed := names[ref.Target]
		if !renamed || ref.name == nil && ref.list == nil {
			continue
		}
		user.Edit()
		changed = true
		if ref.name != nil {
			yaml.SetText(ref.name, ref.prefix+name)
		} else if !slices.Contains(yaml.Texts(ref.list), name) {
			yaml.Append(ref.list, yaml.String(name))
		}
	}
	if changed {
		r.Refresh(user)
	}
	if user.followMentions(names) {
		r.noteMentions(user)
	}
}

// FreeName returns the key's name with the suffix, valid for its kind and not yet taken.
// These names live on in clusters, so they must never change between releases.
func (r *Release) FreeName(key Key, suffix string) string {
	return r.freeName(key, suffix, key.MaxNameLength())
}

// SuffixedName is FreeName for an object's own name, or else its generateName.
func (r *Release) SuffixedName(o *Object, suffix string) string {
	key := o.Key
	key.Name = cmp.Or(o.Name, strings.TrimRight(o.origin.GenerateName, "-."))
	return r.freeName(key, suffix, o.MaxNameLength())
}

func (r *Release) freeName(key Key, suffix string, limit int) string {
	name, first := key.Name, key
	first.Name = Shorten(name, suffix, limit)
	for key = first; len(r.byKey[key]) > 0; {
		r.serials[first]++
		key.Name = Shorten(name, suffix+"-"+strconv.Itoa(r.serials[first]+1), limit)
	}
	return key.Name
}

// Shorten joins name and suffix. If that is too long, a hash replaces the end of the name.
func Shorten(name, suffix string, limit int) string {
	if len(name)+len(suffix) <= limit {
		return name + suffix
	}
	hash := "-" + Hash([]byte(name))
	return strings.TrimRight(strings.ToValidUTF8(name[:limit-len(suffix)-len(hash)], ""), "-.") + hash + suffix
}

// Hash returns eight characters that stand for data in a name.
func Hash(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:4])
}

// RemoveEvents takes events from a hook, and the hook from the release if it has no other.
func (r *Release) RemoveEvents(o *Object, events Events) {
	o.Events &^= events
	if o.Events == 0 && !o.Tracked {
		r.Remove(o)
	}
}
