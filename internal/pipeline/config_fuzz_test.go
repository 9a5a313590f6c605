package pipeline

import (
	"bytes"
	"strings"
	"testing"

	"github.com/rehook/rehook/internal/yaml"
)

// installJob gets a helper under the option exact.
const installJob = `# Source: shop/charts/db/templates/seed.yaml
apiVersion: batch/v1
kind: Job
metadata: {name: seed, labels: {app: shop}, annotations: {helm.sh/hook: post-install}}
spec: {template: {spec: {containers: [{name: main, image: seed}]}}}
`

// FuzzParse checks that an error names the file, and that a config which is accepted gives objects that parse.
func FuzzParse(f *testing.F) {
	for _, options := range []string{
		"namespace: shop\nargocdVersion: 2.10\nminTTL: 900\naccept: [ttl]",
		"exact: true\nhelperLabels: {team: 1}\nhelperAnnotations: 'a: b'\nhelperResources: {limits: {cpu: 1}}",
		"exact: true\nopenshift: true\nhelperPatch: {spec: {template: {metadata: {labels: " +
			"{a: b}}, spec: {securityContext: null}}}}\nhelperContainerPatch: {env: [{name: A}]}",
		"overrides:\n- {match: {subchart: 'd*', template: '*.yaml', labels: " +
			"'app=shop,!b'}, weight: -1, deadline: 9, deletePolicy: [hook-failed], reason: why}",
		"overrides:\n- {match: {labels: {app: shop}, event: post-install}, events: [pre-upgrade], run: on-change}",
		"engine: flux\noutputDir: out\nfluxSpec: {postBuild: {substitute: {a: b}}, patches: [{target: {}}]}",
	} {
		f.Add([]byte(head + options))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := ParseConfig("c.yaml", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c.yaml:") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		if c.ValidateFolders() != nil {
			return
		}
		result, err := Run(c.Options, yaml.Input{Name: "in", Data: []byte(installJob)})
		if err != nil {
			return
		}
		pieces, err := result.Pieces()
		if err != nil {
			t.Fatal(err)
		}
		output := bytes.Join(pieces, nil)
		if _, err := yaml.Read(yaml.ParseAll, yaml.Input{Name: "output", Data: output}); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	})
}
