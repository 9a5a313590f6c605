package yaml

import (
	"go.yaml.in/yaml/v3"
)

// resolver rewrites a tree into what Helm reads: aliases and merge keys are
// spelled out, and of two equal keys the later one wins. An edit to one place
// then never reaches another.
type resolver struct {
	budget *budget
	place  Place
	open   map[*Node]bool // anchored nodes that are being resolved
}

func resolve(place Place, b *budget, root *Node) (*Node, error) {
	if root == nil {
		return nil, nil
	}
	r := resolver{budget: b, place: place, open: map[*Node]bool{}}
	return r.node(root, 0)
}

func (r resolver) node(n *Node, depth int) (*Node, error) {
	if depth > maxNesting {
		return nil, nestedTooDeeply(r.place.at(n.Line))
	}
	if n.Kind == yaml.AliasNode {
		return r.alias(n, depth)
	}
	if n.Anchor != "" {
		// A defer here would slow every node, anchored or not.
		n.Anchor, r.open[n] = "", true
		resolved, err := r.node(n, depth)
		delete(r.open, n)
		return resolved, err
	}
	for i, child := range n.Content {
		resolved, err := r.node(child, depth+1)
		if err != nil {
			return nil, err
		}
		n.Content[i] = resolved
	}
	if IsMap(n) {
		return n, r.mapping(n)
	}
	return n, nil
}

func (r resolver) alias(n *Node, depth int) (*Node, error) {
	if r.open[n.Alias] {
		return nil, r.place.at(n.Line).Errorf("an anchor contains itself")
	}
	value, err := r.budget.expand(r.place.at(n.Line), n.Alias)
	if err != nil {
		return nil, err
	}
	value.Line, value.Column = n.Line, n.Column
	value.HeadComment, value.LineComment, value.FootComment = n.HeadComment, n.LineComment, n.FootComment
	return r.node(value, depth)
}

func (r resolver) mapping(m *Node) error {
	if isPlainMapping(m) {
		return nil
	}
	pairs := m.Content
	m.Content = nil
	position := map[string]int{}
	var orphans []string // the comments of what is merged or overwritten
	put := func(key, value *Node) {
		if i, seen := position[key.Value]; seen && key.Kind == yaml.ScalarNode {
			orphans = append(orphans, Comments(key, m.Content[i+1])...)
			m.Content[i+1] = value
			return
		}
		position[key.Value] = len(m.Content)
		m.Content = append(m.Content, key, value)
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		key, value := pairs[i], pairs[i+1]
		if key.Tag != MergeTag {
			put(key, value)
			continue
		}
		orphans = append(orphans, Comments(key, value)...)
		Walk(value, func(n *Node) { n.HeadComment, n.LineComment, n.FootComment = "", "", "" })
		sources := []*Node{value}
		if IsList(value) {
			sources = value.Content
		}
		// As in Helm's parser, a merge overwrites the keys before it, and its first source wins.
		for j := len(sources) - 1; j >= 0; j-- {
			if !IsMap(sources[j]) {
				return r.place.at(key.Line).Errorf("a merge key needs a map or a list of maps")
			}
			for k := 0; k+1 < len(sources[j].Content); k += 2 {
				put(sources[j].Content[k], sources[j].Content[k+1])
			}
		}
	}
	if len(m.Content) > 0 {
		m.Content[0].HeadComment = JoinComments(m.Content[0].HeadComment, JoinComments(orphans...))
	}
	return nil
}

// isPlainMapping spares small mappings, which are nearly all, the cost of an index.
func isPlainMapping(m *Node) bool {
	if len(m.Content) > 32 {
		return false
	}
	for i := 0; i < len(m.Content); i += 2 {
		if m.Content[i].Tag == MergeTag {
			return false
		}
		for j := 0; j < i; j += 2 {
			if m.Content[j].Value == m.Content[i].Value {
				return false
			}
		}
	}
	return true
}
