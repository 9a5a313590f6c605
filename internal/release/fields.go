package release

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// Field is a value in one of an object's mappings.
type Field struct {
	Path  []string // keys, and indexes of lists
	Value *yaml.Node
	// Stored is what to write in its place. Nil stands for leaving the key out.
	Stored *yaml.Node

	parent *yaml.Node
}

// Key returns the last step of the path.
func (f Field) Key() string { return f.Path[len(f.Path)-1] }

// String returns the path as kubectl explain writes it.
func (f Field) String() string { return strings.Join(f.Path, ".") }

// NameFields names the first of them for a message.
func NameFields(fields []Field) string {
	switch len(fields) {
	case 0:
		return ""
	case 1:
		return fields[0].String()
	}
	return fmt.Sprintf("%s and %d more", fields[0], len(fields)-1)
}

// IsEmpty reports whether the value is null or zero.
func (f Field) IsEmpty() bool { return yaml.IsNull(f.Value) || yaml.IsZero(f.Value) }

// children returns the fields of a mapping, or the items of a list.
func (f Field) children() []Field {
	var all []Field
	add := func(step string, value *yaml.Node) {
		all = append(all, Field{Path: append(slices.Clip(f.Path), step), Value: value, parent: f.Value})
	}
	for key, value := range yaml.Fields(f.Value) {
		add(key, value)
	}
	for i, item := range yaml.Items(f.Value) {
		add(strconv.Itoa(i), item)
	}
	return all
}

// find follows a path of keys with dots between them. A star stands for every key or item.
func (f Field) find(pattern string) []Field {
	step, rest, goesOn := strings.Cut(pattern, ".")
	var found []Field
	if step == "*" {
		found = f.children()
	} else if value := yaml.Get(f.Value, step); value != nil {
		found = []Field{{Path: append(slices.Clip(f.Path), step), Value: value, parent: f.Value}}
	}
	if !goesOn {
		return found
	}
	var below []Field
	for _, child := range found {
		below = append(below, child.find(rest)...)
	}
	return below
}

// Find returns the fields at paths such as spec.ports.*.nodePort, in which a star stands for every key or item.
func (o *Object) Find(patterns ...string) []Field {
	var found []Field
	for _, pattern := range patterns {
		if rest, ok := strings.CutPrefix(pattern, "metadata."); ok {
			// This leaves a large body unparsed.
			found = append(found, Field{Path: []string{"metadata"}, Value: o.Get("metadata")}.find(rest)...)
		} else {
			found = append(found, Field{Value: o.Get()}.find(pattern)...)
		}
	}
	return found
}

// findInPod is Find for paths below the pod's template.
func (o *Object) findInPod(patterns ...string) []Field {
	path, hasPod := o.podPath()
	if !hasPod {
		return nil
	}
	var found []Field
	for _, pattern := range patterns {
		found = append(found, Field{Path: path, Value: o.PodTemplate()}.find(pattern)...)
	}
	return found
}

// Scalars returns the scalar values of all mappings outside the object's identity and status.
func (o *Object) Scalars() []Field {
	var found []Field
	var visit func(Field)
	visit = func(f Field) {
		if f.Value.Content == nil && yaml.IsMap(f.parent) && !yaml.IsMap(f.Value) && !yaml.IsList(f.Value) {
			found = append(found, f)
		}
		for _, child := range f.children() {
			visit(child)
		}
	}
	for _, f := range o.Find("metadata.labels", "metadata.annotations", "*") {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, f.String()) {
			visit(f)
		}
	}
	return found
}

// Store writes what each field is stored as, or takes it out.
func (o *Object) Store(fields []Field) {
	for _, f := range fields {
		if f.Path[0] == "metadata" {
			o.EditMetadata()
		} else {
			o.Edit()
		}
		if f.Stored == nil {
			yaml.Delete(f.parent, f.Key())
		} else {
			yaml.Set(f.parent, f.Key(), f.Stored)
		}
	}
}

func only(fields []Field, keep func(Field) bool) []Field {
	return slices.DeleteFunc(fields, func(f Field) bool { return !keep(f) })
}

func isNull(f Field) bool { return yaml.IsNull(f.Value) }

func isZero(f Field) bool { return yaml.IsZero(f.Value) }
