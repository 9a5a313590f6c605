package host

import (
	"runtime/debug"
	"testing"
)

func TestArgoCDVersionOf(t *testing.T) {
	argo := func(version string) debug.Module { return debug.Module{Path: argoCDModule + "v3", Version: version} }
	stamp := []debug.BuildSetting{{Key: "-ldflags", Value: "-X " + argoCDModule + "v3/common.version=3.1.8 -X " +
		argoCDModule + "v3/common.kubectlVersion=v0.33.1"}}
	for name, test := range map[string]struct {
		info debug.BuildInfo
		want string
	}{
		"stamped":        {debug.BuildInfo{Main: argo("(devel)"), Settings: stamp}, "3.1"},
		"from a tag":     {debug.BuildInfo{Main: argo("v3.2.0+dirty")}, "3.2"},
		"pseudo-version": {debug.BuildInfo{Main: argo("v3.0.0-20260101000000-0123456789ab")}, ""},
		"as a dependency": {debug.BuildInfo{Deps: []*debug.Module{
			{Path: argoCDModule + "gitops-engine", Version: "v0.7.1"}, new(argo("v3.6.7")),
		}}, "3.6"},
		"another program": {debug.BuildInfo{Main: debug.Module{Path: "example.org/shell", Version: "v3.4.0"}}, ""},
	} {
		if got := argoCDVersionOf(&test.info); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
