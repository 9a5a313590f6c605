package scan

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/scan/application"
)

const withoutHelpers = " If this cluster is to run no helper, set the parameter rehook.exact to false."

func isHelper(r application.Resource) bool {
	return argocd.IsHelperName(r.Name)
}

// failedHelper returns nil unless a sync has failed because one of rehook's helpers could not do its work.
// The Jobs that it held have then failed too, and are not to blame.
func failedHelper(app application.Application) *Diagnosis {
	resources := app.Status.OperationState.SyncResult.Resources
	// A helper also gives up when the Job that it waits for has failed.
	followsHook := hasWorkingHelper(resources) && slices.ContainsFunc(resources, func(r application.Resource) bool {
		return !isHelper(r) && runs(r) && hasFailed(r) && !ranOutOfTime(r)
	})
	i := slices.IndexFunc(resources, func(r application.Resource) bool { return isHelper(r) && hasFailed(r) })
	if i < 0 || followsHook {
		return nil
	}
	helper := resources[i]
	start := "The sync failed on rehook's helper Job/" + helper.Name + ". "
	if !runs(helper) {
		start = "The sync failed on " + helper.Kind + "/" + helper.Name + ", which rehook's helpers need. "
	}
	switch {
	case helper.Status == "SyncFailed":
		return blameHelper(app, helper, start+"The cluster or the AppProject refused it. "+
			"Allow it, or give it what the policy demands with rehook's helper options.",
			"argocd", "app", "get", CLIName(app))
	case ranOutOfTime(helper):
		return blameHelper(app, helper, start+"In five minutes its pod could not start, or got no answer from the "+
			"API server. "+cureStart, "kubectl", "-n", helper.Namespace, "describe", reference(helper))
	}
	return blameHelper(app, helper, start+"Its requests to the API server failed. "+cureNetwork,
		"kubectl", "-n", helper.Namespace, "logs", "--all-containers", "--ignore-errors", reference(helper))
}

// waitingHelper returns nil unless the sync waits for the awaited hook because no helper has got through yet.
func waitingHelper(app application.Application, awaited application.Resource) *Diagnosis {
	resources := app.Status.OperationState.SyncResult.Resources
	i := slices.IndexFunc(resources, func(r application.Resource) bool {
		return isHelper(r) && runs(r) && r.HookPhase == "Running"
	})
	if i < 0 || !runs(awaited) || hasWorkingHelper(resources) {
		return nil
	}
	helper := resources[i]
	return blameHelper(app, helper, "The sync waits for rehook's helper Job/"+helper.Name+
		". Its pod cannot start, or gets no answer from the API server. "+cureStart,
		"kubectl", "-n", helper.Namespace, "describe", reference(helper))
}

func hasWorkingHelper(resources []application.Resource) bool {
	return slices.ContainsFunc(resources, func(r application.Resource) bool {
		return isHelper(r) && runs(r) && r.HookPhase == "Succeeded"
	})
}

func blameHelper(app application.Application, helper application.Resource, cause string, look ...string) *Diagnosis {
	d := &Diagnosis{
		Object: helper, Summary: "rehook's helper " + helper.Name + " cannot run", Cause: cause + withoutHelpers,
		Advice: "The first command shows more. Once the cause is mended, sync again:", Commands: [][]string{look},
	}
	if app.Status.OperationState.Phase == "Running" {
		d.Commands = append(d.Commands, []string{"argocd", "app", "terminate-op", CLIName(app)})
	}
	d.Commands = append(d.Commands, []string{"argocd", "app", "sync", CLIName(app)})
	return d
}

const (
	cureNetwork = "If a NetworkPolicy denies egress, allow pods with the label app.kubernetes.io/managed-by: rehook."
	cureStart   = "If its image cannot be pulled, set REHOOK_HELPER_IMAGE in the repo server to a mirror. " +
		"If a policy or a quota refuses the pod, meet it with rehook's helper options. " + cureNetwork
)

func hasFailed(r application.Resource) bool {
	return r.Status == "SyncFailed" || r.HookPhase == "Failed" || r.HookPhase == "Error"
}

// ranOutOfTime reads the Job controller's words, which Argo CD passes on.
func ranOutOfTime(r application.Resource) bool {
	return strings.Contains(r.Message, "active longer than specified deadline")
}
