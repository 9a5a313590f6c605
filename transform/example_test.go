package transform_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/rehook/rehook/transform"
)

const migration = `apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
spec:
  ttlSecondsAfterFinished: 0
`

func ExampleRun() {
	result, err := transform.Run(
		transform.Options{Namespace: "shop", ArgoCDVersion: "2.13"},
		transform.Input{Name: "shop.yaml", Data: []byte(migration)},
	)
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		fmt.Printf("%s: %s: %s\n", f.Severity, f.Object, f.Message)
	}
	fmt.Print(string(result.Manifests))
	// Output:
	// note: Job/migrate: TTL raised to 600 seconds, so that Argo CD sees the Job finish.
	// apiVersion: batch/v1
	// kind: Job
	// metadata:
	//   name: migrate
	//   annotations:
	//     argocd.argoproj.io/hook: PreSync
	//     argocd.argoproj.io/sync-wave: "0"
	//     argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
	// spec:
	//   ttlSecondsAfterFinished: 600
	// ---
	// apiVersion: v1
	// kind: ConfigMap
	// metadata:
	//   name: rehook-migrate-hooks
	//   labels:
	//     app.kubernetes.io/managed-by: rehook
	// data:
	//   digest: "14dce433d339628a11b7f81a3d38862e"
}

func ExampleFilter() {
	err := kio.Pipeline{
		Inputs: []kio.Reader{&kio.ByteReader{Reader: strings.NewReader(migration)}},
		Filters: []kio.Filter{transform.Filter{
			Options: transform.Options{Engine: transform.Helm},
			Report:  func(f transform.Finding) { fmt.Println("#", f.Rule) },
		}},
		Outputs: []kio.Writer{kio.ByteWriter{Writer: os.Stdout}},
	}.Execute()
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// # ttl
	// apiVersion: batch/v1
	// kind: Job
	// metadata:
	//   name: migrate
	//   annotations:
	//     helm.sh/hook: pre-install,pre-upgrade
	// spec:
	//   ttlSecondsAfterFinished: 600
}

// Only the rule ttl runs, between filters of one's own. The Job stays a Helm hook.
func ExampleFilter_oneRule() {
	err := kio.Pipeline{
		Inputs: []kio.Reader{&kio.ByteReader{Reader: strings.NewReader(migration)}},
		Filters: []kio.Filter{
			transform.Filter{Rules: []string{"ttl"}},
			kio.FilterAll(yaml.SetLabel("team", "shop")),
		},
		Outputs: []kio.Writer{kio.ByteWriter{Writer: os.Stdout}},
	}.Execute()
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// apiVersion: batch/v1
	// kind: Job
	// metadata:
	//   name: migrate
	//   annotations:
	//     helm.sh/hook: pre-install,pre-upgrade
	//   labels:
	//     team: 'shop'
	// spec:
	//   ttlSecondsAfterFinished: 600
}
