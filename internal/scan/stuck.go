package scan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rehook/rehook/internal/scan/application"
)

// Diagnosis is why an Application is stuck, and how to free it.
type Diagnosis struct {
	// Object is what Argo CD waits for or failed on, if the status names it.
	Object application.Resource
	// Summary is a few words for a table. Cause is whole sentences.
	Summary, Cause string
	// Symptom is Argo CD's own message.
	Symptom string
	// Advice says what Commands do, and what must come first.
	Advice   string
	Commands [][]string
	// IsDeletion says that it is the deletion that hangs, not a sync.
	IsDeletion bool
}

// Diagnose returns nil unless a sync has failed on a hook, or a sync or a deletion has lasted longer than patience.
func Diagnose(app application.Application, now time.Time, patience time.Duration) *Diagnosis {
	// A time far ahead is a clock that is wrong, and says nothing in the application's favour.
	isOverdue := func(since time.Time) bool { return now.Sub(since).Abs() >= patience }
	switch operation := app.Status.OperationState; {
	case app.Metadata.DeletionTimestamp != nil:
		if isOverdue(app.Metadata.DeletionTimestamp.Time) {
			return deletion(app)
		}
	case operation.Phase == "Running" || operation.Phase == "Terminating":
		if isOverdue(operation.StartedAt.Time) {
			return cmp.Or(hanging(app), failed(app))
		}
	case operation.Phase == "Failed" || operation.Phase == "Error":
		return failed(app)
	}
	return nil
}

// CLIName returns the name by which the argocd program knows an Application.
func CLIName(app application.Application) string {
	name := app.Metadata.Name
	if namespace := app.Metadata.Namespace; namespace != "" && namespace != "argocd" {
		name = namespace + "/" + name
	}
	if strings.HasPrefix(name, "-") {
		return "argocd/" + name // so that it is no flag
	}
	return name
}

var waiting = regexp.MustCompile(
	`^waiting for (completion of hook|healthy state of|deletion of hook|deletion of) ([^/\s]*)/(\w+)/(\S+)`)

func hanging(app application.Application) *Diagnosis {
	operation := app.Status.OperationState
	reason, object := "completion of hook", application.Resource{}
	if match := waiting.FindStringSubmatch(operation.Message); match != nil {
		reason, object = match[1], application.Resource{Group: match[2], Kind: match[3], Name: match[4]}
	}
	// A hook of two phases is listed twice, and the running one counts.
	for _, r := range operation.SyncResult.Resources {
		if same(r, object) && (object.Namespace == "" || r.HookPhase == "Running") ||
			object.Name == "" && r.HookType != "" && r.HookPhase == "Running" {
			object = r
		}
	}
	if object.Name == "" {
		return nil
	}
	// Each retry of a sync waits anew for the helper that fails it.
	if d := waitingHelper(app, object); d != nil {
		return d
	}
	object.Namespace = cmp.Or(object.Namespace, app.Spec.Destination.Namespace)
	d := &Diagnosis{
		Object: object, Symptom: operation.Message, Summary: "the sync waits for " + title(object),
		Advice: "A sync that hangs keeps its old manifests. Once the cause is mended, end it and sync again:",
	}
	d.Commands = [][]string{{"argocd", "app", "terminate-op", CLIName(app)}}
	d.Cause = "The sync waits for " + title(object)
	if !operation.StartedAt.IsZero() {
		d.Cause = "Since " + operation.StartedAt.UTC().Format("2006-01-02 15:04 MST") + " the sync waits for " +
			title(object)
	}
	switch {
	case reason == "healthy state of":
		d.Cause += " to be healthy. " + whyUnhealthy(object)
	case strings.HasPrefix(reason, "deletion") || object.Message == "Pending deletion":
		d.Cause += " to be deleted. " + whyUndeleted(object)
	default:
		d.Cause += " to finish. " + whyUnfinished(app, object)
		if runs(object) {
			d.Commands = append(d.Commands, remove(object))
		}
	}
	for _, r := range operation.SyncResult.Resources {
		if r.Status == "SyncFailed" {
			d.Cause += " The cause may be " + title(r) +
				", which failed to apply. Argo CD reports that only when the wait ends."
			break
		}
	}
	d.Commands = append(d.Commands, []string{"argocd", "app", "sync", CLIName(app)})
	return d
}

func whyUnfinished(app application.Application, hook application.Resource) string {
	// Argo CD lists a hook among the resources for as long as it exists.
	exists := slices.ContainsFunc(app.Status.Resources, func(r application.Resource) bool { return same(r, hook) })
	const vanished = "its ttlSecondsAfterFinished removed it before Argo CD saw it finish"
	starved := "its pod cannot start or never ends"
	if hook.HookType == "PreSync" {
		starved = "its pod cannot start: PreSync comes before the chart's ordinary ServiceAccounts, Secrets and " +
			"ConfigMaps exist"
		if len(app.Status.History) > 0 {
			starved = "its pod needs an object that this sync has yet to apply, or never ends"
		}
	}
	switch {
	case hook.Kind == "PersistentVolumeClaim":
		return "The claim is pending: its class binds only for a pod, and that pod comes after it."
	case !runs(hook):
		return "Argo CD waits until a hook is healthy, where Helm waits only for Jobs and Pods."
	case exists || hook.Kind != "Job":
		return "It exists, so " + starved + "."
	case len(app.Status.Resources) > 0:
		return "The Job no longer exists: " + vanished + "."
	}
	return "If the Job no longer exists, " + vanished + ". If it does, " + starved + "."
}

func whyUnhealthy(object application.Resource) string {
	if object.Kind == "PersistentVolumeClaim" {
		return "The claim is pending: no pod of this or an earlier wave uses it."
	}
	return "Later waves and PostSync hooks start only after that, so it never gets healthy if it needs one of them. " +
		"Helm waits like this only under --wait."
}

func whyUndeleted(object application.Resource) string {
	switch object.Kind {
	case "Job":
		return "Either its ttlSecondsAfterFinished has removed it already, or a finalizer holds it."
	case "PersistentVolumeClaim":
		return "A pod still uses the claim, and its data goes when that pod stops. " +
			"First set the volume's persistentVolumeReclaimPolicy to Retain."
	}
	return "A finalizer holds it: see its metadata.finalizers."
}

// failed leaves out what failed for a reason that has nothing to do with hooks.
func failed(app application.Application) *Diagnosis {
	operation := app.Status.OperationState
	if strings.HasPrefix(operation.Message, "Operation terminat") {
		return nil // a person has ended it
	}
	if d := failedHelper(app); d != nil {
		return d
	}
	for _, r := range operation.SyncResult.Resources {
		if r.HookType == "" && r.Kind != "Job" || !hasFailed(r) || isHelper(r) {
			continue
		}
		d := &Diagnosis{
			Object: r, Summary: "the sync failed on " + title(r), Advice: "Once the cause is mended, sync again:",
		}
		// The API server's message may quote the object, so only known words of it are repeated.
		switch d.Cause = "The sync failed on " + title(r) + ". "; {
		case strings.Contains(r.Message, "field is immutable"):
			d.Symptom, d.Cause = "field is immutable", d.Cause+
				"The one from an earlier sync is still there, and cannot be changed."
		case strings.Contains(r.Message, "already exists"):
			d.Symptom, d.Cause = "already exists", d.Cause+
				"The one from an earlier sync is still there, and no delete policy removes it."
		case strings.Contains(r.Message, "is missing, it might have been deleted"):
			d.Symptom = "is missing, it might have been deleted"
			d.Cause += "It was gone before Argo CD saw it finish, as when its ttlSecondsAfterFinished removes it."
		case r.Status == "SyncFailed":
			d.Cause += "The cluster refused it."
			d.Commands = append(d.Commands, []string{"argocd", "app", "get", CLIName(app)})
		default:
			d.Cause += "It ran and failed, or ran out of time before its pod could start."
			d.Commands = append(d.Commands, []string{"kubectl", "-n", r.Namespace, "describe", reference(r)})
		}
		if operation.Phase == "Running" {
			d.Commands = append(d.Commands, []string{"argocd", "app", "terminate-op", CLIName(app)})
		}
		if d.Symptom != "" && runs(r) {
			d.Commands = append(d.Commands, remove(r))
		}
		d.Commands = append(d.Commands, []string{"argocd", "app", "sync", CLIName(app)})
		return d
	}
	return nil
}

func same(a, b application.Resource) bool {
	return a.Group == b.Group && a.Kind == b.Kind && a.Name == b.Name
}

// runs says that the object holds no data, so that deleting it is safe.
func runs(r application.Resource) bool {
	return r.Group == "batch" && r.Kind == "Job" || r.Group == "" && r.Kind == "Pod"
}

func title(r application.Resource) string {
	if r.HookType == "" {
		return r.Kind + "/" + r.Name
	}
	return fmt.Sprintf("the %s hook %s/%s", r.HookType, r.Kind, r.Name)
}

// reference names an object for kubectl. It is never a flag.
func reference(r application.Resource) string {
	return strings.TrimLeft(strings.ToLower(r.Kind), "-") + "/" + r.Name
}

func remove(r application.Resource) []string {
	return []string{"kubectl", "-n", r.Namespace, "delete", reference(r), "--ignore-not-found"}
}
