package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// permanentHooks holds the delete hooks that an old Argo CD gets as ordinary objects.
var permanentHooks = pass.Result[[]*object]{Of: finding.RuleBlockingDeleteHook}

// blockingDeleteHookRule works around the delete hooks on which an old Argo CD hangs.
var blockingDeleteHookRule = &pass.Rule{
	ID:       finding.RuleBlockingDeleteHook,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleNoPreDelete},
	Run: func(p *pass.Pass) error {
		if !p.Settings.ArgoCD.IsSet() {
			return nil
		}
		cleanUp := common.CanCleanUp(p)
		var permanent []*object
		used := map[release.Events]map[*object]bool{}
		for event := range release.Delete.Each() {
			used[event] = p.NeedsOf(event,
				p.Select(func(o *object) bool { return o.RunsAt(event) && o.PodSpec() != nil }))
		}
		for _, o := range p.Editable(func(o *object) bool {
			return o.RunsAt(release.Delete) && p.Settings.ArgoCD.BlocksDeletion(p.Release, o)
		}) {
			if used[o.Events][o] && (o.IsRBAC() || o.IsConfig()) {
				makePermanent(p, o, cleanUp)
				permanent = append(permanent, o)
				continue
			}
			if o.IsPriorityClass() {
				for _, user := range p.Users(o.Key) {
					if user.RunsAt(release.Delete) && p.MayEdit(user) {
						p.RemovePriorityClass(user)
					}
				}
			}
			p.RemoveEvents(o, release.Delete)
			p.Warn(o, "Dropped: as a delete hook it would block deletion on Argo CD "+p.Settings.ArgoCD.String()+".").
				Advise("Upgrade to Argo CD 3.4, or apply the output of `rehook --event` by hand.")
		}
		permanentHooks.Set(p, permanent)
		return nil
	},
}

func makePermanent(p *pass.Pass, o *object, cleanUp bool) {
	o.Tracked, o.KeepsPhase, o.Keep = true, false, o.Events.Has(release.PostDelete)
	argocd.RemoveHook(o)
	argocd.RemoveWave(o)
	o.SetAnnotation(release.AnnotationForEvent, o.Events.String())
	message := "As a delete hook it would block Argo CD " + p.Settings.ArgoCD.String() +
		", so it is ordinary: it stands for the application's whole life"
	switch {
	case !o.Keep:
		p.Warn(o, message+".")
	case cleanUp:
		p.Warn(o, message+", until a helper removes it after deletion.")
	default:
		p.Warn(o, message+", and stays after deletion.").
			Advise("Upgrade to Argo CD 3.4. A helper removes the rights after deletion only from 2.12, with %s, "+
				"and if the post-delete hooks are all Jobs.", finding.Namespace)
	}
}
