package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// blockingDeleteHookRule works around the delete hooks on which an old Argo CD hangs.
var blockingDeleteHookRule = &pass.Rule{
	ID:       finding.RuleBlockingDeleteHook,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleNoPreDelete},
	Action: "For Argo CD before 3.4, makes the cluster-scoped RBAC that a delete Job uses ordinary, with `Delete=false` for post-delete. " +
		"Before 2.12 the same goes for namespaced RBAC, Secrets and ConfigMaps. Any other blocking hook is dropped.",
	Reason: "Before 3.4 a cluster-scoped delete hook blocks deletion, whatever its name or policy. Before 2.12, so does any delete hook with no health check.",
	Remedy: "Upgrade to Argo CD 3.4, or use `--exact`, which removes the rights after deletion.",
	Run: func(p *pass.Pass) error {
		if !p.Settings.ArgoCD.IsSet() {
			return nil
		}
		cleanUp := common.CanCleanUp(p)
		var permanent []*object
		used := map[release.Events]map[*object]bool{}
		for event := range release.Delete.Each() {
			used[event] = p.NeedsOf(event, p.Select(func(o *object) bool { return o.RunsAt(event) && o.PodSpec() != nil }))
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
			p.Report(o, finding.Finding{
				Severity: finding.Warning, Effects: []string{finding.Skipped},
				Message: "Dropped: as a delete hook it would block deletion on Argo CD " + p.Settings.ArgoCD.String() + ".",
				Remedy:  "Upgrade to Argo CD 3.4, or apply the output of `rehook --event` by hand.",
			})
		}
		p.Results.Permanent.Set(p, permanent)
		return nil
	},
}

func makePermanent(p *pass.Pass, o *object, cleanUp bool) {
	o.Tracked, o.KeepsPhase, o.Keep = true, false, o.Events.Has(release.PostDelete)
	argocd.RemoveHook(o)
	argocd.RemoveWave(o)
	o.SetAnnotation(release.AnnotationForEvent, o.Events.String())
	f := finding.Finding{
		Severity: finding.Warning,
		Message:  "As a delete hook it would block Argo CD " + p.Settings.ArgoCD.String() + ", so it is ordinary: it stands for the application's whole life",
	}
	switch {
	case !o.Keep:
		f.Remedy = "Upgrade to Argo CD 3.4."
	case cleanUp:
		f.Message, f.Remedy = f.Message+", until a helper removes it after deletion", "Upgrade to Argo CD 3.4."
	default:
		f.Message, f.Effects = f.Message+", and stays after deletion", []string{finding.Left}
		if p.Settings.Exact || !p.Settings.ArgoCD.Has(argocd.AnyKindAsDeleteHook) {
			f.Remedy = "Upgrade to Argo CD 3.4. To remove the rights after deletion, `--exact` needs 2.12 or later, `--namespace`, and post-delete hooks that are all Jobs."
		}
	}
	f.Message += "."
	p.Report(o, f)
}
