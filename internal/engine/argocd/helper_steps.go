package argocd

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

// HelperStep is one call of kubectl. None may pass a flag that configures the client,
// such as --request-timeout: kubectl would then ignore its in-cluster config.
// When a step fails, a new pod starts over, so each must be safe to repeat.
type HelperStep struct {
	name, verb string
	targets    []HelperTarget
	flags      []string
	reads      reading
}

// HelperTarget is an object that a helper acts on.
type HelperTarget struct {
	Resource  string // such as jobs.batch
	Namespace string // empty for the helper's own, or none
	Name      string
}

// ended matches a Job's Complete or Failed condition. kubectl's JSONPath has no
// "or", but the other types (FailureTarget, SuccessCriteriaMet, Suspended) sort later.
const ended = `--for=jsonpath={.status.conditions[?(@.type<"Failure")].type}`

// noneRuns fails while one of the Jobs has been started and has not ended. kubectl passes one Job, or a list.
const noneRuns = `--output=go-template={{define "job"}}{{$runs := .spec.parallelism}}
{{- range .status.conditions}}{{if eq .type "Complete" "Failed"}}{{$runs = false}}{{end}}{{end}}
{{- if $runs}}{{.metadata.name}} still runs. The error below is meant: the next pod looks again.
{{index "" 1}}{{end}}{{end}}
{{- range .items}}{{template "job" .}}{{else}}{{template "job" .}}{{end}}`

func step(name, verb string, targets []HelperTarget, flags ...string) HelperStep {
	return HelperStep{name: name, verb: verb, targets: targets, flags: flags}
}

func (s HelperStep) args() []string {
	args := []string{s.verb}
	for _, target := range s.targets {
		args = append(args, literal(target.Resource+"/"+target.Name))
	}
	if namespace := s.targets[0].Namespace; namespace != "" {
		args = append(args, "--namespace="+literal(namespace))
	}
	return append(args, s.flags...)
}

// literal keeps the kubelet from expanding $(NAME) in an argument.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// perNamespace makes one step for each namespace, since a call of kubectl has only one.
func perNamespace(name, verb string, targets []HelperTarget, flags ...string) []HelperStep {
	var namespaces []string
	grouped := map[string][]HelperTarget{}
	for _, target := range targets {
		if grouped[target.Namespace] == nil {
			namespaces = append(namespaces, target.Namespace)
		}
		grouped[target.Namespace] = append(grouped[target.Namespace], target)
	}
	var steps []HelperStep
	for i, namespace := range namespaces {
		steps = append(steps, step(fmt.Sprintf("%s-%d", name, i+1), verb, grouped[namespace], flags...))
	}
	return steps
}

func timeout(seconds int) string { return fmt.Sprintf("--timeout=%ds", seconds) }

// Reach shows that a helper can run and reach the API server, by reading its own Job.
func Reach(own HelperTarget) HelperStep {
	return step("reach", "get", []HelperTarget{own}, "--output=name")
}

// AwaitCreation waits for Jobs that Argo CD creates together with the helper.
// Each has a call of its own: when two are missing, kubectl joins their errors and fails instead of waiting.
func AwaitCreation(jobs []HelperTarget) []HelperStep {
	var steps []HelperStep
	for i, job := range jobs {
		name := fmt.Sprintf("find-%d", i+1)
		steps = append(steps, step(name, "wait", []HelperTarget{job}, "--for=create", timeout(StartSeconds)))
	}
	return steps
}

// Extend gives Jobs a later deadline than [StartSeconds], now that the helper runs.
func Extend(jobs []HelperTarget, seconds int) []HelperStep {
	return setDeadline("extend", jobs, seconds)
}

func setDeadline(name string, jobs []HelperTarget, seconds int) []HelperStep {
	patch := fmt.Sprintf(`--patch={"spec":{"activeDeadlineSeconds":%d}}`, seconds)
	return perNamespace(name, "patch", jobs, "--type=merge", patch)
}

// HeldJob is what a Job gets back when it is started.
type HeldJob struct {
	HelperTarget
	Parallelism, Completions int
	Deadline                 int            // or 0 for none
	Side                     release.Events // Install or Upgrade, if it is skipped at the other
}

// Start lifts a Job's hold, or skips it: an indexed Job may shrink to no completions, and is then complete.
func Start(number int, job HeldJob) HelperStep {
	deadline := ""
	if job.Deadline > 0 {
		deadline = strconv.Itoa(job.Deadline)
	}
	patch := `{"op":"add","path":"/spec/activeDeadlineSeconds","value":` + cmp.Or(deadline, "null") + `},`
	s := step(fmt.Sprintf("start-%d", number), "patch", []HelperTarget{job.HelperTarget}, "--type=json")
	if job.Side == 0 {
		patch += fmt.Sprintf(`{"op":"add","path":"/spec/parallelism","value":%d}`, job.Parallelism)
	} else {
		install, upgrade := fmt.Sprintf("[%d,%d]", job.Parallelism, job.Completions), "[0,0]"
		if job.Side == release.Upgrade {
			install, upgrade = upgrade, install
		}
		// The patch brings both pairs of numbers along, and copies the one that the answer names.
		patch += `{"op":"add","path":"/at","value":{"install":` + install + `,"upgrade":` + upgrade + `}},` +
			`{"op":"copy","from":"/at/$(` + answerVariable + `)/0","path":"/spec/parallelism"},` +
			`{"op":"copy","from":"/at/$(` + answerVariable + `)/1","path":"/spec/completions"},` +
			`{"op":"remove","path":"/at"}`
		s.reads = confirmedAnswer
	}
	s.flags = append(s.flags, "--patch=["+patch+"]")
	return s
}

// AwaitEnd waits until a Job has succeeded or failed.
func AwaitEnd(number int, job HelperTarget, seconds int) HelperStep {
	return step(fmt.Sprintf("wait-%d", number), "wait", []HelperTarget{job}, ended, timeout(seconds))
}

// CheckSuccess fails if a Job that has ended did not succeed. A failed request looks the same, so the helper
// gives up only when its retries are spent.
func CheckSuccess(number int, job HelperTarget) HelperStep {
	return step(fmt.Sprintf("check-%d", number), "wait", []HelperTarget{job}, "--for=condition=Complete", timeout(0))
}

// Abort fails those of the Jobs that are still held. It lets one that runs come to its end first.
func Abort(jobs []HelperTarget) []HelperStep {
	return append(perNamespace("spare", "get", jobs, noneRuns), setDeadline("abort", jobs, 1)...)
}

// Delete removes objects.
func Delete(targets []HelperTarget) []HelperStep {
	return perNamespace("delete", "delete", targets, "--ignore-not-found", "--wait=false")
}

// HandOver makes objects finished PostDelete hooks, which Argo CD then removes.
// It is how a helper's own rights go, which it cannot delete one by one.
func HandOver(targets []HelperTarget) []HelperStep {
	return perNamespace("hand-over", "annotate", targets, "--overwrite",
		"argocd.argoproj.io/hook=PostDelete", "argocd.argoproj.io/hook-delete-policy=HookSucceeded,HookFailed")
}
