package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
)

var (
	firstRender = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Noted, Title: "Each generated value is new",
		Message: "There is no previous output in %s, so this is a first render.",
		Remedy:  say("If the release is running already, correct `--previous`."),
	}
	renewedPart = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Effects: lost,
		Message: "The generated part of %s is new: what it is made from has changed since the previous output.",
		Remedy:  say("Check in the diff that it may change. If not, set the value yourself."),
	}
	renamedSecret = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Effects: lost,
		Message: "The value of %s is new. The previous output has another in Secret/%s, which the chart no longer renders.",
		Remedy:  say("If that Secret was renamed, give it the new name in the previous output, and render again."),
	}
)

// checkCarried says which values of the previous output were not kept.
func (c *cluster) checkCarried() {
	if path := c.Changes.NoPrevious; path != "" {
		c.reportAt(finding.Syncs, nil, firstRender.Of(path))
	}
	for _, o := range c.applied.Select(c.markChanging) {
		if renewed := volatile.Pointers(o, func(f release.ChangingField) bool { return f.Renewed }); len(renewed) > 0 {
			c.reportAt(finding.Syncs, o, renewedPart.Of(volatile.List(renewed)))
		}
		if i := slices.IndexFunc(o.Changing(), func(f release.ChangingField) bool { return f.LeftIn != "" }); i >= 0 {
			old := o.Changing()[i].LeftIn
			pointers := volatile.Pointers(o, func(f release.ChangingField) bool { return f.LeftIn == old })
			c.reportAt(finding.Syncs, o, renamedSecret.Of(volatile.List(pointers), old))
		}
	}
}
