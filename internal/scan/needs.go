package scan

import (
	"slices"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/edit"
)

func (j judgedSource) hasRehook() bool { return j.source.Rehook != nil }

// takesParameters says that a parameter can turn rehook on. Any other source must move to the plugin.
func (j judgedSource) takesParameters() bool {
	return j.source.IsPlugin || j.source.Tool == application.Helm && !j.source.OtherPlugin
}

// readsAnnotation says that Argo CD is known to leave out of the diff what rehook marks at each render.
func (j judgedSource) readsAnnotation() bool {
	version, _ := argocd.ParseVersion(j.options.ArgoCDVersion) // checked with the options
	return version.IsSet() && version.Has(argocd.IgnoreDifferencesAnnotation)
}

// stopping returns the findings on which rehook would write nothing.
func (j judgedSource) stopping() []finding.Finding {
	return slices.DeleteFunc(slices.Clone(j.Remaining), func(f finding.Finding) bool { return !f.Fails(false) })
}

// isRefused says that rehook would stop on this source until a person accepts a risk. A generated Secret is no
// risk where the annotation and a sync option keep all of its generated keys, also those of later chart versions.
func (j judgedSource) isRefused() bool {
	return slices.ContainsFunc(j.stopping(), func(f finding.Finding) bool {
		isKept := f.IsPrevented() || !f.Settings.IsZero()
		return f.Rule != finding.RuleGeneratedSecret || !isKept || !j.readsAnnotation()
	})
}

// replaced returns the objects on which the Application's Replace=true would fail only behind rehook.
func (j judgedSource) replaced() (names []string) {
	alone := map[finding.Object]bool{}
	for _, f := range j.Findings {
		alone[f.Object] = alone[f.Object] || f.OnlyWith == argocd.Replace
	}
	for _, f := range j.Remaining {
		if f.OnlyWith == argocd.Replace && !f.Accepted && !alone[f.Object] {
			names = append(names, f.Object.String())
		}
	}
	return names
}

func (j judgedSource) isReplaced() bool {
	return (j.NeedsRehook || j.hasRehook()) && len(j.replaced()) > 0
}

// optsIn says that --fix turns rehook on. It does so in place of a list of fields too, since a list goes on
// hiding a field after the user has set it.
func (j judgedSource) optsIn() bool {
	return !j.hasRehook() && j.takesParameters() && !j.isRefused() && len(j.replaced()) == 0 &&
		(j.NeedsRehook || j.readsAnnotation() && len(j.Settings.IgnoreDifferences) > 0)
}

// isAutomatic holds for an option that takes no decision.
func (j judgedSource) isAutomatic(option finding.Option) bool {
	return option.Key == finding.ReleaseName.Key || option.IsAccept() && !j.isRefused()
}

// decisions returns the needed options that only a person may add.
func (j judgedSource) decisions() []finding.Option {
	return slices.DeleteFunc(slices.Clone(j.Options), j.isAutomatic)
}

// mayHang says whether a sync may be running that will never end. A live Application's status tells for sure.
func (r *Row) mayHang() bool {
	if r.item.IsLive {
		return r.diagnosis != nil && !r.diagnosis.IsDeletion && r.app.Status.OperationState.Phase == "Running"
	}
	return slices.ContainsFunc(r.sources, func(j judgedSource) bool {
		return slices.ContainsFunc(j.Findings, func(f finding.Finding) bool {
			return f.Fails(true) && f.Has(finding.Stuck) && f.When&finding.Syncs != 0
		})
	})
}

// wanted returns what can be changed in the Application without a person's decision.
func (r *Row) wanted() (all edit.Settings) {
	for _, j := range r.sources {
		if r.Kind == discover.Application && j.Verdict != check.Fine {
			all = all.With(j.wanted())
		}
	}
	return all
}

func (j judgedSource) wanted() edit.Settings {
	settings := j.Settings
	var parameters []edit.Parameter
	switch {
	case j.optsIn():
		parameters = j.optIn()
		if !j.NeedsRehook {
			settings = finding.MergeSettings(j.Remaining)
			settings.Unignore = j.Settings.Unignore
		}
	case j.hasRehook():
		// An accepted finding asks for no more settings, so they come first.
		parameters = j.parameters(slices.DeleteFunc(slices.Clone(j.Options), func(option finding.Option) bool {
			return !j.isAutomatic(option) || option.IsAccept() && !toEdit(settings).IsZero()
		}))
	case j.isReplaced():
		settings = finding.MergeSettings(j.Findings)
	case j.NeedsRehook:
		// A person will opt in. Its values must be safe before that step, and after it.
		settings = finding.MergeSettings(slices.Concat(j.Findings, j.Remaining))
	}
	if settings.OptIn && (j.hasRehook() || !j.isRefused() && len(j.replaced()) == 0) {
		parameters = append(parameters, j.optIn()...)
	}
	return toEdit(settings).With(edit.Settings{Parameters: parameters})
}

// toEdit leaves out server-side apply, which for a whole Application can break the objects that did not need it.
func toEdit(settings finding.Settings) edit.Settings {
	isServerSide := func(option string) bool { return option == argocd.ServerSide }
	return edit.Settings{
		SyncOptions:    slices.DeleteFunc(slices.Clone(settings.SyncOptions), isServerSide),
		CompareOptions: settings.CompareOptions, Finalizers: settings.Finalizers,
		IgnoreDifferences: entries(settings.IgnoreDifferences), Unignore: entries(settings.Unignore),
	}
}

func entries(fields []finding.IgnoredFields) (all []argocd.IgnoreDifferences) {
	for _, f := range fields {
		all = append(all, argocd.IgnoreDifferences{
			Group: f.Group, Kind: f.Kind, Namespace: f.Namespace, Name: f.Name, JSONPointers: f.JSONPointers,
		})
	}
	return all
}

// optIn returns the parameters that turn rehook on for a Helm source.
func (j judgedSource) optIn() []edit.Parameter {
	all := []edit.Parameter{
		{Source: j.source.Index, Form: edit.HelmFile, Name: argocd.EnabledParameter, Value: argocd.GuardPath},
	}
	// The stand-in sees only the namespace that Helm is given.
	seen, destination := j.source.HelmNamespace(), j.source.Namespace
	if !j.hasRehook() && seen != "" && destination != "" && seen != destination {
		all = append(all, j.parameter(finding.Namespace.Key, destination))
	}
	return all
}

func (j judgedSource) parameter(key, value string) edit.Parameter {
	p := edit.Parameter{Source: j.source.Index, Name: argocd.ParameterPrefix + key, Value: value}
	if j.source.IsPlugin {
		p.Form = edit.PluginString
	}
	return p
}

// parameters returns those that stand for the options, after the opt-in if the source lacks it.
func (j judgedSource) parameters(options []finding.Option) (all []edit.Parameter) {
	if !j.hasRehook() {
		all = j.optIn()
	}
	for _, option := range options {
		p := j.parameter(option.Key, option.Value)
		i := slices.IndexFunc(all, func(other edit.Parameter) bool { return other.Name == p.Name })
		if i >= 0 {
			all[i].Value += "," + p.Value
			continue
		}
		if given := j.source.Rehook[option.Key]; option.IsAccept() && given != "" {
			p.Value = given + "," + p.Value
		}
		all = append(all, p)
	}
	return all
}
