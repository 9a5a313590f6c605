package rehook

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/manifest"
)

// Check runs rehook check on manifests for a namespace.
func (b Binary) Check(
	ctx context.Context, namespace string, manifests manifest.Stream, args ...string,
) ([]Finding, error) {
	cmd := child.Command(ctx, string(b),
		slices.Concat([]string{"check", "-n", namespace, "--format", "json", "--fail-on", "never"}, args)...)
	cmd.Stdin = strings.NewReader(manifests.String())
	text, err := child.Output(cmd)
	if err != nil {
		return nil, err
	}
	var report struct {
		Releases []struct {
			Findings []Finding `json:"findings"`
		} `json:"releases"`
	}
	if err := json.Unmarshal([]byte(text), &report); err != nil {
		return nil, err
	}
	if len(report.Releases) != 1 {
		return nil, fmt.Errorf("rehook check reports %d releases for one", len(report.Releases))
	}
	return report.Releases[0].Findings, nil
}
