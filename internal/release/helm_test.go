package release_test

import (
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v3/pkg/action"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/kube"
	kubefake "helm.sh/helm/v3/pkg/kube/fake"
	helmrelease "helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/storage"
	"helm.sh/helm/v3/pkg/storage/driver"
	"pgregory.net/rapid"

	"github.com/rehook/rehook/internal/property"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// recorder is a cluster that notes which hook Helm builds to create it.
type recorder struct {
	kubefake.PrintingKubeClient
	built   string
	created []string
}

func (r *recorder) Build(manifest io.Reader, _ bool) (kube.ResourceList, error) {
	text, err := io.ReadAll(manifest)
	r.built = string(text)
	return nil, err
}

func (r *recorder) Create(kube.ResourceList) (*kube.Result, error) {
	if strings.Contains(r.built, "helm.sh/hook:") {
		r.created = append(r.created, idOf(r.built))
	}
	return &kube.Result{}, nil
}

func idOf(manifest string) string {
	_, rest, _ := strings.Cut(manifest, "id: ")
	return strings.Fields(rest)[0]
}

func annotationList(words ...string) *rapid.Generator[string] {
	word := rapid.Custom(func(t *rapid.T) string {
		word := rapid.SampledFrom(words).Draw(t, "word")
		return rapid.SampledFrom([]string{word, word, " " + word, word + " ", strings.ToUpper(word)}).Draw(t,
			"spelling")
	})
	return rapid.Map(rapid.SliceOfN(word, 1, 3), func(list []string) string {
		return fmt.Sprintf("%q", strings.Join(list, ","))
	})
}

func hookManifest(t *rapid.T, id int) string {
	text := fmt.Sprintf("apiVersion: example.org/v1\nkind: %s\nmetadata:\n  name: %s\n  labels:\n    id: hook-%d\n"+
		"  annotations:\n    helm.sh/hook: %s\n",
		rapid.SampledFrom([]string{
			"Job", "Pod", "Secret", "ServiceAccount", "Role", "Widget", "Gadget", "PriorityClass",
		}).Draw(t, "kind"),
		rapid.SampledFrom([]string{"a", "a-b", "ab", "b", "a.b", "z9"}).Draw(t, "name"), id,
		annotationList("pre-install", "pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete",
			"post-delete",
			"pre-rollback", "post-rollback", "test", "test-success", "test-failure", "crd-install",
			"").Draw(t, "events"))
	if rapid.Bool().Draw(t, "weighted") {
		text += "    helm.sh/hook-weight: " + rapid.SampledFrom([]string{
			`"1"`, `"-5"`, `'+2'`, `" 3"`, `"1.5"`, `"010"`, `""`, `"x"`, `"99999999999999999999"`,
			"1", "-1", "010", "0x10", "2.0", "1.5", "1e3", "1e7", "1_0", "null", "true", "+4",
		}).Draw(t, "weight") + "\n"
	}
	if rapid.Bool().Draw(t, "with policy") {
		text += "    helm.sh/hook-delete-policy: " + annotationList("before-hook-creation", "hook-succeeded",
			"hook-failed", "never", "").Draw(t, "policies") + "\n"
	}
	return text
}

// TestReadsHooksAsHelmDoes takes random hooks through the Helm SDK's own
// install, upgrade, test, rollback and uninstall.
func TestReadsHooksAsHelmDoes(t *testing.T) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard) // Helm logs each unknown event
	property.Check(t, 200, func(t *rapid.T) {
		var manifests []string
		for id := range rapid.IntRange(1, 12).Draw(t, "hooks") {
			manifests = append(manifests, hookManifest(t, id))
		}
		text := []byte(strings.Join(manifests, "---\n"))
		s, err := yaml.Read(yaml.ParseAll, yaml.Input{Name: "hooks", Data: text})
		if err != nil {
			t.Fatal(err)
		}
		model, err := release.Load(s, "shop")
		if err != nil {
			t.Fatal(err)
		}
		var want []string
		for _, event := range []release.Events{
			release.PreInstall, release.PostInstall, release.PreUpgrade, release.PostUpgrade, release.Test,
			release.PreRollback, release.PostRollback, release.PreDelete, release.PostDelete,
		} {
			for _, hook := range model.Timeline(event) {
				want = append(want, hook.Label("id"))
			}
		}
		hooks, created := runHelm(t, text)
		// Helm runs a hook twice if it lists an event twice; once is all that an engine can do.
		if diff := cmp.Diff(slices.Compact(created), slices.Compact(want)); diff != "" {
			t.Errorf("order (-helm +rehook):\n%s", diff)
		}
		read := map[string]release.HelmHook{}
		for _, o := range model.Select(func(o *release.Object) bool { return o.Helm().Events != 0 }) {
			read[o.Label("id")] = o.Helm()
		}
		if diff := cmp.Diff(hooks, read); diff != "" {
			t.Errorf("hooks (-helm +rehook):\n%s", diff)
		}
	})
}

func runHelm(t *rapid.T, template []byte) (map[string]release.HelmHook, []string) {
	cluster := &recorder{PrintingKubeClient: kubefake.PrintingKubeClient{Out: io.Discard}}
	config := &action.Configuration{
		Releases: storage.Init(driver.NewMemory()), KubeClient: cluster,
		Capabilities: chartutil.DefaultCapabilities, Log: func(string, ...any) {},
	}
	hooksChart := &chart.Chart{
		Metadata:  &chart.Metadata{APIVersion: "v2", Name: "shop", Version: "1.0.0"},
		Templates: []*chart.File{{Name: "templates/hooks.yaml", Data: template}},
	}
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	install := action.NewInstall(config)
	install.ReleaseName, install.Namespace = "shop", "shop"
	installed, err := install.Run(hooksChart, nil)
	must(err)
	_, err = action.NewUpgrade(config).Run("shop", hooksChart, nil)
	must(err)
	_, err = action.NewReleaseTesting(config).Run("shop")
	must(err)
	must(action.NewRollback(config).Run("shop"))
	_, err = action.NewUninstall(config).Run("shop")
	must(err)

	hooks := map[string]release.HelmHook{}
	for _, hook := range installed.Hooks {
		read := release.HelmHook{Declared: true, Weight: hook.Weight}
		for _, name := range hook.Events {
			event, err := release.ParseEvent(name.String())
			must(err)
			read.Events |= event
		}
		if len(hook.DeletePolicies) == 0 {
			read.Policies = release.BeforeCreation // Helm fills this in only when the hook runs
		}
		for _, policy := range hook.DeletePolicies {
			read.Policies |= map[helmrelease.HookDeletePolicy]release.Policies{
				helmrelease.HookBeforeHookCreation: release.BeforeCreation,
				helmrelease.HookSucceeded:          release.Succeeded,
				helmrelease.HookFailed:             release.Failed,
			}[policy]
		}
		hooks[idOf(hook.Manifest)] = read
	}
	return hooks, cluster.created
}
