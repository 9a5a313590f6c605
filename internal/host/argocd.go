package host

import (
	"cmp"
	"debug/buildinfo"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// sidecarServer is where the repo server's pod puts a copy of Argo CD for its plugins.
const sidecarServer = "/var/run/argocd/argocd-cmp-server"

// InArgoCD fills in what the options leave open and Argo CD can tell: its version, the mirror of the helpers' image,
// and from the cluster's APIs whether that is OpenShift.
func InArgoCD(options *pipeline.Options, apiVersions []string) {
	if options.ArgoCDVersion == "" {
		options.ArgoCDVersion = ArgoCDVersion()
	}
	options.HelperImage = cmp.Or(options.HelperImage, os.Getenv("REHOOK_HELPER_IMAGE"))
	if options.OpenShift == nil {
		options.OpenShift = new(slices.ContainsFunc(apiVersions, func(api string) bool {
			return strings.HasPrefix(api, "security.openshift.io/")
		}))
	}
}

// TransformForArgoCD is [Transform], with annotations that show in the cluster that it ran.
func TransformForArgoCD(options pipeline.Options, stdout, stderr io.Writer, inputs ...yaml.Input) error {
	result, err := run(options, stderr, inputs)
	if err != nil {
		return err
	}
	output, err := result.Output(options.Namespace)
	if err != nil {
		return err
	}
	version, _ := argocd.ParseVersion(options.ArgoCDVersion) // run has checked it
	stamp(output, version)
	return write(stdout, result)
}

// ArgoCDVersion returns X.Y of the Argo CD that runs this program, or nothing if it cannot tell.
// Argo CD does not pass it on, so it is read from the executable.
func ArgoCDVersion() string {
	if version := os.Getenv("REHOOK_ARGOCD_VERSION"); version != "" {
		return version
	}
	for _, executable := range []string{fmt.Sprintf("/proc/%d/exe", os.Getppid()), sidecarServer} {
		if info, err := buildinfo.ReadFile(executable); err == nil {
			if version := argoCDVersionOf(info); version != "" {
				return version
			}
		}
	}
	return ""
}

const argoCDModule = "github.com/argoproj/argo-cd/"

// argoCDVersionOf prefers the version that Argo CD's build stamps in to that of its module.
func argoCDVersionOf(info *debug.BuildInfo) string {
	var stamped, module string
	for _, setting := range info.Settings {
		if setting.Key == "-ldflags" {
			stamped = submatch(regexp.QuoteMeta(argoCDModule)+`v\d+/common\.version=v?(\d+\.\d+)`, setting.Value)
		}
	}
	for _, linked := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if strings.HasPrefix(linked.Path, argoCDModule) {
			// A pseudo-version with no tag before it says X.0.0, whatever the release.
			module = cmp.Or(module, submatch(`^v([1-9]\d*\.\d+)\.\d+(?:-rc\d+)?(?:\+.*)?$`, linked.Version))
		}
	}
	return cmp.Or(stamped, module)
}

func submatch(pattern, text string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
