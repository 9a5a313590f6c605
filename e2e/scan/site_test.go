package scan

import (
	"bytes"
	"cmp"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
)

// site is an Argo CD with the stand-in and the plugin, and one server for git, charts and OCI.
type site struct {
	*testbed.Bed
	// host serves /git, /charts (with a password), /files and the registry, all with TLS.
	host string
	// served holds the folders git, charts and files.
	served string
	user   testbed.Environment
	// standIn is the folder that comes first on the repo server's PATH.
	standIn string
}

func TestScan(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a test bed")
	}
	for _, version := range must.Get(programs.ParseArgoCDVersions(os.Getenv("REHOOK_E2E_ARGOCD")))(t) {
		t.Run(string(version), func(t *testing.T) {
			s := startSite(t, version)
			// It reads every Application of the cluster, so it comes before the others add theirs.
			t.Run("fix", s.fix)
			t.Run("adopt", s.adopt)
			t.Run("sources", s.sources)
			t.Run("generators", s.generators)
			t.Run("differential", s.differential)
		})
	}
}

func startSite(t *testing.T, version programs.ArgoCDVersion) site {
	s := site{served: t.TempDir()}
	bin := cmp.Or(os.Getenv("REHOOK_E2E_BIN"), t.TempDir())
	if os.Getenv("REHOOK_E2E_BIN") == "" {
		must.Get(rehook.Build(t.Context(), "rehook", bin))(t)
		must.Get(rehook.Build(t.Context(), "helm-rehook", bin))(t)
	}
	standIn := t.TempDir()
	must.Succeed(t, os.Symlink(filepath.Join(bin, "rehook"), filepath.Join(standIn, "helm")))
	s.standIn = standIn
	path := []string{standIn}
	if version.AtLeast(3, 5) {
		path = append(path, must.Get(programs.Helm4.Ensure(t.Context()))(t).Bin())
	}
	trust := s.serve(t)
	plugin := `{apiVersion: argoproj.io/v1alpha1, kind: ConfigManagementPlugin, metadata: {name: rehook}, spec: ` +
		`{generate: {command: [helm-rehook, cmp]}}}`
	s.Bed = must.Get(testbed.Start(t.Context(), testbed.Options{
		ArgoCD: version, ApplicationSets: true, LogDir: os.Getenv("REHOOK_E2E_LOGS"),
		RepoServer: testbed.Environment{Path: path, Env: trust},
		Plugins: []testbed.Plugin{
			{Config: plugin, Environment: testbed.Environment{Path: []string{bin}, Env: trust}},
		},
	}))(t)
	t.Cleanup(s.Stop)

	home := t.TempDir()
	s.user = testbed.Environment{Path: []string{
		bin,
	}, Env: append(trust, "HOME="+home, "HOST="+s.host, "SERVED="+s.served, "ARGOCD="+string(version))}
	s.run(t, home, `
		git config --global user.name e2e
		git config --global user.email e2e@localhost
		git config --global init.defaultBranch main
		helm plugin install "$1"
		kubectl -n argocd patch configmap argocd-cm -p '{"data": {"kustomize.buildOptions": "--enable-helm"}}'`,
		helmPlugin(t, bin))
	return s
}

func helmPlugin(t *testing.T, bin string) string {
	dir := t.TempDir()
	write(t, dir, map[string]string{
		"plugin.yaml": "{name: rehook, version: 0.0.0, command: " + filepath.Join(bin, "helm-rehook") + "}",
	})
	return dir
}

// serve returns the variables with which git and Go programs trust the server.
func (s *site) serve(t *testing.T) (trust []string) {
	quiet := log.New(io.Discard, "", 0)
	files := http.FileServer(http.Dir(s.served))
	mux := http.NewServeMux()
	mux.Handle("/v2/", registry.New(registry.Logger(quiet)))
	mux.Handle("/files/", files)
	mux.HandleFunc("/charts/", func(w http.ResponseWriter, r *http.Request) {
		if name, password, _ := r.BasicAuth(); name != "user" || password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		files.ServeHTTP(w, r)
	})
	mux.Handle("/git/", &cgi.Handler{
		Path: must.Get(exec.LookPath("git"))(t), Args: []string{"http-backend"}, Logger: quiet, Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + s.served, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=e2e"},
	})
	server := httptest.NewUnstartedServer(mux)
	server.Config.ErrorLog = quiet
	server.StartTLS()
	t.Cleanup(server.Close)
	s.host = server.Listener.Addr().String()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	must.Succeed(t, os.WriteFile(authority,
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return []string{"SSL_CERT_FILE=" + authority, "GIT_SSL_CAINFO=" + authority}
}

// try runs a script as the user, and returns its stdout and its exit code.
func (s site) try(t *testing.T, dir, script string, args ...string) (string, int) {
	t.Helper()
	cmd := s.Command(t.Context(), s.user, "bash",
		append([]string{"-e", "-o", "pipefail", "-c", script, "bash"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		t.Logf("%s\n%s", script, &stderr)
		return string(out), exit.ExitCode()
	}
	must.Succeed(t, err)
	return string(out), 0
}

func (s site) run(t *testing.T, dir, script string, args ...string) string {
	t.Helper()
	out, code := s.try(t, dir, script, args...)
	if code != 0 {
		t.Fatalf("exit code %d:\n%s", code, out)
	}
	return out
}

// publish makes a folder the working tree of a new repository on the server.
func (s site) publish(t *testing.T, dir, name string) {
	t.Helper()
	s.run(t, dir, `
		git init -q --bare "$SERVED/git/$1.git"
		git init -q && git add --all && git commit -qm First
		git remote add origin "https://$HOST/git/$1.git" && git push -q origin main`, name)
}

// folder writes files to a new folder. HOST in them is the server.
func (s site) folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		write(t, dir, map[string]string{name: strings.ReplaceAll(text, "HOST", s.host)})
	}
	return dir
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		must.Succeed(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must.Succeed(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}
