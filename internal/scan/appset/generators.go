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
	List   *listGenerator `json:"list"`
	Git    *gitGenerator  `json:"git"`
	Matrix *struct {
		Generators []object `json:"generators"`
	} `json:"matrix"`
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
	switch {
	case err != nil:
	case g.List != nil:
		all, err = e.list(g.List)
	case g.Git != nil:
		all, err = e.git(g.Git)
	case g.Matrix != nil:
		all, err = e.matrix(g.Matrix.Generators)
	default:
		return nil, &NeedsClusterError{kindOf(fields)}
	}
	if needsCluster := new(NeedsClusterError); errors.As(err, &needsCluster) {
		return nil, needsCluster
	} else if err != nil {
		return nil, fmt.Errorf("the %s generator: %w", kindOf(fields), err)
	}
	return slices.DeleteFunc(all, func(parameters object) bool { return !selects(g.Selector, flatten(parameters)) }), nil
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

func (e *expansion) matrix(generators []object) ([]object, error) {
	if len(generators) != 2 {
		return nil, errors.New("it needs exactly two generators")
	}
	firsts, err := e.generate(generators[0])
	if err != nil {
		return nil, err
	}
	var all []object
	for _, first := range firsts {
		filled, err := e.fillGenerator(generators[1], first)
		if err != nil {
			return nil, err
		}
		seconds, err := e.generate(filled)
		if err != nil {
			return nil, err
		}
		if len(all)+len(seconds) > most {
			return nil, fmt.Errorf("it gives more than %d applications", most)
		}
		for _, second := range seconds {
			combined, err := e.combine(first, second)
			if err != nil {
				return nil, err
			}
			all = append(all, combined)
		}
	}
	return all, nil
}

// fillGenerator gives a matrix's second generator the parameters of the first. A git generator's
// values may use its own parameters too, so those that cannot be filled in yet are left for it.
func (e *expansion) fillGenerator(fields, parameters object) (object, error) {
	values := maps.Clone(child(child(fields, "git"), "values"))
	if values != nil {
		fields = maps.Clone(fields)
		fields["git"] = maps.Clone(child(fields, "git"))
		delete(child(fields, "git"), "values")
	}
	filled, err := e.fill(fields, parameters)
	if err != nil {
		return nil, err
	}
	if values != nil {
		strict, _ := newLanguage(e.Spec.GoTemplate, []string{"missingkey=error"}) // the option is valid
		for key, value := range values {
			if value, err := strict.fill(value, parameters); err == nil {
				values[key] = value
			}
		}
		child(filled.(object), "git")["values"] = values
	}
	return filled.(object), nil
}

func (e *expansion) combine(first, second object) (object, error) {
	if e.Spec.GoTemplate {
		return override(second, first), nil
	}
	combined := object{}
	for _, parameters := range []object{first, second} {
		for key, value := range parameters {
			text := fmt.Sprint(value)
			if other, given := combined[key]; given && other != text {
				return nil, fmt.Errorf("both of its generators set %s", key)
			}
			combined[key] = text
		}
	}
	return combined, nil
}

// override returns base with top's values, merging maps.
func override(base, top object) object {
	merged := object{}
	maps.Copy(merged, base)
	for key, value := range top {
		if child(base, key) != nil && child(top, key) != nil {
			value = override(child(base, key), child(top, key))
		}
		merged[key] = value
	}
	return merged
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
