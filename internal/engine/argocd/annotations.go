// Package argocd holds what rehook knows of Argo CD: its annotations, and what each release can do.
package argocd

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

const (
	hookAnnotation           = "argocd.argoproj.io/hook"
	waveAnnotation           = "argocd.argoproj.io/sync-wave"
	deletePolicyAnnotation   = "argocd.argoproj.io/hook-delete-policy"
	syncOptionsAnnotation    = "argocd.argoproj.io/sync-options"
	compareOptionsAnnotation = finding.CompareOptionsAnnotation
)

// The sync options that rehook reads or writes.
const (
	NoDelete   = "Delete=false"
	NoPrune    = "Prune=false"
	ServerSide = "ServerSideApply=true"
	Replace    = "Replace=true"
	Force      = "Force=true"
	SkipDryRun = "SkipDryRunOnMissingResource=true"
)

var policyNames = release.PolicyNames{"BeforeHookCreation", "HookSucceeded", "HookFailed"}

var phaseNames = []struct {
	name   string
	events release.Events
}{{"PreSync", release.Pre}, {"Sync", release.Apply}, {"PostSync", release.Post}, {"SyncFail",
	release.Failure}, {"PreDelete", release.PreDelete}, {"PostDelete", release.PostDelete}}

// Hook is what an object's Argo CD annotations say.
type Hook struct {
	Declared bool           // it has the hook annotation
	Phases   release.Events // PreSync is Pre, Sync is Apply, and so on
	Skip     bool
	Policies release.Policies
}

// HookOf reads the object's Argo CD hook annotations as they stand now.
func HookOf(o *release.Object) Hook {
	hook := Hook{
		Declared: o.HasAnnotation(hookAnnotation),
		Policies: policyNames.Parse(release.SplitList(o.Annotation(deletePolicyAnnotation))),
	}
	names := release.SplitList(o.Annotation(hookAnnotation))
	for _, phase := range phaseNames {
		if slices.Contains(names, phase.name) {
			hook.Phases |= phase.events
		}
	}
	hook.Skip = hook.Phases == 0 && slices.Contains(names, "Skip")
	return hook
}

// PhaseNames spells events as Argo CD's phases.
func PhaseNames(events release.Events) string {
	var names []string
	for _, phase := range phaseNames {
		if events.Has(phase.events) {
			names = append(names, phase.name)
		}
	}
	return strings.Join(names, ",")
}

// SetPhases makes the object a hook of the phases in which the events fall.
func SetPhases(o *release.Object, events release.Events) {
	if names := PhaseNames(events); names != PhaseNames(HookOf(o).Phases) {
		o.SetAnnotation(hookAnnotation, names)
	}
}

// SetPolicies writes the hook's delete policy.
func SetPolicies(o *release.Object, policies release.Policies) {
	if policies != HookOf(o).Policies {
		o.SetAnnotation(deletePolicyAnnotation, strings.Join(policyNames.Format(policies), ","))
	}
}

// RemoveHook removes the annotations that make the object an Argo CD hook.
func RemoveHook(o *release.Object) {
	o.RemoveAnnotation(hookAnnotation)
	o.RemoveAnnotation(deletePolicyAnnotation)
}

// ExplicitWave returns the wave that the object's Argo CD annotation gives.
func ExplicitWave(o *release.Object) (int, bool) {
	wave, err := strconv.Atoi(o.Annotation(waveAnnotation))
	return wave, err == nil
}

// Wave returns the wave as Argo CD reads it, which falls back to Helm's weight
// even on an object that is no hook.
func Wave(o *release.Object) int {
	if wave, ok := ExplicitWave(o); ok {
		return wave
	}
	if weight, err := strconv.Atoi(o.Annotation(release.HelmWeightAnnotation)); err == nil {
		return weight
	}
	return 0
}

// SetWave writes the wave.
func SetWave(o *release.Object, wave int) {
	if current, ok := ExplicitWave(o); !ok || current != wave {
		o.SetAnnotation(waveAnnotation, strconv.Itoa(wave))
	}
}

// RemoveWave removes the wave annotation.
func RemoveWave(o *release.Object) { o.RemoveAnnotation(waveAnnotation) }

// HasSyncOption reports whether the object has an option such as Prune=false.
func HasSyncOption(o *release.Object, option string) bool {
	return slices.Contains(release.SplitList(o.Annotation(syncOptionsAnnotation)), option)
}

// AddSyncOption adds an option, unless the author has given that one a value.
func AddSyncOption(o *release.Object, option string) {
	options := release.SplitList(o.Annotation(syncOptionsAnnotation))
	name, _, _ := strings.Cut(option, "=")
	if !slices.ContainsFunc(options, func(given string) bool { return strings.HasPrefix(given, name+"=") }) {
		o.SetAnnotation(syncOptionsAnnotation, strings.Join(append(options, option), ","))
	}
}

// DeletesWithApplication reports whether the cascade deletes the object.
// Of Helm's resource policies, only the word keep stops it.
func DeletesWithApplication(o *release.Object) bool {
	return !o.IsCRD() && !HasSyncOption(o, NoDelete) && !slices.Contains(release.SplitList(o.ResourcePolicy()), "keep")
}

// NeverPrune keeps an object that leaves the source, and the application Synced beside it.
func NeverPrune(o *release.Object) {
	AddSyncOption(o, NoPrune)
	if HasSyncOption(o, NoPrune) {
		IgnoreExtraneous(o)
	}
}

// IgnoreExtraneous keeps the application Synced beside an object that has left the source.
func IgnoreExtraneous(o *release.Object) {
	options := release.SplitList(o.Annotation(compareOptionsAnnotation))
	if all := release.Union(options, []string{"IgnoreExtraneous"}); len(all) > len(options) {
		o.SetAnnotation(compareOptionsAnnotation, strings.Join(all, ","))
	}
}

// RemoveSyncOption removes an option.
func RemoveSyncOption(o *release.Object, option string) {
	if !HasSyncOption(o, option) {
		return
	}
	options := slices.DeleteFunc(release.SplitList(o.Annotation(syncOptionsAnnotation)), func(given string) bool {
		return given == option
	})
	if len(options) == 0 {
		o.RemoveAnnotation(syncOptionsAnnotation)
	} else {
		o.SetAnnotation(syncOptionsAnnotation, strings.Join(options, ","))
	}
}

// Forget removes all that ties a copy to its original's phase and lifetime.
func Forget(o *release.Object) {
	RemoveSyncOption(o, NoDelete)
	RemoveSyncOption(o, NoPrune)
	RemoveHook(o)
	RemoveWave(o)
}
