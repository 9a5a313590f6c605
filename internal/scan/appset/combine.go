package appset

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"dario.cat/mergo"
)

type matrixGenerator struct {
	Generators []object `json:"generators"`
}

type mergeGenerator struct {
	Generators []object `json:"generators"`
	MergeKeys  []string `json:"mergeKeys"`
}

func (e *expansion) matrix(g *matrixGenerator) ([]object, error) {
	if len(g.Generators) != 2 {
		return nil, errors.New("it needs exactly two generators")
	}
	firsts, err := e.generate(g.Generators[0])
	if err != nil {
		return nil, err
	}
	var all []object
	for _, first := range firsts {
		filled, err := e.fillGenerator(g.Generators[1], first)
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

// fillGenerator gives a matrix's second generator the parameters of the first. A generator's
// values may use its own parameters too, so those that cannot be filled in yet are left for it.
func (e *expansion) fillGenerator(fields, parameters object) (object, error) {
	kind := kindOf(fields)
	own := maps.Clone(child(fields, kind))
	values := maps.Clone(child(own, "values"))
	delete(own, "values")
	filled, err := e.fill(own, parameters)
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
		filled.(object)["values"] = values
	}
	return object{kind: filled, "selector": fields["selector"]}, nil
}

func (e *expansion) combine(first, second object) (object, error) {
	combined := object{}
	if e.Spec.GoTemplate {
		err := errors.Join(override(&combined, second), override(&combined, first))
		return combined, err
	}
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

// override uses the controller's library, which has its own rules for nulls and empty maps.
func override(base *object, top object) error { return mergo.Merge(base, top, mergo.WithOverride) }

// merge gives the first generator's elements, each overridden by the others' with the same keys.
func (e *expansion) merge(g *mergeGenerator) ([]object, error) {
	if len(g.Generators) < 2 || len(g.MergeKeys) == 0 {
		return nil, errors.New("it needs mergeKeys and two or more generators")
	}
	var all []object
	var places map[string]int
	for n, generator := range g.Generators {
		elements, err := e.generate(generator)
		if err != nil {
			return nil, err
		}
		own, err := g.index(elements)
		if err != nil {
			return nil, err
		}
		if n == 0 {
			all, places = elements, own
			continue
		}
		for key, i := range own {
			place, ok := places[key]
			if ok && !e.Spec.GoTemplate {
				maps.Copy(all[place], elements[i])
			} else if ok {
				err = errors.Join(err, override(&all[place], elements[i]))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// index returns each element's place by its merge keys.
func (g *mergeGenerator) index(elements []object) (map[string]int, error) {
	places := map[string]int{}
	for i, element := range elements {
		var values []any
		for _, name := range g.MergeKeys {
			values = append(values, element[name])
		}
		key, err := json.Marshal(values)
		if err != nil {
			return nil, err
		}
		if _, isTaken := places[string(key)]; isTaken {
			return nil, fmt.Errorf("one of its generators gives the same %s twice", strings.Join(g.MergeKeys, " and "))
		}
		places[string(key)] = i
	}
	return places, nil
}
