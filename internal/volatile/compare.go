package volatile

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

type object = release.Object

// Load reads a render.
func Load(manifests []byte, namespace string) (*release.Release, error) {
	s, err := yaml.Read(yaml.ParseOnDemand, yaml.Input{Name: "chart", Data: manifests})
	if err != nil {
		return nil, err
	}
	return release.Load(s, namespace)
}

// Pair finds each object of one render in another: by its identity, or else by its place in its template.
func Pair(first, second []*object) (partners map[*object]*object, added []*object) {
	type slot struct {
		key      release.Key
		template string
	}
	partners, taken := map[*object]*object{}, map[*object]bool{}
	for _, byName := range []bool{true, false} {
		slotOf := func(o *object) slot {
			s := slot{o.Key, o.Place.Template}
			if !byName {
				s.key.Name = ""
			}
			return s
		}
		free := map[slot][]*object{}
		for _, o := range second {
			if !taken[o] {
				free[slotOf(o)] = append(free[slotOf(o)], o)
			}
		}
		for _, o := range first {
			if candidates := free[slotOf(o)]; partners[o] == nil && len(candidates) > 0 {
				partners[o], taken[candidates[0]], free[slotOf(o)] = candidates[0], true, candidates[1:]
			}
		}
	}
	return partners, slices.DeleteFunc(slices.Clone(second), func(o *object) bool { return taken[o] })
}

const documentStart = "---\n# Source: "

// Documents splits what helm template prints.
func Documents(manifests []byte) [][]byte {
	var documents [][]byte
	for len(manifests) > 0 {
		end := bytes.Index(manifests, []byte("\n"+documentStart)) + 1
		if end == 0 {
			end = len(manifests)
		}
		documents, manifests = append(documents, manifests[:end]), manifests[end:]
	}
	return documents
}

// loadApart reads only the documents in which two renders differ, which are few.
func loadApart(a, b []byte, namespace string) (onlyA, onlyB []*object, err error) {
	only := func(in, other [][]byte) ([]*object, error) {
		// Sorted, since a map would copy and hash megabytes of CRDs.
		other = slices.SortedFunc(slices.Values(other), bytes.Compare)
		r, err := Load(bytes.Join(slices.DeleteFunc(slices.Clone(in), func(document []byte) bool {
			_, isCommon := slices.BinarySearchFunc(other, document, bytes.Compare)
			return isCommon
		}), nil), namespace)
		if err != nil {
			return nil, err
		}
		return r.Objects(), nil
	}
	inA, inB := Documents(a), Documents(b)
	if onlyA, err = only(inA, inB); err == nil {
		onlyB, err = only(inB, inA)
	}
	return onlyA, onlyB, err
}

// Differences returns the paths at which two trees differ.
// Where their keys or lengths do, that is the path of the map or list.
func Differences(a, b *yaml.Node) [][]string { return differences(a, b, nil) }

func differences(a, b *yaml.Node, at []string) [][]string {
	var paths [][]string
	below := func(step string) []string { return append(slices.Clip(at), step) }
	switch {
	case yaml.IsMap(a) && yaml.IsMap(b):
		others := map[string]*yaml.Node{}
		for key, value := range yaml.Fields(b) {
			others[key] = value
		}
		sameKeys := len(a.Content) == len(b.Content)
		for key, value := range yaml.Fields(a) {
			if other, found := others[key]; found {
				paths = append(paths, differences(value, other, below(key))...)
			} else {
				sameKeys = false
			}
		}
		if !sameKeys {
			paths = append(paths, at)
		}
	case isReordered(a, b):
	case yaml.IsList(a) && yaml.IsList(b) && len(a.Content) == len(b.Content):
		for i := range a.Content {
			paths = append(paths, differences(a.Content[i], b.Content[i], below(strconv.Itoa(i)))...)
		}
	default:
		paths = append(paths, at)
	}
	return paths
}

// isReordered reports whether two nodes are the same but for an order, as that of sprig's keys.
// Such a field holds real content, which must not be ignored.
func isReordered(a, b *yaml.Node) bool {
	if yaml.Equal(a, b) {
		return true
	}
	const shortest = 8 // two short random values may be each other's permutation
	x, y := yaml.Canonical(nil, a), yaml.Canonical(nil, b)
	if len(x) != len(y) || len(x) < shortest {
		return false
	}
	slices.Sort(x)
	slices.Sort(y)
	return bytes.Equal(x, y)
}
