package rules

import "github.com/rehook/rehook/internal/release"

// SingleStream says what Flux loses without folders. The command line turns it off when it writes them.
var SingleStream = &Rule{
	ID:     "single-stream",
	Action: "Warns that hooks lose their order when the output is one stream.",
	Reason: "One Flux Kustomization applies all its objects together.",
	Remedy: "Use `--output-dir`, which writes a Kustomization for each stage.",
	Run: func(p *Pass) error {
		return p.reportLostOrder("In one Kustomization, the hooks start together with the release and with each other.")
	},
}

// NoWaiting says what a plain apply loses.
var NoWaiting = &Rule{
	ID:     "no-waiting",
	Action: "Warns that nothing waits for a hook to finish.",
	Reason: "kubectl applies a stream without waiting. kpt and Config Sync count a Job as done once it has started.",
	Remedy: "Check that they may overlap. Flux and Argo CD keep the order.",
	Run: func(p *Pass) error {
		return p.reportLostOrder("The hooks are created in Helm's order, but nothing waits for one to finish, and a failed one stops nothing.")
	},
}

func (p *Pass) reportLostOrder(message string) error {
	var hooks []*object
	for _, o := range p.inOutputOrder() {
		stage, err := o.Stage()
		if err != nil {
			return err
		}
		if stage.Phase != release.ReleasePhase && !o.IsPassive() {
			hooks = append(hooks, o)
		}
	}
	if len(hooks) > 0 {
		p.report(Finding{Severity: Warning, Object: hooks[0], Related: hooks[1:], Effects: []Effect{Order, Timing}, Message: message})
	}
	return nil
}
