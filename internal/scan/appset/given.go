package appset

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
)

// Given is what the user says that a generator gives.
type Given struct {
	// Set is a glob for the names of the ApplicationSets. An empty one matches all.
	Set string
	// Type is the generator's key, such as pullRequest.
	Type       string
	Parameters []object
}

// Validate reports what is missing or malformed.
func (g Given) Validate() error {
	if _, err := path.Match(g.Set, ""); err != nil {
		return fmt.Errorf("the set %q is not a valid glob", g.Set)
	}
	if g.Type == "" || g.Parameters == nil {
		return errors.New("an entry needs a type, such as pullRequest, and a list of parameters")
	}
	return nil
}

// given returns the first entry for a generator of this set.
func (e *expansion) given(kind string) *Given {
	for _, g := range e.Given {
		if g.Type == kind && (g.Set == "" || matchesPath(g.Set, e.Metadata.Name)) {
			return &g
		}
	}
	return nil
}

// standIn returns the user's parameters, with the generator's own values.
func (e *expansion) standIn(g *Given, fields object) ([]object, error) {
	// A copy, since combining generators changes their parameters.
	var all []object
	text, err := json.Marshal(g.Parameters)
	if err != nil || json.Unmarshal(text, &all) != nil {
		return nil, errors.New("the keys of its parameters in the config must be text")
	}
	for i := range all {
		all[i] = e.inLanguage(all[i])
	}
	return all, e.addValues(all, flatten(child(fields, "values")))
}

// NotExpandedError is the error for a generator that asks a service.
type NotExpandedError struct{ Generator string }

func (e *NotExpandedError) Error() string {
	return fmt.Sprintf("the %s generator is not expanded; give its parameters under scan.generators in rehook.yaml, "+
		"or scan what it generates: kubectl get applications -A -o yaml | helm rehook scan -", e.Generator)
}
