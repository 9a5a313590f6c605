package scan

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/scan/application"
)

var alreadyExists = regexp.MustCompile(`([a-z0-9.]+) "([^"]+)" already exists`)

// deletion returns nil unless a finalizer of delete hooks is what holds the Application.
func deletion(app application.Application) *Diagnosis {
	has := func(name string) bool { return slices.Contains(app.Metadata.Finalizers, name) }
	const preDelete, postDelete = "pre-delete-finalizer.argocd.argoproj.io", "post-delete-finalizer.argocd.argoproj.io"
	// Argo CD runs PreDelete, the cascade and PostDelete, and only then cleans up the hooks of both.
	phase, finalizer := "PreDelete", preDelete
	switch {
	case has(preDelete):
	case slices.ContainsFunc(app.Metadata.Finalizers, func(name string) bool {
		return strings.HasPrefix(name, argocd.CascadeFinalizer)
	}):
		return nil
	case has(postDelete), has(postDelete+"/cleanup") && !has(preDelete+"/cleanup"):
		phase, finalizer = "PostDelete", postDelete
	case !has(preDelete + "/cleanup"):
		return nil
	}
	d := &Diagnosis{IsDeletion: true, Summary: "the deletion waits for its " + phase + " hooks"}
	for _, r := range app.Status.Resources {
		if r.Hook && runs(r) {
			r.HookType = phase
			d.Object, d.Summary = r, "the deletion waits for "+title(r)
		}
	}
	d.Cause = "T" + d.Summary[1:] + ". " + d.whyUndone(app, phase)
	if slices.ContainsFunc(app.Status.Resources, func(r application.Resource) bool { return isHelper(r) && runs(r) }) {
		d.Cause += " Later hooks wait for rehook's helper, so look at its pod too. " + cureStart + withoutHelpers
	}
	d.Advice = "Argo CD reads delete hooks from the source at each attempt, so mending the cause there frees it"
	if d.Object.Name != "" && runs(d.Object) {
		d.Advice += ", once that hook is deleted"
	}
	d.Advice += ". As a last resort, this ends the deletion without its " + phase + " hooks:"
	// The test makes the patch fail if the list has changed since.
	kept := slices.DeleteFunc(slices.Clone(app.Metadata.Finalizers), func(f string) bool {
		return strings.HasPrefix(f, finalizer)
	})
	type operation struct {
		Op    string   `json:"op"`
		Path  string   `json:"path"`
		Value []string `json:"value"`
	}
	// strings always encode
	patch, _ := json.Marshal([]operation{
		{"test", "/metadata/finalizers", app.Metadata.Finalizers}, {"replace", "/metadata/finalizers", kept},
	})
	d.Commands = [][]string{{
		"kubectl", "-n", cmp.Or(app.Metadata.Namespace, "argocd"), "patch", "application/" + app.Metadata.Name,
		"--type", "json", "-p", string(patch),
	}}
	return d
}

func (d *Diagnosis) whyUndone(app application.Application, phase string) string {
	for _, condition := range app.Status.Conditions {
		switch match := alreadyExists.FindStringSubmatch(condition.Message); {
		case condition.Type != "DeletionError":
		case match != nil:
			d.Symptom = match[0]
			return "Argo CD cannot create " + match[1] + " " + match[2] + ", which exists. Either it is " +
				"cluster-scoped, and Argo CD before 3.4 fails to find the hook that it made, or another object has " +
				"its name."
		case strings.Contains(condition.Message, "hook(s) failed"):
			d.Symptom = "hook(s) failed"
			return "A hook has failed, and Argo CD tries it again and again."
		default:
			return "Argo CD cannot render or create them: see the Application's DeletionError."
		}
	}
	if phase == "PostDelete" {
		return "A Job has no pod if its ServiceAccount or Secret went with the application, and starts again and " +
			"again if its ttlSecondsAfterFinished removes it."
	}
	return "A Job starts again and again if its ttlSecondsAfterFinished removes it. " +
		"Otherwise its pod cannot start or never ends."
}
