package rules

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// OnlyEvent cuts the release down to one event.
var OnlyEvent = &Rule{
	ID: "only-event",
	Action: "With `--event`, keeps that event's objects and uniquely named copies of the accounts, rights, Secrets and ConfigMaps that they need. " +
		"Applying the result, and deleting it afterwards, touches nothing that is live.",
	Reason:   "No engine runs tests, and not every engine runs delete hooks.",
	Remedy:   "Apply the output with `kubectl apply -f`, wait for the Jobs, then remove it with `kubectl delete -f`.",
	Required: true,
	Run: func(p *Pass) error {
		event := p.Settings.Event
		for _, o := range p.Select(func(o *object) bool { return o.Helm.Events.Has(event) }) {
			o.Inert = false
			if o.Pinned || o.Events == 0 {
				o.Events |= event
			}
		}
		copier := eventCopier{
			Pass: p, event: event,
			available: func(*object) bool { return false },
			copyable:  func(o *object) bool { return canCopy(o, event) },
		}
		copier.run(p.Select(func(o *object) bool { return o.RunsAt(event) && !o.IsHelper() }))
		copier.reportCopies()
		for _, o := range copier.own {
			o.RemoveArgoHook()
			o.WriteHelmHook()
			if o.IsSecret() && o.CopyOf != nil {
				p.report(Finding{
					Severity: Warning, Object: o,
					Message: "The copy holds this render's values. If the chart generates them, they are not the live ones.",
					Remedy:  "To use the live Secret instead, `drop` it with an override.",
				})
			}
		}
		p.Output = append([]*object{}, copier.own...)
		p.Output = append(p.Output, p.Select(func(o *object) bool { return o.RunsAt(event) && o.Steering.LeaveAlone && !o.IsHelper() })...)
		slices.SortStableFunc(p.Output, inApplyOrder)
		p.reportEvent()
		return nil
	},
}

// inApplyOrder puts what runs last, in Helm's order. It reads only what the output keeps.
func inApplyOrder(a, b *object) int {
	switch {
	case a.IsRunnable() && b.IsRunnable():
		name := func(o *object) string { return cmp.Or(o.Annotation(release.AnnotationCopyOf), o.Name) }
		return cmp.Or(cmp.Compare(a.Helm.Weight, b.Helm.Weight), cmp.Compare(name(a), name(b)))
	case a.IsRunnable():
		return 1
	case b.IsRunnable():
		return -1
	}
	return release.CompareKinds(a.Kind, b.Kind)
}

func (p *Pass) reportEvent() {
	jobs := slices.DeleteFunc(slices.Clone(p.Output), func(o *object) bool { return !o.IsRunnable() })
	switch {
	case len(p.Output) == 0:
		p.report(Finding{Message: "The release has nothing to run at " + p.Settings.Event.String() + ".", Remedy: "Nothing."})
	case len(jobs) > 1:
		p.report(Finding{
			Severity: Warning, Object: jobs[0], Related: jobs[1:], Effects: []Effect{Order},
			Message: "Helm runs these one after the other. Applied together, they run at once.",
			Remedy:  "If the order matters, apply them one by one, as printed.",
		})
	}
}
