package helm

import (
	"cmp"
	"slices"
)

// byName keeps objects in the order of their names, by which Helm breaks ties of weight.
type byName struct{ entries []named }

// named is out of date once the object has another name.
type named struct {
	name   string
	object *object
}

func newByName(objects []*object) *byName {
	s := &byName{}
	for _, o := range objects {
		s.entries = append(s.entries, named{o.Name, o})
	}
	slices.SortFunc(s.entries, func(a, b named) int { return cmp.Compare(a.name, b.name) })
	return s
}

func (s *byName) add(o *object) {
	s.entries = slices.Insert(s.entries, s.first(o.Name), named{o.Name, o})
}

// first returns the position of the first name that does not sort before the given one.
func (s *byName) first(name string) int {
	i, _ := slices.BinarySearchFunc(s.entries, name, func(n named, name string) int {
		return cmp.Compare(n.name, name)
	})
	return i
}

// passesAnother reports whether the new name sorts after a hook that the old one came before.
func (s *byName) passesAnother(hook *object, old, name string) bool {
	for _, entry := range s.entries[s.first(old):] {
		if entry.name > name {
			break
		}
		if o := entry.object; o != hook && o.Name == entry.name && o.RunsAt(hook.Events) &&
			o.Hook.Weight == hook.Hook.Weight {
			return true
		}
	}
	return false
}
