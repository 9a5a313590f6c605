package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

var (
	unstoredFields = &cause{
		Rule: finding.RuleEmptyFields, Grade: finding.Risk, Effects: stuck, Title: neverRests,
		Message: "The API server does not store %s as it is rendered, so it stays out of sync, and " +
			"self-heal never ends.",
	}
	refilledFields = &cause{
		Rule: finding.RuleEmptyFields, Grade: finding.Risk, Effects: stuck,
		Message: "The cluster fills in %s, which is rendered empty. Each later apply tries to clear that again.",
	}
	refusedNulls = &cause{
		Rule: finding.RuleEmptyFields, Grade: finding.Harm, Effects: stuck, OnlyWith: finding.ServerSideApply,
		Symptom: `Invalid value: "null"`,
		Message: "Its schema allows no null in %s. Helm 3 drops that, and a server-side apply fails on it.",
	}
	unmatchedClaims = &cause{
		Rule: finding.RuleEmptyFields, Grade: finding.Risk, Effects: stuck, OnlyWith: finding.ServerSideApply,
		Title:   neverRests,
		Message: "Under server-side apply it stays out of sync, since the API server fills in %s.",
	}
	repeatedItem = &cause{
		Rule: finding.RuleRepeatedKeys, Grade: finding.Harm, Effects: stuck, OnlyWith: finding.ServerSideApply,
		Symptom: "duplicate entries for key",
		Message: "Its pod has %s twice in %s. Helm 3 creates that, and a server-side apply fails on it.",
	}
	repeatedKey = &cause{
		Rule: finding.RuleRepeatedKeys, Grade: finding.Harm, Effects: stuck, Symptom: "already defined",
		Message: "It has the key %s twice. Helm takes the last value, and %s refuses the document.",
	}
	// These are as above, for an engine that has no other way to apply.
	refusedNullsAlways, repeatedItemAlways = always(refusedNulls), always(repeatedItem)
)

func always(why *cause) *cause {
	other := *why
	other.OnlyWith = ""
	return &other
}

// checkFields finds what Helm's way of creating and patching forgives, and the engine's does not.
func (c *cluster) checkFields() {
	if c.Simulator == Helm {
		return
	}
	for _, o := range c.applied.Select(func(o *object) bool { return c.seen[c.original(o)] && !o.IsHelper() }) {
		if nulls := c.applied.PrunedNulls(o); len(nulls) > 0 {
			c.reportOnServer(o, refusedNulls, refusedNullsAlways, release.NameFields(nulls))
		}
		if repeats := o.Repeats(); len(repeats) > 0 {
			c.reportOnServer(o, repeatedItem, repeatedItemAlways, repeats[0].Key, repeats[0].List.Key())
		}
		if c.Simulator == ArgoCD {
			c.checkDiff(o)
			continue
		}
		if fields := c.applied.RefusedOrReset(o); len(fields) > 0 && !o.IsCustom() {
			c.reportAt(finding.Upgrade, o, refilledFields.Of(release.NameFields(fields)))
		}
		if key := o.RepeatedKey(); key != "" && c.Simulator == Flux {
			c.reportAt(finding.Syncs, o, repeatedKey.Of(key, "kustomize"))
		} else if key != "" {
			c.reportAt(finding.Syncs, o, repeatedKey.Of(key, "kpt").As(finding.Differs))
		}
	}
}

// reportOnServer reports what only a server-side apply refuses. Flux always applies so, and kubectl only if asked.
func (c *cluster) reportOnServer(o *object, ifAsked, inAnyCase *cause, details ...string) {
	switch {
	case c.Simulator == Flux, c.Simulator == ArgoCD && argocd.HasSyncOption(o, argocd.ServerSide):
		c.reportAt(finding.Syncs, o, inAnyCase.Of(details...))
	case c.Simulator == Plain:
		c.reportAt(finding.Syncs, o, inAnyCase.Of(details...).As(finding.Differs))
	default:
		c.reportAt(finding.Syncs, o, ifAsked.Of(details...))
	}
}

func (c *cluster) checkDiff(o *object) {
	if argocd.Read(o).Hook {
		return
	}
	if fields := c.Version.UnmatchedClaimTemplates(o, c.KubeVersion); len(fields) > 0 {
		c.reportAt(finding.Syncs, o, unmatchedClaims.Of(release.NameFields(fields)))
	}
	isOnServer := c.Application != nil && c.Application.ServerSideDiff
	fields := slices.DeleteFunc(c.applied.Unstored(o), func(f release.Field) bool { return !f.ShowsInDiff(o) })
	if isOnServer && !o.IsCustom() {
		// A dry run fills in and drops as the real apply does.
		fields = c.applied.RefusedOrReset(o)
	}
	if len(fields) > 0 && (!isOnServer || !o.IsCustom()) && !c.isIgnored(o, fields) {
		c.reportAt(finding.Syncs, o, unstoredFields.Of(release.NameFields(fields)))
	}
}

// isIgnored reports whether Argo CD leaves all the fields out of its diff.
func (c *cluster) isIgnored(o *object, fields []release.Field) bool {
	pointers := argocd.Pointers(fields)
	return c.Simulator == ArgoCD && c.Version.Has(argocd.IgnoreDifferencesAnnotation) &&
		argocd.IgnoresFields(o, pointers...) ||
		c.Application != nil && c.Application.lacks(ignoring(o, pointers...)).IsZero()
}
