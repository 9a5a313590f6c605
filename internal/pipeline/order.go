package pipeline

import (
	"fmt"
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

func find(list []*pass.Rule, id string) *pass.Rule {
	if i := slices.IndexFunc(list, func(rule *pass.Rule) bool { return rule.ID == id }); i >= 0 {
		return list[i]
	}
	return nil
}

func mustList(ids []string) []*pass.Rule {
	list, err := listOf(ids)
	if err != nil {
		panic(err)
	}
	return list
}

// listOf refuses an order that goes back a phase, or in which a rule comes before one that it declares.
func listOf(ids []string) ([]*pass.Rule, error) {
	var list []*pass.Rule
	var phase pass.Phase
	for i, id := range ids {
		rule := find(all, id)
		switch {
		case rule == nil || slices.Contains(ids[:i], id):
			return nil, fmt.Errorf("the rule %s is unknown or listed twice", id)
		case rule.Phase < max(phase, pass.Classify):
			return nil, fmt.Errorf("the rule %s comes after one of a later phase", id)
		}
		phase = rule.Phase
		for _, required := range rule.Requires {
			if !slices.Contains(ids[:i], required) {
				return nil, fmt.Errorf("the rule %s requires %s before it", id, required)
			}
		}
		for _, earlier := range rule.After {
			if slices.Contains(ids[i:], earlier) {
				return nil, fmt.Errorf("the rule %s must come after %s", id, earlier)
			}
		}
		list = append(list, rule)
	}
	return list, nil
}

// Choose cuts a list down to the chosen rules and what they require, and reports whether all of
// those are standalone. If not, the rules that cannot be turned off stay, to write out what is decided.
func Choose(list []*pass.Rule, chosen []string) (kept []*pass.Rule, standalone bool, err error) {
	wanted := map[string]bool{}
	for _, id := range chosen {
		if find(list, id) == nil && !finding.EntryOf(id).OnlyReports() {
			return nil, false, fmt.Errorf("this engine has no rule %q; `rehook rules` lists them", id)
		}
		wanted[id] = true
	}
	cut := func() []*pass.Rule {
		// What a rule requires comes before it, so one walk finds all.
		for _, rule := range slices.Backward(list) {
			for _, id := range rule.Requires {
				wanted[id] = wanted[id] || wanted[rule.ID]
			}
		}
		return slices.DeleteFunc(slices.Clone(list), func(rule *pass.Rule) bool { return !wanted[rule.ID] })
	}
	if kept = cut(); !slices.ContainsFunc(kept, func(rule *pass.Rule) bool { return !rule.Standalone }) {
		return kept, true, nil
	}
	for _, rule := range list {
		wanted[rule.ID] = wanted[rule.ID] || rule.Required
	}
	return cut(), false, nil
}
