package hosts

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
)

// buildImage runs the whole Dockerfile with no container engine and no network. In place of the
// golang image stands an empty one, into which this machine's shell, Go and Go's caches are mounted.
// In place of the base image stands one with this machine's C library.
const buildImage = `
buildah() { command buildah --root "$PWD/storage" --runroot "$PWD/run" --storage-driver vfs "$@"; }
go -C "$CLONE" mod download
base=$(buildah from scratch)
for library in $(ldd /usr/bin/env | grep -o '/[^ ]*'); do
	buildah copy --quiet "$base" "$(realpath "$library")" "$library"
done
buildah commit --quiet "$base" localhost/base
base=$(buildah from scratch)
mkdir empty && buildah copy --quiet "$base" empty /tmp
buildah config --env PATH=/goroot/bin:/usr/bin:/bin --env GOCACHE=/cache --env GOMODCACHE=/modules --env GOPROXY=off "$base"
buildah commit --quiet "$base" localhost/go
for dir in /bin /lib /lib64 /usr; do if [ -e $dir ]; then mounts+=(-v "$(realpath $dir):$dir:ro"); fi; done
buildah build --isolation chroot --pull-never --build-arg GO_IMAGE=localhost/go \
	--build-arg BASE_IMAGE=localhost/base --build-arg VERSION=v1.2.3 "${mounts[@]}" \
	-v "$(go env GOROOT):/goroot:ro" -v "$(go env GOCACHE):/cache" -v "$(go env GOMODCACHE):/modules" \
	-f "$CLONE/deploy/Dockerfile" -t localhost/rehook "$CLONE" >&2
buildah push --quiet localhost/rehook oci:layout:rehook
buildah rm --all && buildah rmi --all --force
umoci unpack --rootless --image layout:rehook bundle`

// pod runs containers from the image's own root folder: read-only, with no network, and as a user that it does not
// know.
type pod struct {
	*user
	root    string
	env     []string
	volumes string
}

func (p pod) command(c corev1.Container) *exec.Cmd {
	args := []string{"--ro-bind", p.root, "/", "--unshare-all", "--die-with-parent", "--uid", "1000650000", "--gid",
		"0", "--cap-drop", "ALL", "--clearenv"}
	// A container runtime makes the mount points too.
	mountPoint := func(path string) string {
		must.Succeed(p.t, os.MkdirAll(filepath.Join(p.root, path), 0o755))
		return path
	}
	args = append(args, "--proc", mountPoint("/proc"), "--dev", mountPoint("/dev"), "--chdir",
		filepath.Join("/", c.WorkingDir))
	for _, mount := range c.VolumeMounts {
		args = append(args, "--bind", p.volume(mount.Name), mountPoint(mount.MountPath))
	}
	for _, variable := range p.env {
		name, value, _ := strings.Cut(variable, "=")
		args = append(args, "--setenv", name, value)
	}
	for _, variable := range c.Env {
		args = append(args, "--setenv", variable.Name, variable.Value)
	}
	return child.Command(p.t.Context(), "bwrap", slices.Concat(args, c.Command, c.Args)...)
}

func (p pod) volume(name string) string {
	dir := filepath.Join(p.volumes, name)
	must.Succeed(p.t, os.MkdirAll(dir, 0o755))
	return dir
}

func (p pod) output(c corev1.Container) string {
	p.t.Helper()
	return must.Get(child.Output(p.command(c)))(p.t)
}

func TestImage(t *testing.T) {
	t.Parallel()
	u := newUser(t, "3").withClone()
	for _, tool := range []string{"buildah", "umoci", "bwrap"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Fatalf("install buildah, umoci and bubblewrap, as .ci/run does: %v", err)
		}
	}
	u.run(buildImage)
	p := pod{user: u, root: u.dir + "/bundle/rootfs", env: read[[]string](u, ".process.env",
		"bundle/config.json"), volumes: u.dir + "/volumes"}

	want := "home/argocd/cmp-server/config/plugin.yaml usr/local/bin/helm-rehook usr/local/bin/rehook"
	if got := u.run(`cd bundle/rootfs; find * ! -type d ! -name '*.so*' | LC_ALL=C sort | xargs`); got != want {
		t.Errorf("the image holds %s", got)
	}
	// The sandbox maps its user to the files' owner, so it cannot show this.
	if closed := u.run(`find bundle/rootfs/* ! -perm -o=r -o -perm -u=x ! -perm -o=x`); closed != "" {
		t.Errorf("not open to every user: %s", closed)
	}
	// Kubernetes needs a number to enforce runAsNonRoot.
	wantText(t, u.run(`yq '.config.User' -p json -o yaml layout/blobs/sha256/$(yq -p json -o yaml '.config.digest' \
		layout/blobs/sha256/$(yq -o yaml '.manifests[0].digest' layout/index.json | cut -d: -f2) | cut -d: -f2)`),
		"999")
	entrypoint := read[[]string](u, ".process.args", "bundle/config.json")
	wantText(t, p.output(corev1.Container{Command: entrypoint, Args: []string{"version"}}), "rehook v1.2.3")

	p.wantStandIn()
	p.wantPluginServer()
}

func (p pod) wantStandIn() {
	installer := read[corev1.Container](p.user, ".repoServer.initContainers[0]", `"$ROOT/deploy/stand-in/values.yaml"`)
	wantText(p.t, p.output(installer), "/stand-in/helm is rehook v1.2.3")
	wantText(p.t, p.run(`PATH=`+p.volume("rehook-stand-in")+`:$PATH helm template shop ./shop --set-file `+
		"rehook.enabled=rehook-stand-in-is-missing"), "argocd.argoproj.io/hook: PostDelete")
}

// wantPluginServer starts Argo CD's real plugin server in the image, and then runs the commands that it would.
func (p pod) wantPluginServer() {
	t := p.t
	sidecar := read[corev1.Container](p.user, ".repoServer.extraContainers[0]", `"$ROOT/deploy/plugin/values.yaml"`)
	argoCD := must.Get(programs.ArgoCD3.Program().Ensure(t.Context()))(t).Bin("argocd")
	p.run(`cp ` + argoCD + " " + p.volume("var-files") + `/argocd-cmp-server; cp -R shop ` + p.volume("rehook-tmp"))
	sidecar.Args = []string{"cmp-server"} // the suite's build of Argo CD does not go by its own name
	// The suite's build is static, so a dynamically linked program starts it.
	p.run("cp /usr/bin/env " + p.volume("var-files"))
	sidecar.Command = append([]string{"/var/run/argocd/env"}, sidecar.Command...)
	server := p.command(sidecar)
	server.Stderr = t.Output()
	must.Succeed(t, server.Start())
	ended := make(chan error, 1)
	go func() { ended <- server.Wait() }()
	for socket := p.volume("plugins") + "/rehook.sock"; ; {
		if _, err := os.Stat(socket); err == nil {
			break
		}
		select {
		case err := <-ended:
			t.Fatalf("the plugin server has ended: %v", err)
		case <-time.After(100 * time.Millisecond):
		}
	}
	must.Succeed(t, server.Cancel())
	<-ended

	config := p.root + "/home/argocd/cmp-server/config/plugin.yaml"
	sidecar.Args, sidecar.WorkingDir = nil, "/tmp/shop"
	sidecar.Command = read[[]string](p.user, ".spec.parameters.dynamic.command", config)
	wantText(t, p.output(sidecar), `"name":"valueFiles"`)

	p.write("volumes/rehook-tmp/shop/templates/zone.yaml",
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: zone}, data: {hour: "{{ dateInZone "15:04" 0 `+
			`"Asia/Tokyo" }}"}}`)
	sidecar.Env = []corev1.EnvVar{
		{Name: "ARGOCD_APP_NAME", Value: "shop"}, {Name: "ARGOCD_APP_NAMESPACE", Value: "shop"},
	}
	sidecar.Command = read[[]string](p.user, ".spec.generate.command", config)
	wantText(t, p.output(sidecar), "argocd.argoproj.io/hook: PostDelete", "09:00")
}
