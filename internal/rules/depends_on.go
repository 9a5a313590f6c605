package rules

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

const dependsOn = "config.kubernetes.io/depends-on"

// DependsOn declares the order for kpt and Config Sync.
var DependsOn = &Rule{
	ID: "depends-on",
	Action: "Gives each hook that does something a `config.kubernetes.io/depends-on` with what it needs and the hook before it. " +
		"The first post hook also depends on the workloads, unless its stage is `no-wait`. Claims are left out, since they may bind only for a pod.",
	Reason: "kpt and Config Sync ignore the order of the stream.",
	Remedy: "Give the release's namespace with `--namespace`.",
	Run: func(p *Pass) error {
		walker := p.Walker(release.Sync)
		// Only what comes earlier is named, so there is no cycle.
		earlier := map[*object]bool{}
		var previous, workloads, unnamed []*object
		for _, o := range p.inOutputOrder() {
			if o.IsOrdinary() && o.IsWorkload() && o.StartsPods() {
				workloads = append(workloads, o)
			}
			if isSyncHook(o) && !o.IsPassive() && p.mayEdit(o) {
				stage, err := o.Stage()
				if err != nil {
					return err
				}
				needs := slices.Concat(p.newNeeds(walker, o), previous)
				if stage.Phase == release.PostPhase && !stage.NoWait {
					needs, workloads = append(needs, workloads...), nil
				}
				if !p.declare(o, slices.DeleteFunc(needs, func(need *object) bool { return !earlier[need] || need.IsClaim() })) {
					unnamed = append(unnamed, o)
				}
				if o.IsRunnable() {
					previous = []*object{o}
				}
			}
			earlier[o] = true
		}
		if len(unnamed) > 0 {
			p.report(Finding{
				Severity: Warning, Object: unnamed[0], Related: unnamed[1:], Effects: []Effect{Order},
				Message: "Its needs cannot be declared for kpt and Config Sync, since their namespace is unknown.",
			})
		}
		return nil
	},
}

// newNeeds returns what o names itself, and what it needs beyond that and no hook before it did.
func (p *Pass) newNeeds(walker *release.Walker, o *object) []*object {
	var needs []*object
	walker.From(o, func(need release.Need) bool {
		needs = append(needs, need.Object)
		return true
	})
	return needs
}

// declare adds to the object's dependencies, and reports whether all could be named.
func (p *Pass) declare(o *object, needs []*object) bool {
	complete := true
	refs := release.SplitList(o.Annotation(dependsOn))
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
		if ref := dependencyRef(key); !known[ref] && key.Name != "" {
			known[ref], refs = true, append(refs, ref)
		}
	}
	if len(refs) > authored {
		o.SetAnnotation(dependsOn, strings.Join(refs, ","))
	}
	return complete
}

func dependencyRef(key release.Key) string {
	if key.Namespace == "" {
		return key.Group + "/" + key.Kind + "/" + key.Name
	}
	return key.Group + "/namespaces/" + key.Namespace + "/" + key.Kind + "/" + key.Name
}

// followInDependsOn points the dependencies that the chart declared at the new names.
func (p *Pass) followInDependsOn(names map[release.Key]string) {
	renamed := map[string]string{}
	for old, name := range names {
		key := old
		key.Name = name
		renamed[dependencyRef(old)] = dependencyRef(key)
	}
	for _, o := range p.editable(func(o *object) bool { return o.HasAnnotation(dependsOn) }) {
		refs := release.SplitList(o.Annotation(dependsOn))
		for i, ref := range refs {
			if renamed[ref] != "" {
				refs[i] = renamed[ref]
				o.SetAnnotation(dependsOn, strings.Join(refs, ","))
			}
		}
	}
}
