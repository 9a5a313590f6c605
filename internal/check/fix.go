package check

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// variant is one more option to try.
type variant struct {
	option finding.Option
	// mayHelp spares a transformation that could change nothing.
	mayHelp func(finding.Finding) bool
	set     func(*pipeline.Options)
}

func variants(o pipeline.Options) []variant {
	isSidecar := func(f finding.Finding) bool { return f.Rule == finding.RuleSidecars }
	sidecars := func(option finding.Option) variant {
		return variant{option, isSidecar, func(o *pipeline.Options) { o.Sidecars = option.Value }}
	}
	lifecycle := func(option finding.Option, step finding.Steps) variant {
		oneSided := []string{
			finding.RuleOneSided, finding.RuleUpgradeOnly, finding.RuleLifecycle, finding.RulePlainJobs,
		}
		return variant{
			option, func(f finding.Finding) bool { return slices.Contains(oneSided, f.Rule) && f.When == step },
			func(o *pipeline.Options) { o.Lifecycle = option.Value },
		}
	}
	supports := pipeline.Target(o).Supports
	return []variant{
		sidecars(finding.NativeSidecars), sidecars(finding.NoSidecars),
		{
			finding.OutputDir, func(f finding.Finding) bool {
				return supports.StageFolders && f.Has(finding.Order, finding.Timing)
			},
			func(o *pipeline.Options) { o.Disable = append(slices.Clip(o.Disable), finding.RuleSingleStream) },
		},
		{
			finding.NoWait, func(f finding.Finding) bool {
				return f.Rule == finding.RulePostHooks && f.Has(finding.Stuck)
			},
			func(o *pipeline.Options) { o.Wait = new(bool) },
		},
		{
			finding.Exact,
			func(f finding.Finding) bool {
				return supports.Exact && o.AnnotationsOnly && !isSidecar(f) && f.Settings.IsZero() && len(f.Effects) > 0
			},
			func(o *pipeline.Options) { o.AnnotationsOnly = false },
		},
		lifecycle(finding.InstallLifecycle, finding.Install), lifecycle(finding.UpgradeLifecycle, finding.Upgrade),
	}
}

type byObject map[finding.Object][]finding.Finding

func indexed(findings []finding.Finding) byObject {
	index := byObject{}
	for _, f := range findings {
		index[f.Object] = append(index[f.Object], f)
	}
	return index
}

// outcome is one run of rehook.
type outcome struct {
	findings byObject
	// missed holds the objects for lack of which another comes to harm.
	missed map[finding.Object]bool
	// hangs holds the steps that surely hang.
	hangs  finding.Steps
	accept []finding.Option
}

func outcomeOf(result pipeline.Result) *outcome {
	o := &outcome{findings: indexed(result.Findings), missed: map[finding.Object]bool{}, accept: ToAccept(result)}
	for _, f := range result.Findings {
		if f.Breaks && f.Has(finding.Stuck) && f.Settings.IsZero() {
			if o.hangs |= f.When; f.Rule == finding.RuleMissingNeed {
				o.missed[f.Related[0]] = true
			}
		}
	}
	return o
}

// fixer learns what removes a finding by running rehook again, once for each variant that might.
type fixer struct {
	*Subject
	alone    byObject
	behind   *outcome
	variants []variant
	// tried holds nil for an option with which rehook refuses this release.
	tried map[finding.Option]*outcome
}

func newFixer(s *Subject) *fixer {
	return &fixer{
		Subject: s, alone: indexed(s.Alone.Findings), behind: outcomeOf(s.Behind),
		variants: variants(s.options), tried: map[finding.Option]*outcome{},
	}
}

// withFixes returns the findings of the engine alone and those behind rehook, each with the first way to remove it.
func (x *fixer) withFixes() (alone, behind []finding.Finding) {
	for _, f := range x.Alone.Findings {
		alone = append(alone, x.withFix(f, func(o *outcome) bool {
			return x.remains(f, o.findings[f.Object]) || o.missed[f.Object] && f.Rule == finding.RuleBlockingDeleteHook
		}))
	}
	for _, f := range x.Behind.Findings {
		if !slices.ContainsFunc(f.FixOptions, finding.Option.IsAccept) {
			f = x.withFix(f, func(o *outcome) bool {
				return slices.ContainsFunc(o.findings[f.Object], func(other finding.Finding) bool {
					return other.Rule == f.Rule && other.Cause == f.Cause ||
						other.Harms() && f.Effect() != "" && other.Has(f.Effect())
				})
			})
		}
		behind = append(behind, f)
	}
	return alone, behind
}

func (x *fixer) withFix(f finding.Finding, remainsIn func(*outcome) bool) finding.Finding {
	switch f.Fix, f.FixFlags, f.FixOptions = finding.NoFix, nil, nil; {
	case !remainsIn(x.behind):
		f.FixWith(x.behind.accept...)
	case f.FixedIn != "":
		f.FixWith(finding.ArgoCDVersion)
	case f.Severity != finding.Note:
		for _, v := range x.variants {
			if !v.mayHelp(f) {
				continue
			}
			// A hook is not run by a sync that hangs.
			if o := x.try(v); o != nil && !remainsIn(o) && (f.Effect() != finding.Skipped || o.hangs&f.When == 0) {
				f.FixWith(append([]finding.Option{v.option}, o.accept...)...)
				break
			}
		}
	}
	return f
}

func (x *fixer) try(v variant) *outcome {
	if _, isTried := x.tried[v.option]; !isTried {
		options := x.options
		v.set(&options)
		x.tried[v.option] = nil
		if result, err := x.run(yaml.ParseOnDemand, options); err == nil {
			x.tried[v.option] = outcomeOf(result)
		}
	}
	return x.tried[v.option]
}

// remains reports whether a finding of the engine alone is among those behind rehook.
// It also holds where the object comes to the same harm for a new reason.
func (x *fixer) remains(f finding.Finding, after []finding.Finding) bool {
	return slices.ContainsFunc(after, func(other finding.Finding) bool {
		switch {
		case f.When&other.When == 0:
			return false
		case other.Cause == f.Cause:
			// A setting that helps only behind rehook still needs rehook.
			return other.Settings.IsZero() || !f.Settings.IsZero()
		case f.Effect() == "" || !other.Has(f.Effect()) || f.Harmful && !other.Harmful:
			return false
		case f.Effect() == finding.Extra:
			return other.Rule == f.Rule && other.OnlyWith == f.OnlyWith
		}
		isOld := slices.ContainsFunc(x.alone[f.Object], func(old finding.Finding) bool {
			return old.Cause == other.Cause
		})
		return !isOld && (other.Severity != finding.Note || f.Severity == finding.Note)
	})
}
