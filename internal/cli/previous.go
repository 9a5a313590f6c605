package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/previous"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// renderChart renders a chart, with the values of the previous output if a path is given.
// The options that it returns know the chart's changing fields.
func renderChart(ctx context.Context, renderer volatile.Renderer, request volatile.Request, options pipeline.Options, path string) (yaml.Input, pipeline.Options, error) {
	probed, err := volatile.Probe(ctx, renderer, request)
	input, options := yaml.Input{Name: "chart", Data: probed.Manifests}, pipeline.WithChanges(options, probed.Changes)
	if err != nil || path == "" {
		return input, options, err
	}
	carrier := previous.Carrier{Renderer: renderer, Request: request, Printed: map[int]bool{}}
	if carrier.Previous, err = previous.Read(path, probed.Namespace); err != nil {
		return input, options, fmt.Errorf("--previous: %w", err)
	}
	if carrier.Previous == nil {
		probed.Changes.Carried, probed.Changes.NoPrevious = true, path
		return input, options, nil
	}
	if probed.Varies {
		// What the rules leave out was not in the previous output either, and is no news.
		result, err := pipeline.Run(options, input)
		if err != nil && !errors.Is(err, pipeline.ErrFindings) {
			return input, options, err
		}
		for _, m := range result.Manifests() {
			carrier.Printed[m.Place.Line] = true
		}
	}
	manifests, changes, err := carrier.Carry(ctx, probed)
	input.Data = manifests
	return input, pipeline.WithChanges(options, changes), err
}
