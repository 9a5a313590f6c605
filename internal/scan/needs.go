package scan

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/predict"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/edit"
)

const exactFlag = "--exact"

func (j judgedSource) hasRehook() bool { return j.source.Rehook != nil }

func (j judgedSource) needsExact() bool { return j.Verdict == check.NeedsExact }

func (j judgedSource) needsRehook() bool {
	return !j.hasRehook() && (j.Verdict == check.NeedsRehook || j.needsExact())
}

// isRefused says that rehook would stop on this source until a person accepts a risk.
func (j judgedSource) isRefused() bool {
	return slices.ContainsFunc(j.Flags, func(flag string) bool { return strings.HasPrefix(flag, "--accept") })
}

// takesParameters says that a parameter can turn rehook on. Any other source must move to the plugin.
func (j judgedSource) takesParameters() bool {
	return j.source.Tool == application.Helm || j.source.IsPlugin
}

// decisions returns the needed flags that only a person may add.
func (j judgedSource) decisions() []string {
	return slices.DeleteFunc(slices.Clone(j.Flags), func(flag string) bool { return flag == exactFlag })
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
		return f.Fails(true) && slices.Contains(f.Effects, finding.Stuck) && slices.ContainsFunc(f.Steps, func(step string) bool { return step != predict.Delete.String() })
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

// parameters returns those that turn rehook on, and that stand for the flags.
func (j judgedSource) parameters(flags ...string) (all []edit.Parameter) {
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
	if accepted := j.source.Rehook["accept"]; accepted != "" && len(flags) > 0 {
		add("accept", accepted)
	}
	for _, flag := range flags {
		key, value := finding.KeyOf(flag)
		add(key, value)
	}
	return all
}
