package main

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/rehook/rehook/e2e/rehook"
)

// unannounced returns the harm under Argo CD alone with an object that no warning or error of rehook check names.
func (s *site) unannounced(ctx context.Context, c *chart, col column, harms []harm) ([]harm, error) {
	args := []string{"--format", "json", "--fail-on", "never", "--argocd-version", string(s.bed.Options.ArgoCD)}
	text, err := c.output(ctx, filepath.Join(s.bin, "helm-rehook"), "check", args...)
	if err != nil {
		return nil, err
	}
	var report struct {
		Releases []struct{ Findings []rehook.Finding }
	}
	if err := json.Unmarshal([]byte(text), &report); err != nil {
		return nil, err
	}
	named := map[string]bool{}
	for _, release := range report.Releases {
		for _, f := range release.Findings {
			if f.Severity == "note" && (f.OnlyWith == "" || !col.serverSide) {
				continue
			}
			for _, o := range append(f.Related, f.Object) {
				named[o.Kind+"/"+o.Name] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(harms), func(h harm) bool {
		objects := h.objects()
		return len(objects) > 0 && !slices.ContainsFunc(objects, func(object string) bool { return !named[object] })
	}), nil
}
