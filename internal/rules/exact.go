package rules

import "errors"

// Exact adds helper Jobs where annotations cannot express Helm's behaviour.
var Exact = &Rule{ID: "exact", Run: func(p *Pass) error {
	if p.Settings.Exact {
		return errors.New("--exact is not available")
	}
	return nil
}}
