package yamltest

import (
	"fmt"
	"strings"
)

// Object writes a manifest for a table test. The annotations and the body are YAML in flow style, without braces.
func Object(apiVersion, kind, name, annotations, body string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {%s}}, %s}\n", apiVersion,
		kind, name, annotations, body)
}

// Hook writes Helm's annotations for events, and for a delete policy if one is given.
func Hook(events string, policies ...string) string {
	if len(policies) == 0 {
		return fmt.Sprintf("helm.sh/hook: %q", events)
	}
	return fmt.Sprintf("helm.sh/hook: %q, helm.sh/hook-delete-policy: %q", events, strings.Join(policies, ","))
}

// Job writes a Job whose container runs a command. pod adds to the pod's spec.
func Job(name, annotations, command, pod string) string {
	return Object("batch/v1", "Job", name, annotations, "spec: {"+template(name, "tool", command, pod)+"}")
}

// Workload writes a Deployment or a StatefulSet whose pods have the label app: NAME. spec and pod add to those.
func Workload(kind, name, image, spec, pod string) string {
	return Object("apps/v1", kind, name, "", "spec: {"+template(name, image, "serve", pod)+", "+spec+"}")
}

// Service writes one that selects the pods of the workload of its name.
func Service(name, spec string) string {
	return Object("v1", "Service", name, "", "spec: {selector: {app: "+name+"}, "+spec+"}")
}

// Claim writes a PersistentVolumeClaim.
func Claim(name, annotations, spec string) string {
	return Object("v1", "PersistentVolumeClaim", name, annotations, "spec: {"+spec+"}")
}

// Mounts writes the part of a pod's spec that uses a claim.
func Mounts(claim string) string {
	return "volumes: [{name: v, persistentVolumeClaim: {claimName: " + claim + "}}]"
}

func template(name, image, command, pod string) string {
	const text = "template: {metadata: {labels: {app: %s}}, spec: {containers: [{name: main, image: %s, args: " +
		"[%q]}], %s}}"
	return fmt.Sprintf(text, name, image, command, pod)
}
