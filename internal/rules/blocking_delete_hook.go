package rules

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// BlockingDeleteHook works around the delete hooks on which an old Argo CD hangs.
var BlockingDeleteHook = &Rule{
	ID: "blocking-delete-hook",
	Action: "For Argo CD before 3.4, makes the cluster-scoped RBAC that a delete Job uses ordinary, with `Delete=false` for post-delete. " +
		"Before 2.12 the same goes for namespaced RBAC, Secrets and ConfigMaps. Any other blocking hook is dropped.",
	Reason: "Before 3.4 a cluster-scoped delete hook blocks deletion, whatever its name or policy. Before 2.12, so does any delete hook with no health check.",
	Remedy: "Upgrade to Argo CD 3.4, or use `--exact`, which removes the rights after deletion.",
	Run: func(p *Pass) error {
		if !p.Settings.Version.IsSet() {
			p.warnOfOlderVersions()
			return nil
		}
		cleanUp := p.canCleanUp()
		used := map[release.Events]map[*object]bool{}
		for event := range release.Delete.Each() {
			used[event] = p.NeedsOf(event, p.runnablesAt(event))
		}
		for _, o := range p.editable(func(o *object) bool { return o.RunsAt(release.Delete) && p.blocksDeletion(o, p.Settings.Version) }) {
			if used[o.Events][o] && (o.IsRBAC() || o.IsConfig()) {
				p.makeStanding(o, cleanUp)
				continue
			}
			if o.IsPriorityClass() {
				for _, user := range p.Users(o.Key) {
					if user.RunsAt(release.Delete) && p.mayEdit(user) {
						p.RemovePriorityClass(user)
					}
				}
			}
			p.removeEvents(o, release.Delete)
			p.report(Finding{
				Severity: Warning, Object: o, Effects: []Effect{Skipped},
				Message: "Dropped: as a delete hook it would block deletion on Argo CD " + p.Settings.Version.String() + ".",
				Remedy:  "Upgrade to Argo CD 3.4, or apply the output of `rehook --event` by hand.",
			})
		}
		return nil
	},
}

func (p *Pass) blocksDeletion(o *object, version Version) bool {
	return version.Before(FirstClusterDeleteHook) && p.IsClusterScoped(o) || version.Before(FirstWithoutHookPanic) && !HasHealthCheck(o)
}

// HasHealthCheck reports whether Argo CD itself knows when the kind is healthy.
func HasHealthCheck(o *release.Object) bool {
	return o.IsRunnable() || o.IsClaim() || o.Is("apps", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet") ||
		o.Is("", "Service") || o.Is("networking.k8s.io", "Ingress") || o.Is("autoscaling", "HorizontalPodAutoscaler") ||
		o.Is("apiregistration.k8s.io", "APIService")
}

func (p *Pass) makeStanding(o *object, cleanUp bool) {
	o.Tracked, o.Pinned, o.Keep = true, false, o.Events.Has(release.PostDelete)
	o.RemoveArgoHook()
	o.RemoveWave()
	o.SetAnnotation(release.AnnotationStandsFor, o.Events.String())
	p.plan.standing = append(p.plan.standing, o)
	finding := Finding{
		Severity: Warning, Object: o,
		Message: "As a delete hook it would block Argo CD " + p.Settings.Version.String() + ", so it is ordinary: it stands for the application's whole life",
	}
	switch {
	case !o.Keep:
		finding.Remedy = "Upgrade to Argo CD 3.4."
	case cleanUp:
		finding.Message, finding.Remedy = finding.Message+", until a helper removes it after deletion", "Upgrade to Argo CD 3.4."
	default:
		finding.Message, finding.Effects = finding.Message+", and stays after deletion", []Effect{Left}
		if p.Settings.Exact || p.Settings.Version.Before(FirstWithoutHookPanic) {
			finding.Remedy = "Upgrade to Argo CD 3.4. To remove the rights after deletion, `--exact` needs 2.12 or later, `--namespace`, and post-delete hooks that are all Jobs."
		}
	}
	finding.Message += "."
	p.report(finding)
}

// canCleanUp reports whether a helper will remove the standing rights after deletion.
func (p *Pass) canCleanUp() bool {
	if !p.Settings.Exact || p.Settings.Version.Before(FirstWithoutHookPanic) || p.Namespace == "" {
		return false
	}
	jobs := slices.DeleteFunc(p.runnablesAt(release.PostDelete), (*object).IsHelper)
	return len(jobs) <= maxChain && !slices.ContainsFunc(jobs, func(o *object) bool { return !o.IsJob() })
}

func (p *Pass) warnOfOlderVersions() {
	for _, limit := range []struct{ broken, fixed Version }{
		{FirstPreDelete, FirstClusterDeleteHook}, {firstPostDelete, FirstWithoutHookPanic},
	} {
		blocking := p.Select(func(o *object) bool {
			return o.RunsAt(release.Delete) && !o.IsHelper() && p.blocksDeletion(o, limit.broken) &&
				(o.Events.Has(release.PostDelete) || !limit.broken.Before(FirstPreDelete))
		})
		if len(blocking) > 0 {
			p.report(Finding{
				Severity: Warning, Object: blocking[0], Related: blocking[1:],
				Message: "As a delete hook it blocks deletion on Argo CD before " + limit.fixed.String() + ".",
				Remedy:  "Set `--argocd-version`.",
			})
			return
		}
	}
}
