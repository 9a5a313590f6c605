package release

import (
	"slices"

	"github.com/rehook/rehook/internal/yaml"
)

// WorkflowSpec returns the spec of a Workflow, or of what Workflows are made from. It is nil for other kinds.
func (o *Object) WorkflowSpec() *yaml.Node {
	switch {
	case o.Is(GroupArgo, "Workflow", "WorkflowTemplate", "ClusterWorkflowTemplate"):
		return o.Get("spec")
	case o.Is(GroupArgo, "CronWorkflow"):
		return o.Get("spec", "workflowSpec")
	}
	return nil
}

// WorkflowTemplate returns the release's template that a templateRef or a workflowTemplateRef of the user names, or
// nil.
func (r *Release) WorkflowTemplate(user *Object, ref *yaml.Node) *Object {
	key := Key{Group: GroupArgo, Kind: "WorkflowTemplate", Namespace: user.Namespace, Name: yaml.Text(ref, "name")}
	if yaml.True(ref, "clusterScope") {
		key.Kind, key.Namespace = "ClusterWorkflowTemplate", ""
	}
	return r.Resolve(key, user.Events)
}

// WorkflowCalls sorts what a workflow's spec runs. Templates that only call others are left out.
type WorkflowCalls struct {
	// Steps holds the spec's templates that run as steps, and Hooks those that lifecycle hooks run. One may be in both.
	Steps, Hooks []*yaml.Node
	// StepRefs and HookRefs are the templateRefs of each.
	StepRefs, HookRefs []*yaml.Node
}

// ReadWorkflowCalls reads a workflow's spec. Any template that no hook reaches
// counts as a step, since another workflow may call it.
func ReadWorkflowCalls(spec *yaml.Node) WorkflowCalls {
	templates := yaml.Items(spec, "templates")
	hooks := lifecycleHooks(spec)
	for _, template := range templates {
		for _, step := range workflowSteps(template) {
			hooks = append(hooks, lifecycleHooks(step)...)
		}
	}
	var calls WorkflowCalls
	byHooks := map[*yaml.Node]bool{}
	calls.Hooks, calls.HookRefs = followCalls(spec, hooks, byHooks)
	steps := []*yaml.Node{yaml.Map("template", yaml.Text(spec, "entrypoint"))}
	for _, template := range templates {
		if !byHooks[template] {
			steps = append(steps, yaml.Map("template", yaml.Text(template, "name")))
		}
	}
	calls.Steps, calls.StepRefs = followCalls(spec, steps, map[*yaml.Node]bool{})
	return calls
}

// CalledBy returns the spec's templates that do the work of a templateRef.
func CalledBy(spec, ref *yaml.Node) []*yaml.Node {
	leaves, _ := followCalls(spec, []*yaml.Node{ref}, map[*yaml.Node]bool{})
	return leaves
}

// RunsInAgent reports whether a workflow's template runs in the agent pod, and not in one of its own.
func RunsInAgent(template *yaml.Node) bool {
	return yaml.Get(template, "http") != nil || yaml.Get(template, "plugin") != nil
}

// RunsInOwnPod reports whether a workflow's template starts a pod.
func RunsInOwnPod(template *yaml.Node) bool {
	return slices.ContainsFunc([]string{"container", "script", "containerSet", "resource", "data"},
		func(field string) bool {
			return yaml.IsMap(yaml.Get(template, field))
		})
}

func followCalls(spec *yaml.Node, calls []*yaml.Node, reached map[*yaml.Node]bool) (leaves, refs []*yaml.Node) {
	byName := map[string]*yaml.Node{}
	for _, template := range yaml.Items(spec, "templates") {
		byName[yaml.Text(template, "name")] = template
	}
	for i := 0; i < len(calls); i++ {
		template := yaml.Get(calls[i], "inline")
		if ref := yaml.Get(calls[i], "templateRef"); yaml.IsMap(ref) {
			refs = append(refs, ref)
			continue
		}
		if !yaml.IsMap(template) {
			template = byName[yaml.Text(calls[i], "template")]
		}
		if template == nil || reached[template] {
			continue
		}
		reached[template] = true
		if steps := workflowSteps(template); len(steps) > 0 {
			calls = append(calls, steps...)
		} else {
			leaves = append(leaves, template)
		}
	}
	return leaves, refs
}

func workflowSteps(template *yaml.Node) []*yaml.Node {
	steps := slices.Clone(yaml.Items(template, "dag", "tasks"))
	for _, group := range yaml.Items(template, "steps") {
		steps = append(steps, yaml.Items(group)...)
	}
	return steps
}

// lifecycleHooks serves a spec, a step and a task. An exit handler is the older form of the hook "exit".
func lifecycleHooks(holder *yaml.Node) []*yaml.Node {
	var hooks []*yaml.Node
	for _, hook := range yaml.Fields(holder, "hooks") {
		hooks = append(hooks, hook)
	}
	if name := yaml.Text(holder, "onExit"); name != "" {
		hooks = append(hooks, yaml.Map("template", name))
	}
	return hooks
}

// WorkflowTTLFields are the fields of a workflow's ttlStrategy.
var WorkflowTTLFields = []string{"secondsAfterCompletion", "secondsAfterSuccess", "secondsAfterFailure"}

// WorkflowNumber returns a number of a Workflow's spec, or else of the release's template that it is made from.
func (r *Release) WorkflowNumber(o *Object, path ...string) (int, bool) {
	spec := o.WorkflowSpec()
	if value, set := yaml.Number(spec, path...); set {
		return value, true
	}
	if template := r.WorkflowTemplate(o, yaml.Get(spec, "workflowTemplateRef")); template != nil {
		return yaml.Number(template.WorkflowSpec(), path...)
	}
	return 0, false
}
