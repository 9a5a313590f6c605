package argocd

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
	"github.com/rehook/rehook/rules/common"
)

// addCleanUp removes, after the post-delete Jobs, the rights that an old Argo CD had to keep for them.
func (e exact) addCleanUp() {
	var permanent []argocd.HelperTarget
	for _, o := range permanentHooks.Get(e.Pass) {
		if o.Keep {
			permanent = append(permanent, rbacTarget(o.Kind, o.Name))
		}
	}
	if len(permanent) == 0 || !common.CanCleanUp(e.Pass) {
		return
	}
	for _, o := range permanentHooks.Get(e.Pass) {
		if o.Keep {
			o.SetAnnotation(release.AnnotationHeld, "clean-up")
		}
	}
	c := e.newHelperGroup("clean-up")
	jobs := slices.DeleteFunc(e.RunnablesAt(release.PostDelete), (*object).IsHelper)
	var targets []argocd.HelperTarget
	var waits []argocd.HelperStep
	seconds := argocd.StartSeconds + len(jobs)*unboundedSeconds
	for i, job := range jobs {
		targets = append(targets, e.target(job))
		waits = append(waits, argocd.AwaitEnd(i+1, targets[i], seconds))
		if e.Settings.ArgoCD.Has(argocd.RetriesDeleteHooks) {
			// A failed Job is tried again, and needs its rights then.
			waits = append(waits, argocd.CheckSuccess(i+1, targets[i]))
		}
	}
	name, self := c.foreignName(), c.freeJob("clean-up")
	waits = slices.Concat(argocd.Extend([]argocd.HelperTarget{self}, seconds), argocd.AwaitCreation(targets), waits)
	own := []argocd.HelperTarget{rbacTarget("ClusterRole", name), rbacTarget("ClusterRoleBinding", name)}
	removals := append(argocd.Delete(permanent), argocd.HandOver(own)...)
	c.addJob(argocd.HelperJob{Name: self.Name, Steps: slices.Concat(waits, removals)},
		jobs[0], argocd.Place{Phases: release.PostDelete})
	// The removals need a ClusterRole.
	c.steps = waits
	c.addRights()

	account := release.Key{Namespace: e.home, Name: c.account}
	role, binding := argocd.HelperRole("ClusterRole", "", name, argocd.Grants(removals), account)
	for _, root := range []*yaml.Node{role, binding} {
		o := e.Add(root)
		o.Keep = true
		argocd.AddSyncOption(o, argocd.NoDelete)
		o.SetAnnotation(release.AnnotationHeld, "clean-up")
	}
}

func rbacTarget(kind, name string) argocd.HelperTarget {
	return argocd.HelperTarget{Resource: strings.ToLower(kind) + "s." + release.GroupRBAC, Name: name}
}
