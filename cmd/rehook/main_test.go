package main

import (
	"os/exec"
	"strings"
	"testing"
)

// Each of these costs milliseconds and megabytes at every start.
func TestLinksNothingHeavy(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(out), "github.com/rehook/rehook/internal/pipeline\n") {
		t.Fatalf("not a list of the program's packages:\n%s", out)
	}
	// Helm's reader of .helmignore needs only the standard library.
	linked := strings.Replace(string(out), "\nhelm.sh/helm/v4/pkg/ignore\n", "\n", 1)
	for _, heavy := range []string{"helm.sh/", "k8s.io/client-go", "k8s.io/api/", "sigs.k8s.io/kustomize/"} {
		if strings.Contains(linked, "\n"+heavy) {
			t.Errorf("rehook links %s", heavy)
		}
	}
}
