package common

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// onlyEventRule cuts the release down to one event.
var onlyEventRule = &pass.Rule{
	ID:       finding.RuleOnlyEvent,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleRemovalHook},
	Required: true,
	Run: func(p *pass.Pass) error {
		event := p.Settings.Event
		for _, o := range p.Select(func(o *object) bool { return o.Hook.Events.Has(event) }) {
			o.NeverApplied = false
			if o.KeepsPhase || o.Events == 0 {
				o.Events |= event
			}
		}
		copier := EventCopier{
			Pass: p, Event: event,
			Available: func(*object) bool { return false },
			Copyable:  func(o *object) bool { return CanCopy(o, event) },
		}
		copier.Run(p.Select(func(o *object) bool { return o.RunsAt(event) && !o.IsHelper() }))
		copier.ReportCopies()
		for _, o := range copier.Own {
			argocd.RemoveHook(o)
			engine.WriteHelmHook(o)
			if o.IsSecret() && o.CopyOf != nil {
				p.Warn(o, "The copy holds this render's values. If the chart generates them, they are not the "+
					"live ones.").
					Advise("To use the live Secret instead, `drop` it with an override.")
			}
		}
		p.Output = append([]*object{}, copier.Own...)
		for _, o := range p.Select(func(o *object) bool {
			return o.RunsAt(event) && o.Overrides.LeaveAlone && !o.IsHelper()
		}) {
			if o.IsRunnable() || liveNamesake(p, o) == nil {
				p.Output = append(p.Output, o)
				continue
			}
			p.Note(o, "Left out: it has the name of a live object, which applying and deleting the output must "+
				"not touch.").
				Advise("If the live object is gone by then, remove the `leave-alone` override to get a copy.")
		}
		labelKept(p)
		slices.SortStableFunc(p.Output, inApplyOrder)
		reportEvent(p)
		return nil
	},
}

// labelKept lets the clean-up after the event pass over what Helm would leave.
func labelKept(p *pass.Pass) {
	kept := slices.DeleteFunc(slices.Clone(p.Output), func(o *object) bool {
		return !o.HoldsData() || !o.IsLeftInPlace()
	})
	for _, o := range kept {
		o.SetLabel(release.KeepLabel, "true")
	}
	if len(kept) > 0 {
		p.Warn(kept[0], "Helm keeps it after "+p.Settings.Event.String()+
			". A plain `kubectl delete -f` of the output would delete it.", kept[1:]...).
			Advise("Clean up with `kubectl delete -l '!" + release.KeepLabel + "' -f FILE`.")
	}
}

// inApplyOrder puts what runs last, in Helm's order. It reads only what the output keeps.
func inApplyOrder(a, b *object) int {
	switch {
	case a.IsRunnable() && b.IsRunnable():
		name := func(o *object) string { return cmp.Or(o.Annotation(release.AnnotationCopyOf), o.Name) }
		return cmp.Or(cmp.Compare(a.Hook.Weight, b.Hook.Weight), cmp.Compare(name(a), name(b)))
	case a.IsRunnable():
		return 1
	case b.IsRunnable():
		return -1
	}
	return release.CompareKinds(a.Kind, b.Kind)
}

func reportEvent(p *pass.Pass) {
	jobs := slices.DeleteFunc(slices.Clone(p.Output), func(o *object) bool { return !o.IsRunnable() })
	switch {
	case len(p.Output) == 0 && len(p.Select(func(o *object) bool { return o.Helm().Declared })) == 0:
		p.Warn(nil, "The input has no Helm hook at all. If it is rehook's filtered output, the "+
			p.Settings.Event.String()+" hooks were taken out of it.").
			Advise("Give the original render, as `helm template` prints it.")
	case len(p.Output) == 0:
		p.Note(nil, "The release has nothing to run at "+p.Settings.Event.String()+".")
	case len(jobs) > 1:
		p.Warn(jobs[0], "Helm runs these one after the other. Applied together, they run at once.", jobs[1:]...).
			Advise("If the order matters, apply them one by one, as printed.")
	}
}
