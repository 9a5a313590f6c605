package stream

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/rehook/rehook/internal/tree"
)

// open finds the manifests of a document.
func (s *Stream) open(doc *document) error {
	if len(doc.text) > maxDocumentBytes {
		return doc.place.Errorf("the document is larger than the limit of %d MiB", maxDocumentBytes>>20)
	}
	if s.mode == ParseOnDemand && len(doc.text) >= skimFromBytes {
		if head := skim(doc.text); head != nil {
			return s.collect(doc, head)
		}
	}
	root, err := s.parse(doc, doc.text)
	if err != nil || tree.IsNull(root) {
		return err
	}
	doc.rewrite = tree.IsList(root)
	return s.collect(doc, root)
}

// collect adds the object at root to doc, or the items if it is a list.
func (s *Stream) collect(doc *document, root *tree.Node) error {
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
		if err := s.countDocument(place); err != nil {
			return err
		}
		doc.rewrite = inherit(item, root) || doc.rewrite
		if err := s.collect(doc, item); err != nil {
			return err
		}
	}
	return nil
}

func listItems(root *tree.Node) ([]*tree.Node, bool) {
	if tree.IsList(root) {
		return root.Content, true
	}
	kind, items := tree.Text(root, "kind"), tree.Get(root, "items")
	return tree.Items(items), strings.HasSuffix(kind, "List") && (tree.IsList(items) || kind == "List" && tree.IsNull(items))
}

// inherit gives an item what its list says for it: the type in a typed list,
// and hook annotations, which Helm reads from the list. It reports whether
// the item needs to be written out for an engine to see the latter.
func inherit(item, list *tree.Node) bool {
	if !tree.IsMap(item) {
		return false
	}
	if kind := strings.TrimSuffix(tree.Text(list, "kind"), "List"); kind != "" && tree.Get(item, "kind") == nil {
		tree.Set(item, "apiVersion", tree.String(tree.Text(list, "apiVersion")))
		tree.Set(item, "kind", tree.String(kind))
	}
	inherited := false
	for key, value := range tree.Fields(list, "metadata", "annotations") {
		if strings.HasPrefix(key, "helm.sh/hook") {
			tree.Set(tree.Ensure(item, "metadata", "annotations"), key, tree.Detach(value))
			inherited = true
		}
	}
	return inherited
}

func validate(place Place, root *tree.Node) error {
	if !tree.IsMap(root) {
		return place.Errorf("the document is not a Kubernetes object")
	}
	for _, field := range []string{"kind", "apiVersion"} {
		if tree.Text(root, field) == "" {
			return place.Errorf("the object has no %s", field)
		}
	}
	for _, path := range [][]string{{"metadata"}, {"metadata", "annotations"}, {"metadata", "labels"}} {
		if n := tree.Get(root, path...); !tree.IsNull(n) && !tree.IsMap(n) {
			return place.Errorf("%s is not a map", strings.Join(path, "."))
		}
	}
	return nil
}

// parse reads one document, and resolves its aliases and duplicate keys.
func (s *Stream) parse(doc *document, text []byte) (*tree.Node, error) {
	root, err := parseYAML(text)
	if err != nil {
		return nil, syntaxError(doc.place, err)
	}
	if root == nil {
		return nil, nil
	}
	return s.resolve(doc, root)
}

func parseYAML(text []byte) (*tree.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var first, second tree.Node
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
	root.FootComment = tree.JoinComments(root.FootComment, first.FootComment)
	return root, nil
}

var parserMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)

// parserProblem matches the messages whose line go-yaml counts from zero.
var parserProblem = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)

func syntaxError(place Place, err error) error {
	match := parserMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1])
	cause := match[2]
	switch {
	case strings.HasPrefix(cause, "exceeded max depth"):
		return nestedTooDeeply(place.at(line))
	case strings.HasPrefix(cause, "unknown anchor"):
		// The name may be an unquoted password.
		cause = "a value starts with * but names no anchor; quote it"
	case parserProblem.MatchString(cause):
		line++
	}
	return place.at(line).Errorf("invalid YAML: %s", cause)
}
