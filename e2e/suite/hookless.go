package suite

import (
	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/trace"
)

func init() {
	for name, column := range map[string]Column{
		"flux": Flux, "flux-alone": {Title: "Flux alone", Engine: driver.Flux{}},
		"kubectl": Kubectl, "kubectl-alone": {Title: "kubectl alone", Engine: driver.Kubectl{}},
	} {
		Register(name, func(Choices) []Column { return []Column{column} })
	}
}

// Flux is Flux on rehook's folders, which must also keep Helm's order.
var Flux = Column{
	Title:  "Flux rehook",
	Engine: driver.Flux{Folders: true},
	// As under --output-dir, so that this warning predicts nothing.
	Rehook: []string{"--engine", "flux", "--disable", "single-stream"},
	Tolerates: func(d trace.Difference) bool {
		return withoutHooks(d) && d.Kind != trace.Order
	},
}

// Kubectl is `kubectl apply` behind rehook.
var Kubectl = Column{Title: "kubectl rehook", Engine: driver.Kubectl{}, Rehook: []string{"--engine", "plain"}, Tolerates: withoutHooks}

// withoutHooks tolerates no harm, except that such an engine runs nothing at deletion.
func withoutHooks(d trace.Difference) bool {
	return !d.Kind.Harmful() || d.Kind == trace.Skipped && d.Step == trace.Delete
}
