package host

import (
	"cmp"
	"debug/buildinfo"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"strings"
)

// sidecarServer is where the repo server's pod puts a copy of Argo CD for its plugins.
const sidecarServer = "/var/run/argocd/argocd-cmp-server"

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
