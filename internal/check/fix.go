package check

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/predict"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// variant is one more flag to try.
type variant struct {
	flag string
	// helps spares a transformation that could change nothing.
	helps func(finding.Finding) bool
	set   func(*pipeline.Options)
}

func variants(o pipeline.Options) []variant {
	has := func(f finding.Finding, effects ...string) bool {
		return slices.ContainsFunc(effects, func(effect string) bool { return slices.Contains(f.Effects, effect) })
	}
	isSidecar := func(f finding.Finding) bool { return f.Rule == finding.RuleSidecars }
	sidecars := func(mode string) variant {
		return variant{"--sidecars " + mode, isSidecar, func(o *pipeline.Options) { o.Sidecars = mode }}
	}
	lifecycle := func(operation predict.Operation) variant {
		return variant{"--lifecycle " + operation.String(), func(f finding.Finding) bool {
			return (f.Rule == finding.RuleOneSided || f.Rule == finding.RuleUpgradeOnly || f.Rule == finding.RuleLifecycle) && slices.Equal(f.Steps, []string{operation.String()})
		}, func(o *pipeline.Options) { o.Lifecycle = operation.String() }}
	}
	supports := pipeline.Target(o).Supports
	return []variant{
		sidecars("native"), sidecars("off"),
		{"--output-dir DIR", func(f finding.Finding) bool { return supports.StageFolders && has(f, finding.Order, finding.Timing) },
			func(o *pipeline.Options) { o.Disable = append(slices.Clip(o.Disable), finding.RuleSingleStream) }},
		{"--wait=false", func(f finding.Finding) bool { return f.Rule == finding.RulePostHooks && has(f, finding.Stuck) },
			func(o *pipeline.Options) { o.Wait = new(bool) }},
		{"--exact", func(f finding.Finding) bool {
			return supports.Exact && !o.Exact && !isSidecar(f) && f.Settings.IsZero() && len(f.Effects) > 0
		}, func(o *pipeline.Options) { o.Exact = true }},
		lifecycle(predict.Install), lifecycle(predict.Upgrade),
	}
}

// outcome is one run of rehook, with its findings by object.
type outcome struct {
	judged, reported byObject
	// missed holds the objects for lack of which another comes to harm.
	missed map[finding.Object]bool
	accept []string
}

type byObject map[finding.Object][]finding.Finding

func indexed(findings []finding.Finding) byObject {
	index := byObject{}
	for _, f := range findings {
		index[f.Object] = append(index[f.Object], f)
	}
	return index
}

func outcomeOf(result pipeline.Result) *outcome {
	o := &outcome{indexed(result.Judged.Findings), indexed(result.Findings), map[finding.Object]bool{}, ToAccept(result)}
	for _, f := range result.Judged.Findings {
		if f.Rule == finding.RuleMissingNeed && f.Severity == finding.Error && slices.Contains(f.Effects, finding.Stuck) {
			o.missed[f.Related[0]] = true
		}
	}
	return o
}

// fixer learns what removes a finding by running rehook again, once for each variant that might.
type fixer struct {
	*Subject
	alone    byObject
	variants []variant
	// outcomes holds nil for a flag with which rehook refuses this release.
	outcomes map[string]*outcome
}

func newFixer(s *Subject) *fixer {
	return &fixer{Subject: s, alone: indexed(s.Alone.Findings), variants: variants(s.options), outcomes: map[string]*outcome{"": outcomeOf(s.Behind)}}
}

// withFixes returns the findings of the engine alone and those behind rehook, each with the first way to remove it.
func (x *fixer) withFixes() (alone, behind []finding.Finding) {
	for _, f := range x.Alone.Findings {
		f.Remedy = x.options.Host.Reword(f.Remedy)
		alone = append(alone, x.withFix(f, func(o *outcome) bool {
			return x.remains(f, o.judged[f.Object]) || o.missed[f.Object] && f.Rule == finding.RuleBlockingDeleteHook
		}))
	}
	for _, f := range x.Behind.Findings {
		behind = append(behind, x.withFix(f, func(o *outcome) bool {
			return slices.ContainsFunc(o.reported[f.Object], func(other finding.Finding) bool {
				return other.Rule == f.Rule && slices.Equal(other.Effects, f.Effects)
			})
		}))
	}
	return alone, behind
}

func (x *fixer) withFix(f finding.Finding, remainsIn func(*outcome) bool) finding.Finding {
	fixed := func(flag string) finding.Finding {
		if f.Fix, f.FixFlags = finding.WithFlags, slices.Concat(strings.Fields(flag), x.outcomes[flag].accept); len(f.FixFlags) == 0 {
			f.Fix, f.FixFlags = finding.ByDefault, nil
		}
		return f
	}
	switch f.Fix, f.FixFlags = finding.NoFix, nil; {
	case !remainsIn(x.outcomes[""]):
		return fixed("")
	case f.FixedIn != "":
		f.Fix, f.FixFlags = finding.WithFlags, []string{"--argocd-version", "X.Y"}
	case f.Severity != finding.Note:
		for _, v := range x.variants {
			if v.helps(f) && x.try(v) != nil && !remainsIn(x.outcomes[v.flag]) {
				return fixed(v.flag)
			}
		}
	}
	return f
}

func (x *fixer) try(v variant) *outcome {
	if _, tried := x.outcomes[v.flag]; !tried {
		options := x.options
		v.set(&options)
		x.outcomes[v.flag] = nil
		if result, err := x.run(yaml.ParseOnDemand, options); err == nil {
			x.outcomes[v.flag] = outcomeOf(result)
		}
	}
	return x.outcomes[v.flag]
}

// remains also holds where the object comes to the same harm for a new reason.
func (x *fixer) remains(f finding.Finding, after []finding.Finding) bool {
	return slices.ContainsFunc(after, func(other finding.Finding) bool {
		switch {
		case len(release.Union(f.Steps, other.Steps)) == len(f.Steps)+len(other.Steps):
			return false
		case other.Message == f.Message:
			return true
		case f.Rule == finding.RuleNeeds && other.Rule == finding.RuleOneSided:
			// Its needs are there now, but it still runs too early.
			return other.Severity == finding.Error
		case len(f.Effects) == 0 || !slices.Contains(other.Effects, f.Effects[0]):
			return false
		case f.Effects[0] == finding.Extra:
			return other.Rule == f.Rule && other.OnlyWith == f.OnlyWith
		}
		isNew := !slices.ContainsFunc(x.alone[f.Object], func(old finding.Finding) bool { return old.Message == other.Message })
		return isNew && finding.Compare(other.Severity, f.Severity) >= 0
	})
}
