package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const folderChart = `{{- range $name, $key := .Values.secrets }}
{{- $live := ternary (lookup "v1" "Secret" $.Release.Namespace $name) dict $.Values.lookup }}
{{- if or $.Release.IsInstall (ne $name "first") }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  {{- if eq $name "first" }}
  annotations: {helm.sh/hook: pre-install}
  {{- end }}
data:
  {{ $key }}: {{ dig "data" $key (randAlphaNum 20 | b64enc) $live | quote }}
{{- end }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  template:
    spec:
      containers: [{name: main, image: {{ quote .Values.image }}, envFrom: [{secretRef: {name: first}}]}]
`

// history is one output folder, with what its user believes of it.
type history struct {
	*testing.T
	*rand.Rand
	dir, out string
	flags    []string
	secrets  map[string]string // the key of each Secret, as the chart's values have it
	inUse    map[string]string // the generated values, by Secret and key
	foreign  map[string]string // the user's own files
	good     map[string]string // the folder after the last run that passed
}

// Whatever happens to a folder, no generated value changes and no file of the user's is touched,
// unless the run stops or is told to go on.
func TestRandomHistoriesOfAFolder(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, seed)
			h.render()
			h.flags = append(h.flags, "--lifecycle="+[]string{"both", "upgrade"}[h.IntN(2)])
			steps := []func(){
				h.render, h.rename, h.renameKey, h.remove, h.seal, h.addForeign, h.otherRelease, h.mistype,
				h.interrupt, h.cutShort,
			}
			for _, i := range h.Perm(len(steps)) {
				steps[i]()
			}
			for range 5 {
				steps[h.IntN(len(steps))]()
			}
		})
	}
}

func newHistory(t *testing.T, seed uint64) *history {
	h := &history{
		T: t, Rand: rand.New(rand.NewPCG(seed, 0)), dir: t.TempDir(), foreign: map[string]string{},
		secrets: map[string]string{"first": "key", "db": "password"},
		flags: []string{
			"--engine=" + []string{"argocd", "flux", "plain"}[seed%3], fmt.Sprint("--set=lookup=", seed%2 == 0),
		},
	}
	if h.out = filepath.Join(h.dir, "out"); seed%3 == 1 {
		h.flags = append(h.flags, "--flux-path=out")
	}
	h.put("../chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}")
	h.put("../chart/templates/all.yaml", folderChart)
	return h
}

func (h *history) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *history) put(name, text string) {
	h.must(os.MkdirAll(filepath.Dir(filepath.Join(h.out, name)), 0o777))
	h.must(os.WriteFile(filepath.Join(h.out, name), []byte(text), 0o600))
}

func (h *history) files() map[string]string {
	files := map[string]string{}
	h.must(os.MkdirAll(h.out, 0o777))
	h.must(fs.WalkDir(os.DirFS(h.out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(h.out, name))
			files[name] = string(text)
		}
		return err
	}))
	return files
}

func (h *history) restore(files map[string]string) {
	h.must(os.RemoveAll(h.out))
	for _, files := range []map[string]string{files, h.foreign} {
		for name, text := range files {
			h.put(name, text)
		}
	}
}

func (h *history) command(name string, flags ...string) *exec.Cmd {
	args := []string{"template", name, "./chart", "-n", "shop", "--previous=out", "--output-dir=out"}
	args = append(args, fmt.Sprint("--set=image=shop:", h.Uint32()))
	for name, key := range h.secrets {
		args = append(args, "--set=secrets."+name+"="+key)
	}
	cmd := exec.CommandContext(h.Context(), "helm-rehook", slices.Concat(args, h.flags, flags)...)
	cmd.Dir = h.dir
	return cmd
}

// run checks what must hold after every run, and reports whether it passed.
func (h *history) run(name string, flags ...string) bool {
	before := h.files()
	said, err := h.command(name, flags...).CombinedOutput()
	verdict, _, _ := strings.Cut(string(said), "\n")
	h.Logf("%s %v %v: %v, %s", name, h.secrets, flags, err, verdict)
	after := h.files()
	for name, text := range h.foreign {
		if after[name] != text {
			h.Fatalf("the user's %s was touched", name)
		}
	}
	if err != nil {
		if !maps.Equal(before, after) {
			h.Fatal("the run stopped, and changed the folder")
		}
		return false
	}
	values := map[string]string{}
	for _, name := range h.secretFiles() {
		found, err := secretValues([]byte(after[name]))
		h.must(err)
		maps.Copy(values, found)
	}
	isTold := slices.Contains(flags, "--accept=lost-value")
	if h.inUse != nil && !isTold && !maps.Equal(values, h.inUse) || len(values) < len(h.secrets) {
		h.Fatalf("the values were %v, and are %v", h.inUse, values)
	}
	h.inUse, h.good = values, after
	return true
}

func (h *history) secretFiles() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.files())), func(name string) bool {
		return !strings.Contains(name, "secret-")
	})
}

func (h *history) render() {
	if !h.run("shop") {
		h.Fatal("a run that loses nothing has stopped")
	}
}

// decide expects the run to stop. Then the user takes the change back, or accepts it.
func (h *history) decide(secrets map[string]string) {
	switch {
	case h.run("shop"):
		h.Fatal("the run has not stopped")
	case h.IntN(2) == 0:
		h.secrets = secrets
		h.restore(h.good)
	case !h.run("shop", "--accept=lost-value"):
		h.Fatal("the run has stopped, though it was told to go on")
	}
}

func (h *history) anySecret() string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.secrets)), func(name string) bool { return name == "first" })[0]
}

func (h *history) rename() {
	before, name := maps.Clone(h.secrets), h.anySecret()
	h.secrets[fmt.Sprint("db", h.Uint32())] = h.secrets[name]
	delete(h.secrets, name)
	h.decide(before)
}

func (h *history) renameKey() {
	before := maps.Clone(h.secrets)
	h.secrets[[]string{"first", h.anySecret()}[h.IntN(2)]] = fmt.Sprint("key", h.Uint32())
	h.decide(before)
}

func (h *history) remove() {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(h.files())), func(name string) bool {
		return h.foreign[name] != "" || !strings.Contains(name, "secret-") && !strings.Contains(name, "deployment-")
	})
	name := names[h.IntN(len(names))]
	if h.must(os.Remove(filepath.Join(h.out, name))); strings.Contains(name, "secret-") {
		h.decide(h.secrets)
	} else {
		h.render()
	}
}

func (h *history) seal() {
	names := h.secretFiles()
	file := names[h.IntN(len(names))]
	_, name, _ := strings.Cut(strings.TrimSuffix(file, ".yaml"), "secret-")
	h.put(file, "{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: "+name+"}}")
	h.decide(h.secrets)
}

func (h *history) addForeign() {
	name := fmt.Sprintf([]string{"notes%d.txt", "release/mine%d.yaml", "configmap-mine%d.yaml"}[h.IntN(3)], h.Uint32())
	h.foreign[name] = fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: mine%d}}", h.Uint32())
	h.put(name, h.foreign[name])
	h.render()
}

func (h *history) otherRelease() {
	if h.run("web", "--accept=lost-value") {
		h.Fatal("a second release has taken the folder")
	}
}

func (h *history) mistype() {
	if h.run("shop", "--previous=outt") {
		h.Fatal("a run with no previous output has replaced the folder")
	}
}

// interrupt ends a run as soon as it starts to write.
func (h *history) interrupt() {
	cmd, done := h.command("shop"), make(chan error, 1)
	signal := []os.Signal{os.Interrupt, os.Kill}[h.IntN(2)]
	h.must(cmd.Start())
	go func() { done <- cmd.Wait() }()
	for len(done) == 0 {
		top, errTop := filepath.Glob(filepath.Join(h.out, ".rehook-*.tmp"))
		below, errBelow := filepath.Glob(filepath.Join(h.out, "*", ".rehook-*.tmp"))
		if h.must(errors.Join(errTop, errBelow)); len(top)+len(below) > 0 {
			_ = cmd.Process.Signal(signal) // it may have ended
			break
		}
		time.Sleep(200 * time.Microsecond)
	}
	<-done
	h.render()
}

// cutShort leaves some files as they were before a run, as a power cut between two renames would.
func (h *history) cutShort() {
	before := h.files()
	h.render()
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if !strings.HasSuffix(name, ".tmp") && h.IntN(2) == 0 {
			h.put(name, before[name])
		}
	}
	h.render()
}
