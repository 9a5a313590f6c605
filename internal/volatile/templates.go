package volatile

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"text/template/parse"
)

// Cause is something that a template may use, and that an engine's render does not give as Helm's does.
type Cause int

// The causes.
const (
	Random Cause = iota
	Clock
	Lookups
	Revision
	ReleaseState
	causes
)

func causeOf(function string) (Cause, bool) {
	switch f, known := Functions[function]; {
	case f.IsClock:
		return Clock, true
	case known:
		return Random, true
	}
	return Lookups, function == "lookup"
}

// Use is where a template uses a cause, itself or through a template that it includes. Line is 0 if it does not.
type Use struct {
	Name string
	Line int
}

// Uses holds the first use of each cause.
type Uses [causes]Use

// Has reports whether any of the causes is used.
func (u Uses) Has(wanted ...Cause) bool {
	return slices.ContainsFunc(wanted, func(c Cause) bool { return u[c].Line > 0 })
}

// Add notes the uses of a template that is included at a line.
func (u *Uses) Add(included Uses, line int) {
	for cause, use := range included {
		if u[cause].Line == 0 && use.Line > 0 {
			u[cause] = Use{use.Name, line}
		}
	}
}

// template is a file or a named template.
type template struct {
	own Uses
	// includes holds names, and guesses the text in names that are computed.
	includes, guesses []Use
}

// Templates tells what a chart's templates use, from their text alone.
type Templates struct {
	byName   map[string]*template
	resolved map[string]*Uses
	aliases  map[string]string
}

// ReadTemplates parses templates by their "# Source:" names. Those that do not parse are passed over.
func ReadTemplates(texts map[string][]byte) *Templates {
	t := &Templates{byName: map[string]*template{}, resolved: map[string]*Uses{}}
	// Of two definitions, that of the parent chart wins.
	names := slices.SortedFunc(maps.Keys(texts), func(a, b string) int {
		if depth := strings.Count(b, "/") - strings.Count(a, "/"); depth != 0 {
			return depth
		}
		return strings.Compare(b, a)
	})
	for _, name := range names {
		trees, _ := parseFile(name, texts[name])
		for defined, tree := range trees {
			reader := templateReader{text: texts[name], template: &template{}}
			walk(tree.Root, reader.read)
			t.byName[defined] = reader.template
		}
	}
	return t
}

// UsesOf returns what a file or a named template may use.
func (t *Templates) UsesOf(name string) Uses {
	name = cmp.Or(t.aliases[name], name)
	if known := t.resolved[name]; known != nil {
		return *known
	}
	template := t.byName[name]
	if template == nil {
		return Uses{}
	}
	all := template.own
	t.resolved[name] = &all
	for _, include := range template.includes {
		all.Add(t.UsesOf(include.Name), include.Line)
	}
	for _, guess := range template.guesses {
		for _, other := range t.candidates(name, guess.Name) {
			all.Add(t.UsesOf(other), guess.Line)
		}
	}
	return all
}

// candidates returns the templates that a computed name may mean, given its longest constant part.
func (t *Templates) candidates(includer, part string) []string {
	// The usual form is (print $.Template.BasePath "/secret.yaml").
	if at := strings.LastIndex(includer, "/templates/"); at >= 0 {
		if sibling := includer[:at] + "/templates/" + strings.TrimPrefix(part, "/"); t.byName[sibling] != nil {
			return []string{sibling}
		}
	}
	var names []string
	for name := range t.byName {
		if strings.Contains(name, part) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

type templateReader struct {
	text []byte
	*template
	offset, newlines int // so that lines are counted once
}

func (r *templateReader) line(node parse.Node) int {
	if position := int(node.Position()); position >= r.offset {
		r.newlines += bytes.Count(r.text[r.offset:position], []byte("\n"))
		r.offset = position
	}
	return r.newlines + 1
}

func (r *templateReader) note(cause Cause, name string, node parse.Node) {
	if r.own[cause].Line == 0 {
		r.own[cause] = Use{name, r.line(node)}
	}
}

func (r *templateReader) read(node parse.Node) {
	switch n := node.(type) {
	case *parse.TemplateNode:
		r.includes = append(r.includes, Use{n.Name, r.line(n)})
	case *parse.CommandNode:
		if functionOf(n) == "include" && len(n.Args) > 1 {
			r.readInclude(n.Args[1], r.line(n))
		}
	case *parse.IdentifierNode:
		if cause, known := causeOf(n.Ident); known {
			r.note(cause, n.Ident, n)
		}
	case *parse.FieldNode:
		r.readFields(n.Ident, n)
	case *parse.VariableNode:
		r.readFields(n.Ident, n)
	case *parse.ChainNode:
		r.readFields(n.Field, n)
	}
}

func (r *templateReader) readInclude(name parse.Node, line int) {
	if constant, ok := name.(*parse.StringNode); ok {
		r.includes = append(r.includes, Use{constant.Text, line})
		return
	}
	longest := ""
	walk(name, func(node parse.Node) {
		if constant, ok := node.(*parse.StringNode); ok {
			for part := range strings.SplitSeq(strings.ReplaceAll(constant.Text, "%v", "%s"), "%s") {
				if len(part) > len(longest) {
					longest = part
				}
			}
		}
	})
	r.guesses = append(r.guesses, Use{longest, line})
}

func (r *templateReader) readFields(fields []string, node parse.Node) {
	if i := slices.Index(fields, "Release"); i >= 0 && i+1 < len(fields) &&
		slices.Contains([]string{"Revision", "IsUpgrade", "IsInstall"}, fields[i+1]) {
		r.note(ReleaseState, ".Release."+fields[i+1], node)
		if fields[i+1] == "Revision" {
			r.note(Revision, ".Release.Revision", node)
		}
	}
}
