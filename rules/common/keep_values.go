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
		digestOf := p.ChecksumDigests()
		for _, o := range p.Editable(changes) {
			inputs := inputsOf(o, func(f release.ChangingField) string { return record(p, o, f) })
			if inputs != "" {
				o.SetAnnotation(release.AnnotationInputs, inputs)
			}
			switch target := p.Settings.Engine; {
			case target == engine.ArgoCD && o.Tracked:
				if err := ignoreChanges(p, o, digestOf); err != nil {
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

// record returns what stands for a field's inputs. A Secret's annotations are shown where its values are not,
// as in an encrypted file, so there it is salted.
func record(p *pass.Pass, o *object, f release.ChangingField) string {
	switch {
	case f.Inputs == "" || !o.IsSecret() || !f.IsData() || f.Unsalted:
		return f.Inputs
	case p.Settings.Engine != engine.ArgoCD || p.Committed:
		node, encoded := f.In(o.Get())
		if encoded {
			return f.SaltedInputs(volatile.Decoded(yaml.Text(node)))
		}
		return f.SaltedInputs(yaml.Text(node))
	case release.DigestKey() != "":
		// Argo CD renders again and again, and only a real change may start a sync.
		return f.SaltedInputs(release.DigestKey())
	}
	return f.Inputs
}

func inputsOf(o *object, digestOf func(release.ChangingField) string) string {
	var digests []string
	for _, f := range o.Changing() {
		if digest := digestOf(f); digest != "" {
			digests = append(digests, digest)
		}
	}
	slices.Sort(digests)
	return strings.Join(slices.Compact(digests), ",")
}

func ignoreChanges(p *pass.Pass, o *object, digestOf func(*object) string) error {
	pointers := volatile.Pointers(o, volatile.IsIgnorable)
	if len(pointers) == 0 {
		return nil
	}
	if p.Settings.ArgoCD.Has(argocd.IgnoreDifferencesAnnotation) {
		argocd.IgnoreFields(o, pointers...)
	}
	// This restarts the pods at a real change, where RespectIgnoreDifferences has frozen the chart's checksum.
	inputs := inputsOf(o, func(f release.ChangingField) string {
		switch {
		case !f.Checksum || !volatile.IsMark(f) || !o.IsWorkload():
			return ""
		case f.Hidden:
			return digestOf(o)
		}
		return f.Inputs
	})
	if inputs != "" {
		yaml.Set(yaml.Ensure(o.Edit(), "spec", "template", "metadata", "annotations"), release.AnnotationInputs,
			yaml.String(inputs))
	}
	if o.IsSecret() &&
		slices.ContainsFunc(o.Changing(), func(f release.ChangingField) bool { return f.IsUnder("stringData") }) {
		return ConvertStringData(o)
	}
	return nil
}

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
