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

var all = slices.Concat(common.Rules, argocdrules.Rules, helm.Rules, staged.Rules)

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
