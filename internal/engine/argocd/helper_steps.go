package argocd

import (
	"fmt"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

// HelperStep is one call of kubectl. None may pass a flag that configures the client,
// such as --request-timeout: kubectl would then ignore its in-cluster config.
type HelperStep struct {
	Name  string
	Args  []string
	Final bool // its failure is the hook's, so the helper does not try again
	asks  bool // it reads the install or upgrade answers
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

func step(name, verb string, targets []HelperTarget, flags ...string) HelperStep {
	args := []string{verb}
	for _, target := range targets {
		args = append(args, literal(target.Resource+"/"+target.Name))
	}
	if namespace := targets[0].Namespace; namespace != "" {
		args = append(args, "--namespace="+literal(namespace))
	}
	return HelperStep{Name: name, Args: append(args, flags...)}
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

// AwaitCreation waits for Jobs that Argo CD creates together with the helper.
// Each has a call of its own: when two are missing, kubectl joins their errors and fails instead of waiting.
func AwaitCreation(jobs []HelperTarget, seconds int) []HelperStep {
	var steps []HelperStep
	for i, job := range jobs {
		steps = append(steps, step(fmt.Sprintf("find-%d", i+1), "wait", []HelperTarget{job}, "--for=create", timeout(seconds)))
	}
	return steps
}

// Start lifts a Job's hold. If it belongs to one side of the lifecycle, on the other it is skipped instead.
func Start(number int, job HelperTarget, parallelism int, side release.Events) HelperStep {
	patch := fmt.Sprintf(`--patch=[{"op":"add","path":"/spec/parallelism","value":%d},`+
		`{"op":"add","path":"/spec/activeDeadlineSeconds","value":null}%s]`, parallelism, answerFor(side))
	s := step(fmt.Sprintf("start-%d", number), "patch", []HelperTarget{job}, "--type=json", patch)
	s.asks = side != 0
	return s
}

// AwaitEnd waits until a Job has succeeded or failed.
func AwaitEnd(number int, job HelperTarget, seconds int) HelperStep {
	return step(fmt.Sprintf("wait-%d", number), "wait", []HelperTarget{job}, ended, timeout(seconds))
}

// CheckSuccess fails the helper if a Job that has ended did not succeed.
func CheckSuccess(number int, job HelperTarget) HelperStep {
	s := step(fmt.Sprintf("check-%d", number), "wait", []HelperTarget{job}, "--for=condition=Complete", timeout(0))
	s.Final = true
	return s
}

// Abort fails those of the Jobs that have not ended.
func Abort(jobs []HelperTarget) []HelperStep {
	return perNamespace("abort", "patch", jobs, "--type=merge", `--patch={"spec":{"activeDeadlineSeconds":1}}`)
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
