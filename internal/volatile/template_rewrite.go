package volatile

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
	"unicode"
)

// Mentions reports whether the name of a volatile function stands in the text. It is much cheaper than parsing.
// It does not look for the ends of actions, since a string in one may hold }}.
func Mentions(text []byte) bool {
	for word := range bytes.FieldsFuncSeq(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		if _, known := causeOf(string(word)); known {
			return true
		}
	}
	return false
}

// Words yields the words between each {{ and the next }}.
// A word may hold dots, dashes and slashes, as a template's name does.
func Words(text []byte) iter.Seq[string] {
	isBreak := func(r rune) bool { return strings.ContainsRune(" \t\r\n()|=\\\"'`", r) }
	return func(yield func(string) bool) {
		for rest := text; ; {
			var found bool
			if _, rest, found = bytes.Cut(rest, []byte("{{")); !found {
				return
			}
			var action []byte
			action, rest, _ = bytes.Cut(rest, []byte("}}"))
			for word := range bytes.FieldsFuncSeq(action, isBreak) {
				function, _, _ := bytes.Cut(word, []byte("."))
				if !yield(string(word)) || len(function) < len(word) && !yield(string(function)) {
					return
				}
			}
		}
	}
}

// Rewrite returns a template that includes the templates of [Support] in place of calling volatile functions.
// That is how a helm executable, whose functions cannot be replaced, gives a pinned render.
func Rewrite(name string, text []byte) ([]byte, error) {
	trees, err := parseFile(name, text)
	if err != nil {
		return nil, err
	}
	var out []byte
	for _, defined := range slices.Sorted(maps.Keys(trees)) {
		root := trees[defined].Root
		walk(root, rewrite)
		if defined == name {
			out = append(out, root.String()...)
		} else {
			out = fmt.Appendf(out, "{{define %q}}%s{{end}}", defined, root)
		}
	}
	return out, nil
}

// rewrite puts template text into identifiers, which print it as it is.
func rewrite(node parse.Node) {
	switch n := node.(type) {
	case *parse.TextNode:
		// Before an action, a last brace would read as the start of one.
		if bytes.HasSuffix(n.Text, []byte("{")) {
			n.Text = []byte("{{" + strconv.Quote(string(n.Text)) + "}}")
		}
	case *parse.CommandNode:
		if stages, ok := standIn(functionOf(n)); ok {
			n.Args[0] = parse.NewIdentifier("list")
			n.Args = append(n.Args, parse.NewIdentifier(stages))
		}
	case *parse.IdentifierNode:
		// What is left is a call with no arguments, as in date "2006" now.
		if stages, ok := standIn(n.Ident); ok {
			n.Ident = "(list " + stages + ")"
		}
	}
}

// standIn returns the stages of a pipeline that make a function's result from the list of its arguments.
func standIn(function string) (string, bool) {
	if _, known := causeOf(function); !known {
		return "", false
	}
	stages := fmt.Sprintf("| include %q", Definition(function))
	switch result := Functions[function].Result; {
	case function == "lookup", result == Certificate:
		stages += " | fromJson"
	case result == Number:
		stages += " | int"
	case result == Time:
		stages += ` | toDate "2006-01-02T15:04:05Z07:00"`
	}
	return stages, true
}

// Support returns the templates that rewritten ones include. Their lookup finds the objects of the cluster.
func Support(cluster []Object) []byte {
	// Each object is written once, since Helm has to parse it: answers hold the objects' places in the list.
	text := fmt.Appendf([]byte(Definitions()), `{{ define %q }}{{ $objects := list`, Definition("lookup"))
	answers := map[string][]byte{}
	for i, o := range cluster {
		text = fmt.Appendf(text, " %q", o.JSON)
		for _, query := range slices.Compact([]string{o.Namespace + " " + o.Name, o.Namespace + " ", " "}) {
			query = o.APIVersion + " " + o.Kind + " " + query
			answers[query] = fmt.Appendf(answers[query], " %d", i)
		}
	}
	text = append(text, ` }}{{ $found := get (dict`...)
	for query, places := range answers {
		text = fmt.Appendf(text, " %q (list%s)", query, places)
	}
	return append(text, `) (join " " .) }}{{ if not $found }}{}{{ else if last . }}{{ index $objects (first $found) }}`+
		`{{ else }}{"items":[{{ range $n, $i := $found }}{{ if $n }},{{ end }}{{ index $objects $i }}{{ end }}]}`+
		`{{ end }}{{ end }}`...)
}
