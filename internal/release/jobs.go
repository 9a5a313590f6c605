package release

import (
	"strconv"

	"github.com/rehook/rehook/internal/yaml"
)

// Fields of a Job's spec.
const (
	TTLField      = "ttlSecondsAfterFinished"
	DeadlineField = "activeDeadlineSeconds"
)

// HasTTL reports whether it is a Job that Kubernetes removes some time after it has finished.
func (o *Object) HasTTL() bool { return o.IsJob() && yaml.IsScalar(o.Get("spec", TTLField)) }

// RemoveTTL keeps a finished Job.
func (o *Object) RemoveTTL() {
	if o.HasTTL() {
		yaml.Delete(yaml.Get(o.Edit(), "spec"), TTLField)
	}
}

// TTL returns the fewest seconds after which a finished Job or Workflow is removed.
func (r *Release) TTL(o *Object) (seconds int, set bool) {
	if o.IsJob() {
		return yaml.Number(o.Get("spec", "ttlSecondsAfterFinished"))
	}
	if o.IsWorkflow() {
		for _, field := range WorkflowTTLFields {
			if value, has := r.WorkflowNumber(o, "ttlStrategy", field); has && (!set || value < seconds) {
				seconds, set = value, true
			}
		}
	}
	return seconds, set
}

// MaxNameLength also leaves room for an indexed Job's last index, which Kubernetes adds to make a pod's host name.
func (o *Object) MaxNameLength() int {
	if !o.IsJob() || yaml.Text(o.Get("spec", "completionMode")) != "Indexed" {
		return o.Key.MaxNameLength()
	}
	completions, _ := yaml.Number(o.Get("spec", "completions"))
	return o.Key.MaxNameLength() - len("-"+strconv.Itoa(max(completions-1, 0)))
}
