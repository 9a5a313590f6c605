package scan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

// object is any object's fields.
type object = map[string]any

// differential sends generated Applications through the repo server, and ApplicationSets through their
// controller. REHOOK_E2E_SEED and REHOOK_E2E_CASES choose other and more of them.
func (s site) differential(t *testing.T) {
	if !s.Options.ArgoCD.AtLeast(3, 6) {
		t.Skip("the generated sources use fields of Argo CD 3.6")
	}
	seed := must.Get(strconv.ParseUint(cmp.Or(os.Getenv("REHOOK_E2E_SEED"), "1"), 10, 64))(t)
	count := must.Get(strconv.Atoi(cmp.Or(os.Getenv("REHOOK_E2E_CASES"), "32")))(t)
	g := newGenerator(seed)
	var applications, sets []generated
	for i := range count {
		applications = append(applications, g.application(fmt.Sprint("case-", i)))
	}
	for i := range count / 2 {
		sets = append(sets, g.set(fmt.Sprint("drawn-", i)))
	}
	dir := s.folder(t, g.files)
	s.publish(t, dir, "drawn")
	// The controller drops empty blocks only after its first render, so the second one counts.
	s.run(t, dir, `
		kubectl create namespace "$1"
		kubectl -n argocd patch appproject default --type merge -p '{"spec": {"sourceNamespaces": ["*"]}}'
		kubectl create -f clusters.yaml -f apps`, testbed.TenantNamespace)
	s.awaitRefreshed(t, count)
	s.run(t, dir, `
		kubectl annotate applications -A -l drawn argocd.argoproj.io/refresh=normal
		kubectl create -f sets`)
	live := s.awaitRefreshed(t, count)
	version := must.Get(s.Client.Discovery().ServerVersion())(t).GitVersion + "-eks-a737599"

	// show returns scan's objects by kind and name, or nil if it refuses.
	show := func(t *testing.T, c generated) map[string]object {
		out, code := s.try(t, dir, `helm-rehook scan "$1" --show "$2" --kube-version "$3"`, c.file, c.name, version)
		if code != 0 {
			return nil
		}
		return byName(t, strings.Split("\n"+out, "\n---\n"))
	}
	compare := func(kind string, cases []generated, engine func(*testing.T, generated) (map[string]object, string)) {
		rendered := 0
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				want, failure := engine(t, c)
				got := show(t, c)
				if diff := gocmp.Diff(want, got); diff != "" {
					t.Errorf("seed %d (-Argo CD +scan):\n%s%s\n%s", seed, diff, failure, g.describe(c))
				}
				if len(want) > 0 {
					rendered++
				}
			})
		}
		if t.Logf("Argo CD rendered %d of %d %s", rendered, len(cases), kind); rendered < len(cases)/2 {
			t.Errorf("too few %s render for the comparison to tell much", kind)
		}
	}
	compare("Applications", applications, func(t *testing.T, c generated) (map[string]object, string) {
		if failure := condition(live[c.name], "ComparisonError", "InvalidSpecError"); failure != "" {
			return nil, failure
		}
		return byName(t, must.Get(s.Rendered(t.Context(), c.instance))(t)), ""
	})
	compare("ApplicationSets", sets, s.expanded)
}

// awaitRefreshed returns the generated Applications, by name, once the controller is done with each.
func (s site) awaitRefreshed(t *testing.T, count int) map[string]unstructured.Unstructured {
	done := map[string]unstructured.Unstructured{}
	must.Succeed(t, s.AwaitStart("the generated Applications", func() error {
		list, err := s.Dynamic.Resource(testbed.ApplicationResource).
			List(t.Context(), metav1.ListOptions{LabelSelector: "drawn"})
		if err != nil {
			return err
		}
		for _, app := range list.Items {
			status, _, _ := unstructured.NestedString(app.Object, "status", "sync", "status")
			if status != "" && app.GetAnnotations()["argocd.argoproj.io/refresh"] == "" {
				done[app.GetName()] = app
			}
		}
		if len(done) < count {
			return fmt.Errorf("%d are refreshed", len(done))
		}
		return nil
	}))
	return done
}

// expanded returns the Applications of a set, or why the controller refuses it.
func (s site) expanded(t *testing.T, c generated) (applications map[string]object, failure string) {
	resource := testbed.ApplicationResource.GroupVersion().WithResource("applicationsets")
	must.Succeed(t, s.AwaitStart("the ApplicationSet "+c.name, func() error {
		set, err := s.Dynamic.Resource(resource).Namespace(testbed.ArgoCDNamespace).
			Get(t.Context(), c.name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if failure = condition(*set, "ErrorOccurred"); failure == "" && condition(*set, "ResourcesUpToDate") == "" {
			return fmt.Errorf("its status is %v", set.Object["status"])
		}
		return nil
	}))
	var texts []string
	for _, app := range must.Get(s.Dynamic.Resource(testbed.ApplicationResource).
		List(t.Context(), metav1.ListOptions{LabelSelector: "set=" + c.name}))(t).Items {
		texts = append(texts, string(must.Get(app.MarshalJSON())(t)))
	}
	// To scan, a set without Applications is an error too.
	if failure != "" || len(texts) == 0 {
		return nil, failure
	}
	return byName(t, texts), ""
}

// condition returns the message of the first condition of those types that holds.
func condition(o unstructured.Unstructured, types ...string) string {
	conditions, _, _ := unstructured.NestedSlice(o.Object, "status", "conditions")
	for _, c := range conditions {
		if c := c.(object); slices.Contains(types, c["type"].(string)) && c["status"] != "False" {
			return fmt.Sprint(c["type"], ": ", c["message"])
		}
	}
	return ""
}

var serverFields = strings.Fields("uid resourceVersion generation creationTimestamp managedFields ownerReferences")

// byName reads objects without what the controllers and the API server add after a render.
func byName(t *testing.T, texts []string) map[string]object {
	all := map[string]object{}
	for _, text := range texts {
		var o unstructured.Unstructured
		if must.Succeed(t, yaml.Unmarshal([]byte(text), &o.Object)); len(o.Object) == 0 {
			continue
		}
		delete(o.Object, "status")
		metadata := o.Object["metadata"].(object)
		for _, key := range serverFields {
			delete(metadata, key)
		}
		if o.GetNamespace() == destination {
			delete(metadata, "namespace")
		}
		unstructured.RemoveNestedField(metadata, "annotations", "argocd.argoproj.io/tracking-id")
		// The echo chart prints its values as JSON, which a diff shows better as fields.
		if text, _, _ := unstructured.NestedString(o.Object, "data", "values"); text != "" {
			var values object
			must.Succeed(t, json.Unmarshal([]byte(text), &values))
			o.Object["data"].(object)["values"] = []any{values}
		}
		all[o.GetKind()+"/"+o.GetName()] = withoutBlanks(o.Object)
	}
	return all
}

// withoutBlanks drops the empty fields that the controller's types do not write. In values, those count.
func withoutBlanks(o object) object {
	for key, value := range maps.Clone(o) {
		if key == "valuesObject" && value != nil || key == "data" {
			continue
		}
		if inner, ok := value.(object); ok {
			withoutBlanks(inner)
		}
		if slices.Contains([]string{"", "false", "<nil>", "[]", "map[]"}, fmt.Sprint(value)) {
			delete(o, key)
		}
	}
	return o
}
