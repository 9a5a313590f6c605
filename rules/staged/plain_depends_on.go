package staged

import (
	"strings"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
	"github.com/rehook/rehook/rules/common"
)

// dependsOnRule declares the order for kpt and Config Sync.
var dependsOnRule = &pass.Rule{
	ID:       finding.RuleDependsOn,
	Phase:    pass.Write,
	Requires: []string{finding.RuleStages},
	Run: func(p *pass.Pass) error {
		g := graph{Pass: p, needs: map[*object][]*object{}, stages: map[*object]engine.Stage{}}
		for _, o := range p.InOutputOrder() {
			var err error
			if g.stages[o], err = engine.StageOf(o); err != nil {
				return err
			}
		}
		g.orderHooks()
		g.orderOrdinary()
		g.orderClaims()
		var unnamed []*object
		for _, o := range p.InOutputOrder() {
			if !p.MayEdit(o) {
				continue
			}
			if p.IsClusterScoped(o) && o.Get("metadata", "namespace") != nil {
				yaml.Delete(yaml.Get(o.Edit(), "metadata"), "namespace")
			}
			if !declare(p, o, g.needs[o]) && (common.IsSyncHook(o) || len(unnamed) == 0) {
				unnamed = append(unnamed, o)
			}
		}
		if len(unnamed) > 0 {
			p.Warn(unnamed[0], "Its needs cannot be declared for kpt and Config Sync, since their namespace is "+
				"unknown.", unnamed[1:]...)
		}
		return nil
	},
}

// declare adds to the object's dependencies, and reports whether all could be named.
func declare(p *pass.Pass, o *object, needs []*object) bool {
	if len(needs) == 0 {
		return true
	}
	complete := true
	refs := release.SplitList(o.Annotation(release.AnnotationDependsOn))
	known, authored := map[string]bool{}, len(refs)
	for _, ref := range refs {
		known[ref] = true
	}
	for _, need := range needs {
		key := need.Key
		if p.IsClusterScoped(need) {
			key.Namespace = ""
		} else if key.Namespace == "" {
			complete = false
			continue
		}
		if ref := key.DependencyRef(); !known[ref] && key.Name != "" {
			known[ref], refs = true, append(refs, ref)
		}
	}
	if len(refs) > authored {
		o.SetAnnotation(release.AnnotationDependsOn, strings.Join(refs, ","))
	}
	return complete
}
