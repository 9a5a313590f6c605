package pipeline

import (
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/predict"
	argocdrules "github.com/rehook/rehook/rules/argocd"
	"github.com/rehook/rehook/rules/common"
	"github.com/rehook/rehook/rules/helm"
	"github.com/rehook/rehook/rules/staged"
)

// Engine is all that rehook needs to serve one.
type Engine struct {
	Name      engine.Engine
	Simulator predict.Simulator
	Supports  Supports
	Rules     []*pass.Rule
}

// Supports lists the options that only some engines have.
type Supports struct {
	Exact        bool // --exact
	StageFolders bool // --output-dir writes a folder for each stage
	Patches      bool // --patches
}

var all = slices.Concat(common.Rules, common.ChangingRules, argocdrules.Rules, argocdrules.ExactRules, helm.Rules, staged.Rules, staged.FluxRules, staged.PlainRules, common.WorkflowRules)

// register stops the program at its start, and so every test, if an engine lacks a part.
func register(name engine.Engine, simulator predict.Simulator, supports Supports, ids []string) Engine {
	if simulator == nil || len(ids) == 0 {
		panic("the engine " + name + " needs a simulator and rules")
	}
	return Engine{Name: name, Simulator: simulator, Supports: supports, Rules: mustList(ids)}
}

// EngineOf returns the zero Engine for a name that is not registered.
func EngineOf(name engine.Engine) Engine {
	if i := slices.IndexFunc(engines, func(e Engine) bool { return e.Name == name }); i >= 0 {
		return engines[i]
	}
	return Engine{}
}

// EngineNames lists the engines.
func EngineNames() []string {
	var names []string
	for _, e := range engines {
		names = append(names, string(e.Name))
	}
	return names
}

// RuleOf returns the rule with the ID, or nil.
func RuleOf(id string) *pass.Rule { return find(all, id) }

// RuleIDs lists the rules.
func RuleIDs() []string {
	var ids []string
	for _, rule := range all {
		ids = append(ids, rule.ID)
	}
	return ids
}

// Description describes one rule.
type Description struct {
	ID     string `json:"id"`
	Action string `json:"action"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
	// Engines lists where it runs: engines' names, "--event", "--patches", "check" and "--output".
	Engines []string `json:"engines"`
	// Required rules cannot be turned off.
	Required bool `json:"required"`
}

// Describe describes all rules, in the order in which they first run.
func Describe() []Description {
	var described []Description
	for _, e := range slices.Concat(engines, []Engine{{Name: "--event", Rules: EventRules}, {Name: "--patches", Rules: patchesOnly},
		{Name: "--output", Rules: outputOnly}}) {
		for _, rule := range e.Rules {
			i := slices.IndexFunc(described, func(known Description) bool { return known.ID == rule.ID })
			if i < 0 {
				i = len(described)
				described = append(described, Description{ID: rule.ID, Action: rule.Action, Reason: rule.Reason, Remedy: rule.Remedy, Required: rule.Required})
			}
			described[i].Engines = append(described[i].Engines, string(e.Name))
		}
	}
	return described
}
