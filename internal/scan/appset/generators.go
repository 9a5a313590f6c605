package appset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

type generator struct {
	List     *listGenerator       `json:"list"`
	Git      *gitGenerator        `json:"git"`
	Clusters *clusterGenerator    `json:"clusters"`
	Matrix   *matrixGenerator     `json:"matrix"`
	Merge    *mergeGenerator      `json:"merge"`
	Selector metav1.LabelSelector `json:"selector"`
}

type listGenerator struct {
	Elements     []object `json:"elements"`
	ElementsYAML string   `json:"elementsYaml"`
}

func kindOf(generator object) string {
	for _, key := range slices.Sorted(maps.Keys(generator)) {
		if key != "selector" {
			return key
		}
	}
	return "empty"
}

// generate returns the parameters of each application.
func (e *expansion) generate(fields object) ([]object, error) {
	var g generator
	text, err := json.Marshal(fields)
	if err == nil {
		err = json.Unmarshal(text, &g)
	}
	var all []object
	kind := kindOf(fields)
	switch given := e.given(kind); {
	case err != nil:
	case given != nil:
		all, err = e.standIn(given, child(fields, kind))
	case g.Clusters != nil:
		all, err = e.clusters(g.Clusters)
	case g.Merge != nil:
		all, err = e.merge(g.Merge)
	case g.List != nil:
		all, err = e.list(g.List)
	case g.Git != nil:
		all, err = e.git(g.Git)
	case g.Matrix != nil:
		all, err = e.matrix(g.Matrix)
	default:
		return nil, &NotExpandedError{kind}
	}
	if notExpanded := new(NotExpandedError); errors.As(err, &notExpanded) {
		return nil, notExpanded
	} else if err != nil {
		return nil, fmt.Errorf("the %s generator: %w", kind, err)
	}
	return slices.DeleteFunc(all, func(parameters object) bool { return !selects(g.Selector, flatten(parameters)) }),
		nil
}

func (e *expansion) list(g *listGenerator) ([]object, error) {
	all := g.Elements
	if !e.Spec.GoTemplate {
		for i, element := range all {
			flat := maps.Clone(element)
			if values := child(element, "values"); values != nil {
				delete(flat, "values")
				for key, value := range values {
					flat["values."+key] = value
				}
			}
			for key, value := range flat {
				if _, ok := value.(string); !ok {
					return nil, fmt.Errorf("%s must be a string, unless goTemplate is on", key)
				}
			}
			all[i] = flat
		}
	}
	var more []object
	if err := yaml.Unmarshal([]byte(g.ElementsYAML), &more); err != nil {
		return nil, errors.New("elementsYaml is not a list of maps")
	}
	return append(all, more...), nil
}

// inLanguage flattens nested parameters for the older {{name}} form.
func (e *expansion) inLanguage(nested object) object {
	parameters := object{}
	if e.Spec.GoTemplate {
		maps.Copy(parameters, nested)
		return parameters
	}
	for name, value := range flatten(nested) {
		parameters[name] = value
	}
	return parameters
}

// addValues fills in all values before it adds any, so that none can use another.
func (e *expansion) addValues(all []object, values map[string]string) error {
	if len(values) == 0 {
		return nil
	}
	for _, parameters := range all {
		filled := map[string]string{}
		for key, value := range values {
			text, err := e.text(value, parameters)
			if err != nil {
				return err
			}
			filled[key] = text
		}
		maps.Copy(parameters, e.inLanguage(object{"values": filled}))
	}
	return nil
}

// flatten names each scalar by its path, with dots.
func flatten(parameters object) map[string]string {
	flat := map[string]string{}
	var add func(name string, value any)
	add = func(name string, value any) {
		switch value := value.(type) {
		case object:
			for key, inner := range value {
				add(name+"."+key, inner)
			}
		case map[string]string:
			for key, inner := range value {
				add(name+"."+key, inner)
			}
		case []any:
			for i, inner := range value {
				add(name+"."+strconv.Itoa(i), inner)
			}
		default:
			flat[name] = fmt.Sprint(value)
		}
	}
	for name, value := range parameters {
		add(name, value)
	}
	return flat
}

// selects is a label selector that takes any text as a value, such as a URL. Kubernetes' own refuses those.
func selects(selector metav1.LabelSelector, parameters map[string]string) bool {
	for key, wanted := range selector.MatchLabels {
		if value, ok := parameters[key]; !ok || value != wanted {
			return false
		}
	}
	return !slices.ContainsFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool {
		value, exists := parameters[e.Key]
		isIn := exists && slices.Contains(e.Values, value)
		switch e.Operator {
		case metav1.LabelSelectorOpNotIn:
			return isIn
		case metav1.LabelSelectorOpExists:
			return !exists
		case metav1.LabelSelectorOpDoesNotExist:
			return exists
		}
		return !isIn
	})
}
