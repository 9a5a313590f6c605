package previous

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

func chartName(o *object) string { return cmp.Or(o.Annotation(release.AnnotationCopyOf), o.Name) }

// findAll finds each object of a render in the previous output, where rules may have renamed it.
func findAll(objects []*object, previous *release.Release) map[*object]*object {
	named := map[release.Key][]*object{}
	for _, old := range previous.Objects() {
		key := old.Key
		key.Name = chartName(old)
		named[key] = append(named[key], old)
	}
	found, taken := map[*object]*object{}, map[*object]bool{}
	for _, o := range objects {
		for _, old := range named[o.Key] {
			if found[o] == nil || likeness(o, old, taken) > likeness(o, found[o], taken) {
				found[o] = old
			}
		}
		taken[found[o]] = true
	}
	// An object whose name changes is known by its template.
	free := map[[2]string][]*object{}
	for _, old := range previous.Objects() {
		if at := [2]string{old.Kind, old.Place.Template}; !taken[old] {
			free[at] = append(free[at], old)
		}
	}
	for _, o := range objects {
		if found[o] != nil || o.Name != "" && !slices.ContainsFunc(o.Changing(), release.ChangingField.IsName) {
			continue
		}
		for _, old := range slices.Concat(free[[2]string{o.Kind, o.Place.Template}], free[[2]string{o.Kind, ""}]) {
			if !taken[old] && (found[o] == nil || sharedStart(o, old) > sharedStart(o, found[o])) {
				found[o] = old
			}
		}
		taken[found[o]] = true
	}
	return found
}

// likeness ranks objects that the chart gave one name: twins, and their copies.
func likeness(o, old *object, taken map[*object]bool) int {
	rank := 0
	for _, holds := range []bool{old.Place.Template == o.Place.Template, !taken[old], old.Name == o.Name} {
		if rank *= 2; holds {
			rank++
		}
	}
	return rank
}

// sharedStart counts only as far as the name is the same at each render.
func sharedStart(o, old *object) int {
	steady := o.ChartName()[:commonPrefix(o.ChartName(), o.SteadyName())]
	return commonPrefix(steady, chartName(old))
}

// counterpart follows a path of one tree in another. A list's item is found by its name, if it has one.
func counterpart(node, other *yaml.Node, path []string) *yaml.Node {
	for _, step := range path {
		i, err := strconv.Atoi(step)
		if err != nil || !yaml.IsList(node) {
			node, other = yaml.Get(node, step), yaml.Get(other, step)
			continue
		}
		items := yaml.Items(other)
		node, other = node.Content[i], nil
		if name := yaml.Text(node, "name"); name != "" && path[len(path)-1] != "name" {
			i = slices.IndexFunc(items, func(item *yaml.Node) bool { return yaml.Text(item, "name") == name })
		}
		if i >= 0 && i < len(items) {
			other = items[i]
		}
	}
	return other
}
