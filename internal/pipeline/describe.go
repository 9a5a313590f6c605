package pipeline

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/finding"
)

// Description describes one rule ID.
type Description struct {
	ID     string `json:"id"`
	Action string `json:"action"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
	// Engines lists where it runs: engines' names, "--event", "--patches" and "--output".
	Engines []string `json:"engines"`
	// Required rules cannot be turned off.
	Required bool `json:"required"`
}

// Describe describes all IDs, in the catalogue's order.
func Describe() []Description {
	var described []Description
	for _, topic := range finding.Catalogue {
		for _, entry := range topic.Entries {
			described = append(described, DescriptionOf(entry))
		}
	}
	return described
}

// DescriptionOf adds to an entry of the catalogue where its rule runs.
func DescriptionOf(entry finding.Entry) Description {
	d := Description{
		ID: entry.ID, Action: entry.Summary, Reason: entry.Reason, Engines: slices.Clone(entry.ReportedFor),
		Remedy: cmp.Or(entry.Remedy.For(finding.CommandLine), "Nothing."),
	}
	for _, e := range append(slices.Clip(engines), Engine{Name: "--event", Rules: EventRules}) {
		if rule := find(e.Rules, entry.ID); rule != nil {
			d.Engines, d.Required = append(d.Engines, string(e.Name)), rule.Required
		}
	}
	return d
}
