package scan

import (
	"slices"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/edit"
)

func (j judgedSource) hasRehook() bool { return j.source.Rehook != nil }

func (j judgedSource) needsExact() bool { return slices.Contains(j.Options, finding.Exact) }

func (j judgedSource) needsRehook() bool {
	return j.NeedsRehook
}

// isRefused says that rehook would stop on this source until a person accepts a risk.
func (j judgedSource) isRefused() bool {
	return slices.ContainsFunc(j.Options, finding.Option.IsAccept)
}

// takesParameters says that a parameter can turn rehook on. Any other source must move to the plugin.
func (j judgedSource) takesParameters() bool {
	return j.source.Tool == application.Helm || j.source.IsPlugin
}

// decisions returns the needed options that only a person may add.
func (j judgedSource) decisions() []finding.Option {
	return slices.DeleteFunc(slices.Clone(j.Options), func(option finding.Option) bool { return option == finding.Exact })
}

func (r *Row) findings() (all []finding.Finding) {
	for _, j := range r.sources {
		all = slices.Concat(all, j.Findings, j.Remaining)
	}
	return all
}

// mayHang says whether a sync may be running that will never end. A live Application's status tells for sure.
func (r *Row) mayHang() bool {
	if r.item.IsLive {
		return r.diagnosis != nil && !r.diagnosis.IsDeletion && r.app.Status.OperationState.Phase == "Running"
	}
	return slices.ContainsFunc(r.findings(), func(f finding.Finding) bool {
		return f.Fails(true) && f.Has(finding.Stuck) && f.When&finding.Syncs != 0
	})
}

// sideEffect returns a warning that holds only with one of the sync options.
func (r *Row) sideEffect(options []string) (finding.Finding, bool) {
	for _, f := range r.findings() {
		if f.Fails(true) && slices.Contains(options, f.OnlyWith) {
			return f, true
		}
	}
	return finding.Finding{}, false
}

// wanted returns what can be added to the Application without a person's decision.
func (r *Row) wanted() (all edit.Settings) {
	if r.Kind != discover.Application {
		return all
	}
	for _, j := range r.sources {
		if j.Verdict == check.Fine {
			continue
		}
		own := edit.Settings{SyncOptions: j.Settings.SyncOptions, CompareOptions: j.Settings.CompareOptions, Finalizers: j.Settings.Finalizers}
		for _, entry := range j.Settings.IgnoreDifferences {
			own.IgnoreDifferences = append(own.IgnoreDifferences, application.IgnoreDifferences{
				Group: entry.Group, Kind: entry.Kind, Namespace: entry.Namespace, Name: entry.Name, JSONPointers: entry.JSONPointers,
			})
		}
		if j.takesParameters() && !j.isRefused() {
			own.Parameters = j.parameters()
		}
		all.Add(own)
	}
	return all
}

// parameters returns those that turn rehook on, and that stand for the options.
func (j judgedSource) parameters(options ...finding.Option) (all []edit.Parameter) {
	add := func(name, value string) {
		p := edit.Parameter{Source: j.source.Index, OfPlugin: j.source.IsPlugin, Name: application.ParameterPrefix + name, Value: value}
		if i := slices.IndexFunc(all, func(other edit.Parameter) bool { return other.Name == p.Name }); i >= 0 {
			all[i].Value += "," + value
		} else {
			all = append(all, p)
		}
	}
	if j.needsRehook() {
		add(application.EnabledParameter, "true")
		// The stand-in sees only the namespace that Helm is given.
		if seen := j.source.HelmNamespace(); seen != "" && seen != j.source.Namespace && j.source.Namespace != "" {
			add("namespace", j.source.Namespace)
		}
	}
	if j.needsExact() {
		add("exact", "true")
	}
	if accepted := j.source.Rehook["accept"]; accepted != "" && len(options) > 0 {
		add("accept", accepted)
	}
	for _, option := range options {
		add(option.Key, option.Value)
	}
	return all
}
