package changing

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
)

// decided matches what rehook writes because of changing fields: pointers, digests, and names that end in one.
var decided = regexp.MustCompile(
	`- /[-\w~./]+|rehook/(inputs|digest): ['"]?[0-9a-f,]+|digest: "?[0-9a-f]{32}|seed-x+-\w+`)

// The stand-in rewrites the chart's text where helm rehook template replaces functions.
func TestTheStandInFindsWhatTheSDKFinds(t *testing.T) {
	bin, standIn := install(t)
	generated := must.Get(checkout.Path("testdata", "charts", "generated"))(t)
	for major, program := range map[string]programs.Program{"3": programs.Kubernetes, "4": programs.Helm4} {
		path := strings.Join([]string{standIn, must.Get(program.Ensure(t.Context()))(t).Bin()},
			string(os.PathListSeparator))
		for _, chart := range []string{generated, "testdata/shop"} {
			run := func(program string, args ...string) []string {
				cmd := child.Command(t.Context(), program, slices.Concat([]string{
					"template", "shop", chart, "-n", "shop", "--set", "keep=true,user=admin,tag=1",
				}, args)...)
				cmd.Env = append(os.Environ(), "PATH="+path, "TZ=Asia/Tokyo", "REHOOK_ARGOCD_VERSION=3.6")
				// Only the hosts inside Argo CD write the mark, and have it ignored.
				output := strings.ReplaceAll(must.Get(child.Output(cmd))(t),
					"- /metadata/annotations/rehook~1filtered-by", "")
				found := decided.FindAllString(output, -1)
				slices.Sort(found)
				return slices.Compact(found)
			}
			want := run(filepath.Join(bin, "helm-rehook"), "--helm-version", major, "--exact",
				"--argocd-version", "3.6")
			got := run(filepath.Join(standIn, "helm"), "--set", "rehook.enabled=true", "--set", "rehook.exact=true")
			if len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("Helm %s, %s: the stand-in gives\n%q\nand helm rehook template\n%q", major, chart, got, want)
			}
		}
	}
}
