package staged

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

// fluxNamespaceRule reports the objects that Flux would not know where to put.
var fluxNamespaceRule = &pass.Rule{
	ID:     finding.RuleFluxNamespace,
	Phase:  pass.Inspect,
	Action: "Reports where objects with no namespace will land, unless `--namespace` says so.",
	Reason: "Flux has no default namespace. Each stage's `kustomization.yaml` sets the release's where an object has none.",
	Remedy: "Give `--namespace`. Without `--output-dir`, also set the namespace in your own Kustomization.",
	Run: func(p *pass.Pass) error {
		if p.NamespaceGiven {
			return nil
		}
		switch lacking := p.Select(p.LacksNamespace); {
		case len(lacking) == 0:
		case p.Namespace == "":
			p.Warn(nil, "Some objects have no namespace, and nothing tells the release's. With `--output-dir` they land in default.")
		default:
			p.Note(nil, "Some objects have no namespace. With `--output-dir` they land in "+p.Namespace+", which the chart names elsewhere.")
		}
		return nil
	},
}
