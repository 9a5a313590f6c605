package sdk

import (
	"debug/buildinfo"
	"errors"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// Major is a major version of Helm. The two merge values differently, and Helm 4 has more template functions.
type Major int

// The zero value is Helm 3.
const (
	Helm3 Major = iota
	Helm4
)

// HelmOfArgoCD returns the Helm that Argo CD X.Y bundles. No version means a current release.
func HelmOfArgoCD(argoCD string) Major {
	if parsed, err := version.ParseGeneric(argoCD); err == nil && parsed.LessThan(version.MajorMinor(3, 5)) {
		return Helm3
	}
	return Helm4
}

func (m Major) String() string { return strconv.Itoa(3 + int(m)) }

// Set implements [pflag.Value].
func (m *Major) Set(text string) error {
	switch strings.TrimPrefix(text, "v") {
	case "3":
		*m = Helm3
	case "4":
		*m = Helm4
	default:
		return errors.New("it must be 3 or 4")
	}
	return nil
}

// Type implements [pflag.Value].
func (*Major) Type() string { return "major" }

func (m Major) module() string { return "helm.sh/helm/v" + m.String() }

// majorOfParent returns the Helm that runs this program as a plugin, or else Helm 3.
func majorOfParent() Major {
	// Reading the executable costs far less than running helm version.
	if helm, err := exec.LookPath(os.Getenv("HELM_BIN")); err == nil {
		if info, err := buildinfo.ReadFile(helm); err == nil && info.Main.Path == Helm4.module() {
			return Helm4
		}
	}
	return Helm3
}

// kubeVersion returns the version to render for. Helm's own build stamps one in; without it the SDK claims 1.20.
func (r *Renderer) kubeVersion() string {
	// client-go 0.N belongs to Kubernetes 1.N.
	if client := strings.Split(linkedVersion("k8s.io/client-go"), "."); r.KubeVersion == "" && len(client) > 1 {
		return "1." + client[1] + ".0"
	}
	return r.KubeVersion
}

func linkedVersion(module string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range info.Deps {
			if dependency.Path == module {
				return dependency.Version
			}
		}
	}
	return ""
}
