// Package manifest reads rendered charts and prepares them for a cluster with no real workloads.
// It shares no code with rehook, so that the two cannot share a mistake.
package manifest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	k8syaml "sigs.k8s.io/yaml"
)

// Object is one document of a stream.
type Object struct {
	ID          ID
	APIVersion  string
	Annotations map[string]string
	// GenerateName is set in place of ID.Name where the server makes up the name.
	GenerateName string
	// NamesNamespace is set if the manifest has one, even for a cluster-scoped kind.
	NamesNamespace bool
	// Source is the chart's file, from Helm's comment.
	Source string
	// Text is the document as it was written.
	Text string
}

// Stream is a list of objects.
type Stream []Object

var (
	separator     = regexp.MustCompile(`(?m)^---[ \t\r]*(?:#.*)?$\n?`)
	sourceComment = regexp.MustCompile(`(?m)^# Source: (.*)$`)
)

type header struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name         string            `json:"name"`
		GenerateName string            `json:"generateName"`
		Namespace    string            `json:"namespace"`
		Annotations  map[string]string `json:"annotations"`
	} `json:"metadata"`
}

// Parse reads manifests that will be applied to a namespace.
func Parse(text, namespace string) (Stream, error) {
	var stream Stream
	// Helm writes one comment for a file of crds/, however many documents it holds.
	var source string
	for i, document := range separator.Split(text, -1) {
		if match := sourceComment.FindStringSubmatch(document); match != nil {
			source = strings.TrimSpace(match[1])
		}
		var h *header
		if err := k8syaml.Unmarshal([]byte(document), &h); err != nil {
			return nil, fmt.Errorf("document %d: %w", i+1, err)
		}
		if h == nil {
			continue
		}
		if h.Kind == "" || h.APIVersion == "" {
			return nil, fmt.Errorf("document %d has no apiVersion or kind", i+1)
		}
		if inCRDFolder(source) && !sourceComment.MatchString(document) {
			document = "# Source: " + source + "\n" + document
		}
		stream = append(stream, Object{
			ID:             NewID(h.APIVersion, h.Kind, h.Metadata.Namespace, h.Metadata.Name, namespace),
			APIVersion:     h.APIVersion,
			Annotations:    h.Metadata.Annotations,
			GenerateName:   h.Metadata.GenerateName,
			NamesNamespace: h.Metadata.Namespace != "",
			Source:         source,
			Text:           strings.TrimSuffix(document, "\n") + "\n",
		})
	}
	return stream, nil
}

// String joins the documents again.
func (s Stream) String() string {
	var text strings.Builder
	for _, object := range s {
		text.WriteString("---\n" + object.Text)
	}
	return text.String()
}

// Without returns the objects for which drop is false.
func (s Stream) Without(drop func(Object) bool) Stream {
	return slices.DeleteFunc(slices.Clone(s), drop)
}

// Has reports whether an object has the identity.
func (s Stream) Has(id ID) bool {
	return slices.ContainsFunc(s, func(o Object) bool { return o.ID == id })
}

// InputID returns the identity under which rehook's input held the object.
func (o Object) InputID() ID {
	return o.ID.Named(cmp.Or(o.Annotations[CopyOfAnnotation], o.ID.Name, o.GenerateName))
}

// CopyOfAnnotation is where rehook writes the first name of a renamed copy.
const CopyOfAnnotation = "rehook/copy-of"

// IsHelmHook reports whether Helm treats the object as a hook.
func (o Object) IsHelmHook() bool {
	_, ok := o.Annotations["helm.sh/hook"]
	return ok && !o.InCRDFolder()
}

// HasEvent reports whether the object is a hook of one of Helm's events.
func (o Object) HasEvent(event string) bool {
	return o.IsHelmHook() &&
		slices.ContainsFunc(strings.Split(o.Annotations["helm.sh/hook"], ","), func(word string) bool {
			return strings.EqualFold(strings.TrimSpace(word), event)
		})
}

// InCRDFolder reports whether the object comes from a chart's crds/, which Helm installs first and never deletes.
func (o Object) InCRDFolder() bool { return inCRDFolder(o.Source) }

var crdFolder = regexp.MustCompile(`^[^/]+(?:/charts/[^/]+)*/crds/`)

func inCRDFolder(source string) bool { return crdFolder.MatchString(source) }

// Decode fills a typed object.
func (o Object) Decode(into metav1.Object) error {
	if err := k8syaml.Unmarshal([]byte(o.Text), into); err != nil {
		return fmt.Errorf("%s: %w", o.ID, err)
	}
	return nil
}

// Edit returns the object after a change that leaves its identity alone.
func (o Object) Edit(filters ...yaml.Filter) (Object, error) {
	node, err := yaml.Parse(o.Text)
	if err == nil {
		err = node.PipeE(filters...)
	}
	if err == nil {
		unfold(node.YNode())
		o.Text, err = node.String()
	}
	if err != nil {
		return o, fmt.Errorf("%s: %w", o.ID, err)
	}
	return o, nil
}

// unfold avoids the folded style, in which the encoder adds line breaks to indented text.
func unfold(node *yaml.Node) {
	if node.Style == yaml.FoldedStyle {
		node.Style = yaml.LiteralStyle
	}
	for _, child := range node.Content {
		unfold(child)
	}
}
