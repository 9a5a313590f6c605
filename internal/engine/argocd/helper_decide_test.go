package argocd

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"text/template"
)

// The record is created at second 5.
func liveObject(second int, metadata, more string) string {
	return fmt.Sprintf(`{"metadata": {"creationTimestamp": "2026-01-01T00:00:0%dZ"%s}%s}`, second, metadata, more)
}

// confirms runs the helper's template as kubectl does.
func confirms(t *testing.T, postInstall bool, record string, objects []string) bool {
	t.Helper()
	items := append([]string{liveObject(5, "", `, "data": {`+record+`}`)}, objects...)
	var list map[string]any
	if err := json.Unmarshal([]byte(`{"items": [`+strings.Join(items, ",")+`]}`), &list); err != nil {
		t.Fatal(err)
	}
	flags := HelperOwner{Release: "shop"}.Decide(nil, postInstall)[1].flags
	text := strings.TrimPrefix(flags[len(flags)-1], "--output=go-template=")
	return template.Must(template.New("").Parse(text)).Execute(io.Discard, list) == nil
}

func TestOnlyTheRightGuessIsConfirmed(t *testing.T) {
	const own = `, "labels": {"app.kubernetes.io/managed-by": "rehook"}`
	digest := func(second int) string { return liveObject(second, own, `, "data": {"record": "rehook-shop-sync"}`) }
	annotated := func(key string) string { return liveObject(1, `, "annotations": {"`+key+`": "x"}`, "") }
	workload := func(generation int, status string) string {
		return liveObject(1, fmt.Sprint(`, "generation": `, generation),
			`, "spec": {"replicas": 1}, "status": {`+status+`}`)
	}
	old, fresh, unready := liveObject(1, "", ""), liveObject(7, "", ""), workload(1, "")
	for name, test := range map[string]struct {
		objects     []string
		recorded    string
		postInstall bool
		want        string
	}{
		"an empty namespace":              {want: "install"},
		"Argo CD alone":                   {objects: []string{old}, want: "upgrade"},
		"in the record's second":          {objects: []string{digest(5)}, want: "upgrade"},
		"a released marker":               {objects: []string{liveObject(1, own, `, "data": {}`)}, want: "upgrade"},
		"a retry":                         {objects: []string{digest(7), fresh}, recorded: "install", want: "install"},
		"a retry under Replace":           {objects: []string{digest(7), fresh}, want: "install"},
		"a retry of an adoption":          {objects: []string{digest(7), old}, want: "upgrade"},
		"a retry keeps an answer":         {objects: []string{digest(7), old}, recorded: "install", want: "install"},
		"installed without helpers since": {objects: []string{fresh}, recorded: "install", want: "upgrade"},
		"installed by a version with no record since": {
			objects: []string{liveObject(7, own, `, "data": {}`)}, recorded: "install", want: "upgrade",
		},
		"kept":          {objects: []string{annotated("helm.sh/resource-policy")}, want: "install"},
		"a hook":        {objects: []string{annotated("helm.sh/hook"), annotated(hookAnnotation)}, want: "install"},
		"being deleted": {objects: []string{liveObject(1, `, "deletionTimestamp": "now"`, "")}, want: "install"},

		"never ready":                 {objects: []string{unready, old}, postInstall: true, want: "install"},
		"never ready, and no Job due": {objects: []string{unready}, want: "upgrade"},
		"never ready, under rehook":   {objects: []string{digest(1), unready}, postInstall: true, want: "upgrade"},
		"never ready, under Helm": {
			objects: []string{unready, annotated("meta.helm.sh/release-name")}, postInstall: true, want: "upgrade",
		},
		"ready":   {objects: []string{workload(1, `"readyReplicas": 1`)}, postInstall: true, want: "upgrade"},
		"changed": {objects: []string{workload(2, "")}, postInstall: true, want: "upgrade"},
		"ready once": {
			objects:     []string{workload(1, `"conditions": [{}, {"reason": "NewReplicaSetAvailable"}]`)},
			postInstall: true, want: "upgrade",
		},
	} {
		for _, guess := range []string{"install", "upgrade"} {
			record := fmt.Sprintf(`"guess": %q`, guess)
			if test.recorded != "" {
				record += fmt.Sprintf(`, "answer": %q`, test.recorded)
			}
			if got := confirms(t, test.postInstall, record, test.objects); got != (guess == test.want) {
				t.Errorf("%s: it is an %s, and the guess %s is confirmed: %t", name, test.want, guess, got)
			}
		}
	}
}
