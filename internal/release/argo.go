package release

import (
	"slices"
	"strconv"
	"strings"
)

const (
	argoHook         = "argocd.argoproj.io/hook"
	argoWave         = "argocd.argoproj.io/sync-wave"
	argoDeletePolicy = "argocd.argoproj.io/hook-delete-policy"
	argoSyncOptions  = "argocd.argoproj.io/sync-options"
)

var argoPolicies = policyNames{"BeforeHookCreation", "HookSucceeded", "HookFailed"}

var argoPhases = []struct {
	name   string
	events Events
}{{"PreSync", Pre}, {"Sync", Apply}, {"PostSync", Post}, {"SyncFail", Failure}, {"PreDelete", PreDelete}, {"PostDelete", PostDelete}}

// ArgoHook is what an object's Argo CD annotations say.
type ArgoHook struct {
	Declared bool   // it has the hook annotation
	Phases   Events // PreSync is Pre, Sync is Apply, and so on
	Skip     bool
	Policies Policies
}

// Argo reads the object's Argo CD hook annotations as they stand now.
func (o *Object) Argo() ArgoHook {
	hook := ArgoHook{
		Declared: o.HasAnnotation(argoHook),
		Policies: argoPolicies.parse(SplitList(o.Annotation(argoDeletePolicy))),
	}
	names := SplitList(o.Annotation(argoHook))
	for _, phase := range argoPhases {
		if slices.Contains(names, phase.name) {
			hook.Phases |= phase.events
		}
	}
	hook.Skip = hook.Phases == 0 && slices.Contains(names, "Skip")
	return hook
}

// PhaseNames spells events as Argo CD's phases.
func PhaseNames(events Events) string {
	var names []string
	for _, phase := range argoPhases {
		if events.Has(phase.events) {
			names = append(names, phase.name)
		}
	}
	return strings.Join(names, ",")
}

// SetArgoPhases makes the object a hook of the phases in which the events fall.
func (o *Object) SetArgoPhases(events Events) {
	if names := PhaseNames(events); names != PhaseNames(o.Argo().Phases) {
		o.SetAnnotation(argoHook, names)
	}
}

// SetArgoPolicies writes the hook's delete policy.
func (o *Object) SetArgoPolicies(policies Policies) {
	if policies != o.Argo().Policies {
		o.SetAnnotation(argoDeletePolicy, strings.Join(argoPolicies.format(policies), ","))
	}
}

// RemoveArgoHook removes the annotations that make the object an Argo CD hook.
func (o *Object) RemoveArgoHook() {
	o.RemoveAnnotation(argoHook)
	o.RemoveAnnotation(argoDeletePolicy)
}

// ExplicitWave returns the wave that the object's Argo CD annotation gives.
func (o *Object) ExplicitWave() (int, bool) {
	wave, err := strconv.Atoi(o.Annotation(argoWave))
	return wave, err == nil
}

// Wave returns the wave as Argo CD reads it, which falls back to Helm's weight
// even on an object that is no hook.
func (o *Object) Wave() int {
	if wave, ok := o.ExplicitWave(); ok {
		return wave
	}
	if weight, err := strconv.Atoi(o.Annotation(helmWeight)); err == nil {
		return weight
	}
	return 0
}

// SetWave writes the wave.
func (o *Object) SetWave(wave int) {
	if current, ok := o.ExplicitWave(); !ok || current != wave {
		o.SetAnnotation(argoWave, strconv.Itoa(wave))
	}
}

// RemoveWave removes the wave annotation.
func (o *Object) RemoveWave() { o.RemoveAnnotation(argoWave) }

// HasSyncOption reports whether the object has an option such as Prune=false.
func (o *Object) HasSyncOption(option string) bool {
	return slices.Contains(SplitList(o.Annotation(argoSyncOptions)), option)
}

// AddSyncOption adds an option, unless the author has given that one a value.
func (o *Object) AddSyncOption(option string) {
	options := SplitList(o.Annotation(argoSyncOptions))
	name, _, _ := strings.Cut(option, "=")
	if !slices.ContainsFunc(options, func(given string) bool { return strings.HasPrefix(given, name+"=") }) {
		o.SetAnnotation(argoSyncOptions, strings.Join(append(options, option), ","))
	}
}

// RemoveSyncOption removes an option.
func (o *Object) RemoveSyncOption(option string) {
	if !o.HasSyncOption(option) {
		return
	}
	options := slices.DeleteFunc(SplitList(o.Annotation(argoSyncOptions)), func(given string) bool { return given == option })
	if len(options) == 0 {
		o.RemoveAnnotation(argoSyncOptions)
	} else {
		o.SetAnnotation(argoSyncOptions, strings.Join(options, ","))
	}
}
