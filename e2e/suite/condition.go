package suite

import (
	"fmt"
	"slices"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/trace"
)

// Condition is a circumstance of real use. The zero value adds nothing to what every run has:
// automated sync, Jobs that talk to the release's Services, and custom resources as hooks.
type Condition struct {
	Name string
	// apply changes an input, and reports false for one that the condition does not concern.
	apply func(*Input) (bool, error)
	// argoCDOnly leaves the other engines' columns out.
	argoCDOnly bool
	// sharesHarm lets every column have the harm that its engine does alone.
	sharesHarm bool
}

// The conditions.
var (
	Default    = Condition{Name: "default"}
	ServerSide = Condition{Name: "server-side", apply: serverSide, argoCDOnly: true}
	Earlier    = Condition{Name: "earlier", apply: fromEarlier}
	Takeover   = Condition{Name: "takeover", apply: takeover, argoCDOnly: true}
	Adoption   = Condition{Name: "adoption", apply: adoption, argoCDOnly: true}
	NeedyPods  = Condition{Name: "needy-pods", apply: needyPods}
	Unhealthy  = Condition{Name: "unhealthy", apply: unhealthy, argoCDOnly: true, sharesHarm: true}
)

// Conditions lists them.
var Conditions = []Condition{Default, ServerSide, Earlier, Takeover, Adoption, NeedyPods, Unhealthy}

// Inputs returns those that the condition concerns, as they are under it.
func (c Condition) Inputs(all []Input) ([]Input, error) {
	var inputs []Input
	for _, input := range all {
		if input.Condition = c; c.apply == nil {
			inputs = append(inputs, input)
		} else if concerned, err := c.apply(&input); err != nil {
			return nil, fmt.Errorf("%s: %w", input.Release.Name, err)
		} else if concerned {
			inputs = append(inputs, input)
		}
	}
	return inputs, nil
}

// Columns returns those that the condition concerns.
func (c Condition) Columns(all []Column) []Column {
	return slices.DeleteFunc(slices.Clone(all), func(column Column) bool {
		_, isArgoCD := column.Engine.(driver.ArgoCD)
		return c.argoCDOnly && !isArgoCD
	})
}

func serverSide(input *Input) (bool, error) {
	input.Expectations.SyncOptions = slices.Concat(input.Expectations.SyncOptions, []string{"ServerSideApply=true"})
	return true, nil
}

func fromEarlier(input *Input) (bool, error) {
	input.Release.Earlier = input.Earlier
	return input.Earlier != nil, nil
}

func takeover(input *Input) (bool, error) {
	input.Expectations.TakenOver, input.Expectations.Until = true, trace.Upgrade
	return true, nil
}

func adoption(input *Input) (bool, error) {
	input.Expectations.Adopted, input.Expectations.Until = true, trace.Upgrade
	return true, nil
}

// needyPods keeps each workload unready until the post-install Jobs have run, unless a Job talks to it.
func needyPods(input *Input) (bool, error) {
	chart := input.Release.Served(input.Release.Objects)
	calls, err := input.Expectations.Calls(chart)
	var waits []kubelet.Wait
	for _, job := range chart.Without(func(o manifest.Object) bool {
		return o.ID.Kind != "Job" || o.ID.Name == "" || !o.HasEvent("post-install")
	}) {
		for _, workload := range chart.Without(func(o manifest.Object) bool { return !o.IsWorkload() }) {
			if !slices.ContainsFunc(calls, func(call manifest.Call) bool {
				return slices.Contains(call.Workloads, workload.ID) &&
					slices.ContainsFunc(chart, func(o manifest.Object) bool {
						return o.ID == call.Job && (o.HasEvent("post-install") || !o.IsHelmHook())
					})
			}) {
				waits = append(waits, kubelet.Wait{Workload: workload.ID.Name, Job: job.ID.Name})
			}
		}
	}
	input.Expectations.Waits = slices.Concat(input.Expectations.Waits, waits)
	input.Expectations.Until = trace.Install
	return len(waits) > 0, err
}

const neverHealthy = `# Source: e2e/templates/idle.yaml
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: e2e-idle}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
# Source: e2e/templates/idle.yaml
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: e2e-idle}
spec: {defaultBackend: {service: {name: e2e-idle, port: {number: 80}}}}
`

// unhealthy adds a claim that no pod uses, and an Ingress that gets no address.
func unhealthy(input *Input) (bool, error) {
	idle, err := manifest.Parse(neverHealthy, input.Release.Name)
	input.Release.Objects = slices.Concat(input.Release.Objects, idle)
	input.Expectations.ImmediateClaims, input.Expectations.NoIngressAddress = false, true
	input.Expectations.Until = trace.Upgrade
	return true, err
}
