package pass

import (
	"slices"
)

// Result is the key of what one rule hands to later ones. Its value is zero if that rule has not run.
type Result[T any] struct{ Of string }

// Set gives the result.
func (r Result[T]) Set(p *Pass, value T) { p.results[r.Of] = value }

// Get returns the result. Reading that of a rule which the running one has not declared is a bug.
func (r Result[T]) Get(p *Pass) T {
	value, isSet := p.results[r.Of].(T)
	if isSet && r.Of != p.rule.ID && !slices.Contains(p.rule.Requires, r.Of) && !slices.Contains(p.rule.After, r.Of) {
		panic("the rule " + p.rule.ID + " reads the result of " + r.Of + ", which it does not declare")
	}
	return value
}
