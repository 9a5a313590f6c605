package scan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/rehook/rehook/internal/host"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// applied returns the manifests that the engine gets of a source: behind rehook, if the source has it.
func (w *walk) applied(ctx context.Context, row *Row, release *application.Release) ([]yaml.Input, error) {
	if release.Rehook == nil {
		rendered, err := release.Render(ctx)
		return inputs(rendered), err
	}
	options, err := w.optionsInArgoCD(row, release)
	if err != nil {
		return nil, err
	}
	var rendered application.Rendered
	if release.Tool == application.Helm {
		var probed volatile.Probed
		probed, err = probe(ctx, release, options)
		options = pipeline.WithChanges(options, probed.Changes)
		rendered.Files = []application.File{{Name: application.HelmOutput, Data: probed.Manifests}}
	} else {
		rendered, err = release.Render(ctx)
	}
	if err != nil {
		return nil, err
	}
	var manifests bytes.Buffer
	err = host.TransformForArgoCD(options, &manifests, io.Discard, inputs(rendered)...)
	if errors.Is(err, pipeline.ErrFindings) {
		err = fmt.Errorf("rehook stops on %s, so Argo CD applies nothing; a scan without --show says why", row.Name)
	}
	return []yaml.Input{{Name: "rehook", Data: manifests.Bytes()}}, err
}

func probe(ctx context.Context, release *application.Release, options pipeline.Options) (volatile.Probed, error) {
	chart, err := release.OpenChart(ctx, options.Lifecycle == "upgrade")
	if err != nil {
		return volatile.Probed{}, err
	}
	defer chart.Close()
	return volatile.Probe(ctx, chart, chart.Request)
}
