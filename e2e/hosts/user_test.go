package hosts

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
)

var helms = map[string]programs.Program{"3": programs.Kubernetes, "4": programs.Helm4}

// user is someone at a shell outside the checkout, with the example chart in ./shop and no Helm plugins.
type user struct {
	t    *testing.T
	dir  string
	path []string
	env  []string
}

func newUser(t *testing.T, helm string) *user {
	t.Helper()
	if testing.Short() {
		t.Skip("needs real programs")
	}
	home := t.TempDir()
	u := &user{t: t, dir: t.TempDir(), env: []string{
		"HELM_DATA_HOME=" + home + "/data", "HELM_CONFIG_HOME=" + home + "/config",
		"HELM_CACHE_HOME=" + home + "/cache",
		"KUBECONFIG=" + home + "/none", "ROOT=" + must.Get(checkout.Path())(t),
	}}
	u.path = []string{
		must.Get(helms[helm].Ensure(t.Context()))(t).Bin(), must.Get(programs.Kubernetes.Ensure(t.Context()))(t).Bin(),
	}
	u.run(`cp -R "$ROOT/testdata/charts/shop" .`)
	return u
}

// withRehook puts both programs on PATH.
func (u *user) withRehook() *user {
	u.path = append(u.path, must.Get(binaries())(u.t))
	return u
}

// withPostRenderer installs the Helm 4 plugin without building it again.
func (u *user) withPostRenderer() *user {
	u.run(`mkdir -p "$HELM_DATA_HOME/plugins/rehook/bin" && cd "$HELM_DATA_HOME/plugins/rehook"
		cp "$ROOT/post-renderer/plugin.yaml" . && ln -s "$(command -v rehook)" bin/`)
	return u
}

func (u *user) try(script string) (string, error) {
	cmd := child.Command(u.t.Context(), "bash", "-e", "-o", "pipefail", "-c", script)
	cmd.Dir = u.dir
	cmd.Env = slices.Concat(os.Environ(), u.env, []string{
		"PATH=" + strings.Join(u.path, ":") + ":" + os.Getenv("PATH"),
	})
	return child.Output(cmd)
}

func (u *user) run(script string) string {
	u.t.Helper()
	return must.Get(u.try(script))(u.t)
}

func (u *user) write(name, content string) {
	u.t.Helper()
	path := filepath.Join(u.dir, name)
	must.Succeed(u.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must.Succeed(u.t, os.WriteFile(path, []byte(content), 0o644))
}

// follow runs a step of the manual.
func (u *user) follow(page, step string) string {
	u.t.Helper()
	return u.run(block(u.t, page, "step: "+step))
}

// block returns the code that follows a comment on a page of the manual.
func block(t *testing.T, page, comment string) string {
	t.Helper()
	return must.Get(checkout.Block(page, comment))(t)
}

// objects returns each object in one spelling, by KIND/NAME, without what only some hosts annotate.
func objects(t *testing.T, manifests string) map[string]string {
	t.Helper()
	all := map[string]string{}
	for decoder := kyaml.NewDecoder(strings.NewReader(manifests)); ; {
		var document kyaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		must.Succeed(t, err)
		node := kyaml.NewRNode(document.Content[0])
		if node.IsNilOrEmpty() {
			continue
		}
		annotations := node.GetAnnotations()
		for key := range annotations {
			if strings.HasPrefix(key, "rehook/warning.") || key == "rehook/filtered-by" {
				delete(annotations, key)
			}
		}
		must.Succeed(t, node.SetAnnotations(annotations))
		key := node.GetKind() + "/" + node.GetName()
		if all[key] != "" {
			t.Errorf("%s is there twice", key)
		}
		all[key] = string(must.Get(yaml.JSONToYAML(must.Get(node.MarshalJSON())(t)))(t))
	}
	if len(all) == 0 {
		t.Fatalf("no objects in %q", manifests)
	}
	return all
}

func wantSameObjects(t *testing.T, what, want, got string) {
	t.Helper()
	if diff := cmp.Diff(objects(t, want), objects(t, got)); diff != "" {
		t.Errorf("%s differs (-want +got):\n%s", what, diff)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// read decodes a part of a file.
func read[T any](u *user, query, file string) (value T) {
	u.t.Helper()
	must.Succeed(u.t, json.Unmarshal([]byte(u.run(`yq -e -o json '`+query+`' `+file)), &value))
	return value
}
