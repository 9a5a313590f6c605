package yaml

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// reading is what can be learnt of a document apart from the others.
type reading struct {
	head *skeleton
	root *Node // resolved only if it is the skeleton's
	err  error
}

// open finds the manifests of all documents. It checks the limits before the
// slow part, so that a refusal comes quickly.
func (s *Stream) open() error {
	readings := make([]reading, len(s.documents))
	inParallel(len(readings), func(i int) {
		if doc := s.documents[i]; s.maySkim(doc) {
			readings[i].head = newSkeleton(doc.text, doc.keyless)
		}
	})
	for i, doc := range s.documents {
		text := doc.text
		if head := readings[i].head; head != nil {
			text, doc.wasSkimmed = head.text, true
		}
		if err := s.budget.addEntries(doc.place, text); err != nil {
			return err
		}
	}
	inParallel(len(readings), func(i int) {
		if r := &readings[i]; r.head != nil {
			r.root = r.head.parse()
		} else {
			r.root, r.err = parseYAML(s.documents[i].text)
		}
	})
	for i, doc := range s.documents {
		root, err := s.rootOf(doc, readings[i])
		if err == nil && !IsNull(root) {
			doc.rewrite = IsList(root)
			err = s.collect(doc, root)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Stream) rootOf(doc *document, r reading) (*Node, error) {
	switch {
	case r.err != nil:
		return nil, syntaxError(doc.place, doc.text, r.err)
	case r.head == nil:
		return resolve(doc.place, &s.budget, r.root)
	case r.root == nil:
		return s.parseBody(doc)
	}
	return r.root, nil
}

// parseBody parses a document that was to be skimmed.
func (s *Stream) parseBody(doc *document) (*Node, error) {
	if err := s.budget.addEntries(doc.place, doc.text); err != nil {
		return nil, err
	}
	return parse(doc.place, &s.budget, doc.text)
}

// collect adds the object at root to doc, or the items if it is a list.
func (s *Stream) collect(doc *document, root *Node) error {
	place := doc.place.at(root.Line)
	items, isList := listItems(root)
	if !isList {
		if err := validate(place, root); err != nil {
			return err
		}
		doc.manifests = append(doc.manifests, &Manifest{Place: place, stream: s, doc: doc, root: root})
		return nil
	}
	doc.isList = true
	for _, item := range items {
		if err := s.budget.addDocument(place, 0); err != nil {
			return err
		}
		if err := s.inherit(doc, item, root); err != nil {
			return err
		}
		if err := s.collect(doc, item); err != nil {
			return err
		}
	}
	return nil
}

func listItems(root *Node) ([]*Node, bool) {
	if IsList(root) {
		return root.Content, true
	}
	kind, items := Text(root, "kind"), Get(root, "items")
	return Items(items), strings.HasSuffix(kind, "List") && (IsList(items) || kind == "List" && IsNull(items))
}

// inherit gives an item what its list says for it: the type in a typed list,
// and hook annotations, which Helm reads from the list. An engine sees the
// latter only if the items are written out.
func (s *Stream) inherit(doc *document, item, list *Node) error {
	if !IsMap(item) {
		return nil
	}
	if kind := strings.TrimSuffix(Text(list, "kind"), "List"); kind != "" && Get(item, "kind") == nil {
		Set(item, "apiVersion", String(Text(list, "apiVersion")))
		Set(item, "kind", String(kind))
	}
	for key, value := range Fields(list, "metadata", "annotations") {
		if strings.HasPrefix(key, "helm.sh/hook") {
			value, err := s.budget.expand(doc.place, value)
			if err != nil {
				return err
			}
			Set(Ensure(item, "metadata", "annotations"), key, value)
			doc.rewrite = true
		}
	}
	return nil
}

func validate(place Place, root *Node) error {
	if strings.HasPrefix(Text(root), "//") {
		return place.Errorf("neither JSON nor YAML has // comments; remove the line")
	}
	if !IsMap(root) {
		return place.Errorf("the document is not a Kubernetes object")
	}
	for _, field := range []string{"kind", "apiVersion"} {
		if Text(root, field) == "" {
			return place.Errorf("the object has no %s", field)
		}
	}
	for _, path := range [][]string{{"metadata"}, {"metadata", "annotations"}, {"metadata", "labels"}} {
		if n := Get(root, path...); !IsNull(n) && !IsMap(n) {
			return place.Errorf("%s is not a map", strings.Join(path, "."))
		}
	}
	return nil
}

// parse reads one document, and resolves its aliases and duplicate keys.
func parse(place Place, b *budget, text []byte) (*Node, error) {
	root, err := parseYAML(text)
	if err != nil {
		return nil, syntaxError(place, text, err)
	}
	return resolve(place, b, root)
}

func parseYAML(text []byte) (*Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var first, second Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// Only a further read shows what follows the first value.
	if err := decoder.Decode(&second); err == nil {
		return nil, errors.New("a document separator follows an unusual line break")
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	root := first.Content[0]
	root.FootComment = JoinComments(root.FootComment, first.FootComment)
	return root, nil
}
