package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// WriteRelease does for scan what template does for a chart, and the filter for inputs if there is no chart.
func WriteRelease(
	ctx context.Context, findings io.Writer, c pipeline.Config, chart volatile.Renderer, request volatile.Request,
	inputs []yaml.Input,
) (err error) {
	if chart != nil {
		inputs = make([]yaml.Input, 1)
		if inputs[0], c.Options, err = renderChart(ctx, chart, request, c); err != nil {
			return err
		}
	}
	streams := &cobra.Command{}
	streams.SetErr(findings)
	return transformAndWrite(streams, c, inputs)
}
