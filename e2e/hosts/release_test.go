package hosts

import (
	"archive/zip"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
)

// hostOnlyGo compiles for this machine alone, since each other target takes minutes. The others get an empty file.
const hostOnlyGo = `#!/bin/sh
if [ "$1" != build ] || [ "$GOOS/$GOARCH" = ` + runtime.GOOS + "/" + runtime.GOARCH + ` ]; then exec "$REAL_GO" "$@"; fi
while [ "$1" != -o ]; do shift; done
mkdir -p "$(dirname "$2")" && : > "$2"
`

func (u *user) withReleaseTools() *user {
	u.path = append(u.path, must.Get(programs.ReleaseTools.Ensure(u.t.Context()))(u.t).Bin())
	return u
}

func TestWorkflowsPassActionlint(t *testing.T) {
	t.Parallel()
	newUser(t, "3").withReleaseTools().
		run(`cd "$ROOT"; actionlint .github/workflows/*.yaml deploy/pull-request.yaml >&2`)
}

func TestReleaseArchives(t *testing.T) {
	t.Parallel()
	builder := newUser(t, "3").withClone().withReleaseTools()
	builder.write("tools/go", hostOnlyGo)
	builder.env = append(builder.env, "REAL_GO="+builder.run("chmod +x tools/go; command -v go"))
	builder.path = append(builder.path, builder.dir+"/tools")
	version := builder.run(`yq .version "$CLONE/plugin.yaml"`)
	builder.run(`cd "$CLONE"; git remote add origin https://git.example.org/platform/rehook.git; git tag v9.9.9`)
	release := `cd "$CLONE"; ` + block(t, "hosts.md", "step: archives")
	if _, err := builder.try(release); err == nil ||
		!strings.Contains(err.Error(), "must have the version of the tag") {
		t.Errorf("a tag that is not the plugins' version gave %v", err)
	}
	builder.run(`cd "$CLONE"; git tag -d v9.9.9; git tag v` + version + "\n" + release)
	dist := builder.run(`echo "$CLONE/dist"`)

	common := strings.Fields(
		builder.run(`cd "$CLONE"; git ls-files ':(glob)*.md' LICENSE plugin.* post-renderer deploy docs`))
	for _, target := range []string{
		"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64", "windows_amd64", "windows_arm64",
	} {
		folder := "rehook_" + version + "_" + target
		archive, suffix := folder+".tar.gz", ""
		if strings.HasPrefix(target, "windows") {
			archive, suffix = folder+".zip", ".exe"
		}
		var want []string
		for _, name := range append([]string{
			"bin/rehook" + suffix, "bin/helm-rehook" + suffix, "post-renderer/bin/rehook" + suffix,
		}, common...) {
			want = append(want, folder+"/"+name)
		}
		slices.Sort(want)
		if diff := cmp.Diff(want, builder.archived(filepath.Join(dist, archive))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", archive, diff)
		}
		wantText(t, builder.run(`cat "$CLONE/dist/checksums.txt"`), archive)
	}

	for helm := range helms {
		u := newUser(t, helm)
		// An archive must work where there is no Go.
		u.write("no-go/go", "#!/bin/sh\nexit 1\n")
		u.path, u.env = append(u.path, u.dir+"/no-go"), append(u.env, "DIST="+dist)
		u.run(`chmod +x no-go/go; cp "$DIST"/checksums.txt "$DIST"/*_` + runtime.GOOS + "_" +
			runtime.GOARCH + `.tar.gz .`)
		wantText(t, u.follow("hosts.md", "unpack"), "rehook v"+version+"\n")
		u.wantPlugin()
		wantText(t, u.run(`helm template shop ./shop | rehook_*/bin/rehook`), "argocd.argoproj.io/hook: PostDelete")
		if helm == "4" {
			u.env = append(u.env, "REHOOK="+strings.TrimSuffix(u.run(`echo "$PWD"/rehook_*/`), "/"))
			u.wantPostRenderer()
		}
	}
}

// archived returns the sorted names in an archive.
func (u *user) archived(archive string) (names []string) {
	if filepath.Ext(archive) != ".zip" {
		return slices.Sorted(strings.FieldsSeq(u.run("tar -tzf " + archive)))
	}
	zipped := must.Get(zip.OpenReader(archive))(u.t)
	defer func() { _ = zipped.Close() }()
	for _, file := range zipped.File {
		names = append(names, file.Name)
	}
	slices.Sort(names)
	return names
}
