package common

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// keepValuesRule writes down which fields the engine should leave as they are.
var keepValuesRule = &pass.Rule{
	ID:    finding.RuleKeepValues,
	Phase: pass.Write,
	After: []string{finding.RuleState, finding.RuleOnChange},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(changes) {
			inputs := inputsOf(o, func(release.ChangingField) bool { return true })
			if inputs != "" {
				o.SetAnnotation(release.AnnotationInputs, inputs)
			}
			switch target := p.Settings.Engine; {
			case target == engine.ArgoCD && o.Tracked:
				if err := ignoreChanges(p, o); err != nil {
					return err
				}
			case target == engine.Flux && holdsOnlyKeptValues(o):
				flux.CreateOnce(o)
			case target == engine.Plain && holdsOnlyKeptValues(o):
				plain.CreateOnce(o)
			}
		}
		return nil
	},
}

func inputsOf(o *object, match func(release.ChangingField) bool) string {
	var digests []string
	for _, f := range o.Changing() {
		if f.Inputs != "" && match(f) {
			digests = append(digests, f.Inputs)
		}
	}
	slices.Sort(digests)
	return strings.Join(slices.Compact(digests), ",")
}

func ignoreChanges(p *pass.Pass, o *object) error {
	pointers := volatile.Pointers(o, volatile.IsIgnorable)
	if len(pointers) == 0 {
		return nil
	}
	if p.Settings.ArgoCD.Has(argocd.IgnoreDifferencesAnnotation) {
		argocd.IgnoreFields(o, pointers...)
	}
	// This restarts the pods at a real change, where RespectIgnoreDifferences has frozen the chart's checksum.
	if inputs := inputsOf(o, isPodChecksum); inputs != "" && o.IsWorkload() {
		yaml.Set(yaml.Ensure(o.Edit(), "spec", "template", "metadata", "annotations"), release.AnnotationInputs, yaml.String(inputs))
	}
	if o.IsSecret() && slices.ContainsFunc(o.Changing(), func(f release.ChangingField) bool { return f.IsUnder("stringData") }) {
		return ConvertStringData(o)
	}
	return nil
}

func isPodChecksum(f release.ChangingField) bool { return f.Checksum && volatile.IsMark(f) }

// holdsOnlyKeptValues reports whether no real change can be lost if the object is never written again.
func holdsOnlyKeptValues(o *object) bool {
	keys := 0
	for _, field := range []string{"data", "stringData", "binaryData"} {
		for range yaml.Fields(o.Get(field)) {
			keys++
		}
	}
	kept := volatile.Pointers(o, func(f release.ChangingField) bool {
		return volatile.IsOnce(f) && !f.IsUnder("metadata") && f.Inputs == ""
	})
	return o.IsConfig() && keys > 0 && len(kept) == keys
}

func changes(o *object) bool { return len(o.Changing()) > 0 && !o.NeverApplied }
