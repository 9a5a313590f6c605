package programs

// FluxVersion is the release of Flux's kustomize-controller that has a module in this folder.
const FluxVersion = "1.9.6"

const fluxModule = "github.com/fluxcd/kustomize-controller"

// KustomizeController holds the executable kustomize-controller, and its CRD in the folder crds.
var KustomizeController = GoModule{
	Name:     "kustomize-controller-" + FluxVersion,
	Binary:   "kustomize-controller",
	Package:  fluxModule,
	Upstream: fluxModule,
	Assets:   map[string]string{"crds": "config/crd/bases/*.yaml"},
}.Program()
