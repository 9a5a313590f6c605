package hosts

import (
	"os"
	"testing"
)

// withClone gives the user a git repository of the working tree, in $CLONE.
func (u *user) withClone() *user {
	u.env = append(u.env, "CLONE="+u.t.TempDir()+"/rehook.git")
	u.run(`mkdir "$CLONE" && cd "$ROOT"
		tar -c --exclude=./.git --exclude=./bin --exclude=./dist --exclude=./post-renderer/bin . | tar -x -C "$CLONE"
		cd "$CLONE" && git init --quiet && git add . &&
		git -c user.name=e2e -c user.email=e2e@localhost commit --quiet --message=Release`)
	return u
}

// wantPlugin checks the main job through "helm rehook".
func (u *user) wantPlugin() {
	u.t.Helper()
	u.follow("hosts.md", "template")
	wantText(u.t, u.run("cat manifests.yaml"), `greeting: "hi"`, `namespace: "shop"`,
		"argocd.argoproj.io/hook: PostDelete")
	wantText(u.t, u.run("helm __complete rehook template --engine ''"), "argocd\n")
}

func (u *user) wantPostRenderer() {
	u.t.Helper()
	u.follow("hosts.md", "install-post-renderer")
	wantText(u.t, u.run(`helm template shop ./shop -n shop --post-renderer rehook-post-renderer `+
		`--post-renderer-args=--engine=argocd`), "argocd.argoproj.io/hook: PostDelete", "rehook/held: upgrade")
}

func TestPluginInstallsFromGitURL(t *testing.T) {
	for helm, step := range map[string]string{"3": "install-3", "4": "install-4"} {
		t.Run("Helm "+helm, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, helm).withClone()
			u.env = append(u.env, "REHOOK=file://"+u.run(`echo "$CLONE"`))
			u.follow("hosts.md", step)
			u.wantPlugin()
		})
	}
}

func TestInstallFromClone(t *testing.T) {
	t.Parallel()
	u := newUser(t, "4").withClone()
	bin := t.TempDir()
	u.path, u.env = append(u.path, bin), append(u.env, "REHOOK="+u.run(`echo "$CLONE"`), "GOBIN="+bin,
		"GOFLAGS="+os.Getenv("GOFLAGS")+" -buildvcs=true")
	u.follow("hosts.md", "install-4")
	u.wantPlugin()
	u.wantPostRenderer()

	version := u.run(`cd "$CLONE"; ` + block(t, "hosts.md", "step: go"))
	wantText(t, version, "rehook v0.0.0-", u.run(`git -C "$CLONE" rev-parse --short=12 HEAD`))
	wantText(t, u.run(block(t, "hosts.md", "step: completion")+"complete -p rehook"), "__start_rehook")
	wantText(t, u.run("rehook __complete --lifecycle ''"), "upgrade\n")
}
