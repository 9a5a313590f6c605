package finding

import "slices"

// Waive accepts the findings of the rules for a report, where the run of rehook that they describe is another's.
// So those that stop that run stay as they are.
func Waive(findings []Finding, rules []string, stops func(Finding) bool) []Finding {
	findings = slices.Clone(findings)
	for i, f := range findings {
		findings[i].Accepted = f.Accepted || slices.Contains(rules, f.Rule) && !stops(f)
	}
	return findings
}
