package predict

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var (
	pastedFields = &cause{
		Rule: finding.RuleServerFields, Grade: finding.Harm, Effects: stuck,
		Message: "It has fields that only the API server may set (%s), so it cannot be created.",
	}
	pastedForServerSide = &cause{
		Rule: finding.RuleServerFields, Grade: finding.Harm, Effects: stuck, OnlyWith: finding.ServerSideApply,
		Message: "It has fields that only the API server may set (%s), so it cannot be created under " +
			"server-side apply.",
	}
	nullMetadata = &cause{
		Rule: finding.RuleNullMetadata, Grade: finding.Harm, Effects: stuck,
		Symptom: "failed to set app instance tracking info",
		Message: "Its %s %s has no value, so Argo CD cannot load the application.",
	}
	largeObject = &cause{
		Rule: finding.RuleLargeObject, Grade: finding.Harm, Effects: stuck, Symptom: tooLong,
		Message: "It is too large for a client-side apply, which is Argo CD's default, so the sync fails.",
	}
	unstoredCRDField = &cause{
		Rule: finding.RulePreserveUnknownFields, Grade: finding.Risk, Effects: stuck, Title: neverRests,
		Message: "The API server does not store `preserveUnknownFields: false`, so the CRD stays out of sync, and " +
			"self-heal never ends.",
	}
	barredHelpers = &cause{
		Rule: finding.RuleHelperNetwork, Grade: finding.Risk, Effects: stuck,
		Message: "It keeps rehook's helper Jobs from the API server. Once it is in force they fail, and the hooks " +
			"that they hold never start.",
	}
)

func (a *argoCD) checkPastedFields(o *object) {
	switch fields := hints.PastedFields(o); {
	case len(fields) == 0, a.operation == Delete && slices.Equal(fields, []string{"uid"}):
	case a.operation == Delete || slices.Contains(fields, "selector"):
		a.report(o, pastedFields.Of(strings.Join(fields, ", ")))
	default:
		a.report(o, pastedForServerSide.Of(strings.Join(fields, ", ")))
	}
}

// checkNullMetadata finds the objects to which Argo CD cannot add its tracking mark.
func (a *argoCD) checkNullMetadata() {
	for _, o := range a.objects {
		for _, mark := range a.trackingMarks() {
			// CRDs get no mark.
			if keys := o.NullKeys(mark + "s"); len(keys) > 0 && !o.IsCRD() {
				a.reportAt(finding.Syncs, o, nullMetadata.Of(mark, strconv.Quote(keys[0])))
			}
		}
	}
}

// trackingMarks returns what Argo CD puts on each object: an annotation, a label, or both.
func (a *argoCD) trackingMarks() []string {
	switch {
	case a.Application != nil && a.Application.Tracking == "annotation+label":
		return []string{"annotation", "label"}
	case a.writesInstanceLabel():
		return []string{"label"}
	}
	return []string{"annotation"}
}

func (a *argoCD) checkSize(o *object) {
	if !argocd.HasSyncOption(o, argocd.ServerSide) && !argocd.HasSyncOption(o, argocd.Replace) &&
		o.LargerThan(plain.MaxClientSideBytes) {
		a.reportAt(finding.Syncs, o, largeObject.Of().With(finding.Settings{SyncOptions: []string{argocd.ServerSide}}))
	}
}

// checkCRDDiffs finds the CRDs that no sync brings in sync.
func (a *argoCD) checkCRDDiffs() {
	for _, o := range a.objects {
		if a.readings[o].Hook || !a.Version.NeverMatchesLiveCRD(o) {
			continue
		}
		d := unstoredCRDField.Of().With(ignoring(o, argocd.PreserveUnknownFields))
		if argocd.IgnoresFields(o, argocd.PreserveUnknownFields) {
			a.reportWithout(argocd.IgnoreDifferencesAnnotation, finding.Syncs, o, d)
		} else {
			a.reportAt(finding.Syncs, o, d)
		}
	}
}

// ignoring returns the settings that leave fields of an object out of the diff.
func ignoring(o *object, pointers ...string) finding.Settings {
	return finding.Settings{IgnoreDifferences: []finding.IgnoredFields{argocd.IgnoredFieldsOf(o, pointers...)}}
}

// keeping returns the settings with which no sync writes those fields either.
func keeping(o *object, pointers ...string) finding.Settings {
	settings := ignoring(o, pointers...)
	settings.SyncOptions = []string{argocd.RespectIgnoreDifferences}
	return settings
}

const allowHelpers = `apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rehook-helpers
spec:
  podSelector:
    matchLabels: {` + release.ManagedByLabel + ": " + release.ManagedByRehook + `}
  policyTypes: [Egress]
  egress:
  - ports: [{port: 443}, {port: 6443}]
`

// checkHelperNetwork finds a policy of the release that keeps the helpers from the API server.
func (a *argoCD) checkHelperNetwork() {
	policies := map[string][]*object{}
	for _, policy := range a.applied.Select(func(o *object) bool {
		return o.IsNetworkPolicy() && !a.readings[o].Skip
	}) {
		policies[policy.Namespace] = append(policies[policy.Namespace], policy)
	}
	// Policies tell pods apart by these alone, and helpers mostly share them.
	type pods struct{ namespace, labels string }
	seen := map[pods]bool{}
	for _, helper := range a.applied.Select(func(o *object) bool { return o.IsHelper() && o.IsJob() }) {
		these := pods{
			helper.Namespace, string(yaml.Canonical(nil, yaml.Get(helper.PodTemplate(), "metadata", "labels"))),
		}
		if seen[these] {
			continue
		}
		seen[these] = true
		if barring := release.BarredFromAPIServer(helper, policies[helper.Namespace]); len(barring) > 0 {
			// A policy outside the release may let them through.
			d := barredHelpers.Of().GuessedIf(true)
			d.Snippet = allowHelpers
			a.reportAt(finding.Syncs|finding.Delete, barring[0], d, barring[1:]...)
			return
		}
	}
}
