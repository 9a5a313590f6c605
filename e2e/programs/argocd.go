package programs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ArgoCDVersion is a release of Argo CD that has a module in this folder.
type ArgoCDVersion string

// The releases that the suite can build.
const (
	ArgoCD2 ArgoCDVersion = "2.13.3"
	ArgoCD3 ArgoCDVersion = "3.6.7"
)

// ArgoCDVersions lists them, oldest first.
var ArgoCDVersions = []ArgoCDVersion{ArgoCD2, ArgoCD3}

var argoCDToolchains = map[ArgoCDVersion]string{ArgoCD3: "go1.27.3"}

// ParseArgoCDVersions reads a comma-separated list, in which X.Y stands for X.Y.Z. An empty list means all.
func ParseArgoCDVersions(list string) ([]ArgoCDVersion, error) {
	if list == "" {
		return ArgoCDVersions, nil
	}
	var versions []ArgoCDVersion
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(ArgoCDVersions, func(v ArgoCDVersion) bool {
			return name == string(v) || name == v.Minor()
		})
		if i < 0 {
			return nil, fmt.Errorf("no build of Argo CD %q: choose from %v", name, ArgoCDVersions)
		}
		versions = append(versions, ArgoCDVersions[i])
	}
	return versions, nil
}

// Minor returns X.Y, as rehook's --argocd-version takes it.
func (v ArgoCDVersion) Minor() string {
	return string(v[:strings.LastIndex(string(v), ".")])
}

// AtLeast reports whether this is the given release or a later one.
func (v ArgoCDVersion) AtLeast(major, minor int) bool {
	var numbers []int
	for part := range strings.SplitSeq(v.Minor(), ".") {
		n, _ := strconv.Atoi(part)
		numbers = append(numbers, n)
	}
	return slices.Compare(numbers, []int{major, minor}) >= 0
}

// Program holds the executable argocd, its wrapper scripts, and its CRDs in the folder crds.
func (v ArgoCDVersion) Program() Program {
	major, _, _ := strings.Cut(string(v), ".")
	module := "github.com/argoproj/argo-cd/v" + major
	return GoModule{
		Name:      "argocd-" + string(v),
		Binary:    "argocd",
		Toolchain: argoCDToolchains[v],
		Optimised: true,
		Stamps: []string{
			module + "/common.version=" + string(v),
			module + "/common.gitTag=v" + string(v),
			module + "/common.gitTreeState=clean",
		},
		Upstream: module,
		Assets:   map[string]string{"bin": "hack/*-wrapper.sh", "crds": "manifests/crds/*-crd.yaml"},
	}.Program()
}
