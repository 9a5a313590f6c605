package argocd

import (
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// StartSeconds is the time that a helper gets to be scheduled, pull its image and reach the API server.
// It is the first deadline of each helper and each held Job, so that a sync fails soon if no helper can run.
const StartSeconds = 5 * 60

const (
	// retries outlast two and a half minutes of failed requests, with the Job controller's back-off.
	retries = 4
	// patientRetries leave it to the deadline to end a helper.
	patientRetries = 1000
	nobody         = 65532
)

// HelperJob describes a helper Job.
type HelperJob struct {
	Name, Account, Image string
	Steps                []HelperStep
	// Patient is set for a helper whose failure nothing would follow up.
	Patient bool
	// Scheduling holds the fields of a pod's spec that the helper takes over from the Job it serves.
	Scheduling *yaml.Node
}

// Job builds a helper Job. Its steps run in order, as init containers.
func (o HelperOwner) Job(job HelperJob) *yaml.Node {
	var containers []*yaml.Node
	for _, s := range job.Steps {
		containers = append(containers, o.container(s, job.Image))
	}
	pod := yaml.Map("restartPolicy", "Never", "serviceAccountName", job.Account)
	security := with(yaml.Map(), "runAsNonRoot", yaml.Bool(true))
	yaml.Set(security, "runAsUser", yaml.Int(nobody))
	yaml.Set(pod, "securityContext", with(security, "seccompProfile", yaml.Map("type", "RuntimeDefault")))
	for field, value := range yaml.Fields(job.Scheduling) {
		yaml.Set(pod, field, yaml.Detach(value))
	}
	yaml.Set(yaml.Ensure(pod, "nodeSelector"), release.OSLabel, yaml.String("linux"))
	last := len(containers) - 1
	if last > 0 {
		yaml.Set(pod, "initContainers", yaml.List(containers[:last]...))
	}
	yaml.Set(pod, "containers", yaml.List(containers[last]))

	root := header("batch/v1", "Job", o.Namespace, job.Name)
	spec := yaml.Ensure(root, "spec")
	yaml.Set(spec, "activeDeadlineSeconds", yaml.Int(StartSeconds))
	yaml.Set(spec, "backoffLimit", yaml.Int(retries))
	if job.Patient {
		yaml.Set(spec, "backoffLimit", yaml.Int(patientRetries))
	}
	// A node that is drained uses up no retry.
	drained := yaml.List(yaml.Map("type", "DisruptionTarget", "status", "True"))
	ignore := with(yaml.Map("action", "Ignore"), "onPodConditions", drained)
	yaml.Set(yaml.Ensure(spec, "podFailurePolicy"), "rules", yaml.List(ignore))
	yaml.Set(spec, "template", with(with(yaml.Map(), "metadata", podMetadata(root)), "spec", pod))
	return root
}

// podMetadata opts out of sidecars, which would keep the Job from ending.
func podMetadata(job *yaml.Node) *yaml.Node {
	labels := yaml.Clone(yaml.Get(job, "metadata", "labels"))
	yaml.Set(labels, "sidecar.istio.io/inject", yaml.String("false"))
	yaml.Set(labels, "kuma.io/sidecar-injection", yaml.String("disabled"))
	return with(with(yaml.Map(), "labels", labels), "annotations", yaml.Map(
		"linkerd.io/inject", "disabled", "consul.hashicorp.com/connect-inject", "false",
		"vault.hashicorp.com/agent-inject", "false"))
}

func (o HelperOwner) container(s HelperStep, image string) *yaml.Node {
	container := yaml.Map("name", s.name, "image", image)
	yaml.Set(container, "command", yaml.Strings("kubectl"))
	yaml.Set(container, "args", yaml.Strings(s.args()...))
	if s.reads != 0 {
		o.passAnswer(container, s.reads)
	}
	resources := yaml.Ensure(container, "resources")
	yaml.Set(resources, "requests", yaml.Map("cpu", "10m", "memory", "32Mi"))
	yaml.Set(resources, "limits", yaml.Map("cpu", "500m", "memory", "256Mi"))
	security := yaml.Ensure(container, "securityContext")
	yaml.Set(security, "allowPrivilegeEscalation", yaml.Bool(false))
	yaml.Set(security, "readOnlyRootFilesystem", yaml.Bool(true))
	yaml.Set(yaml.Ensure(security, "capabilities"), "drop", yaml.Strings("ALL"))
	return container
}
