package host

import (
	"bytes"
	"cmp"
	"io"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// PostRender transforms what Helm has rendered. Helm may be about to install the
// result itself, so an engine other than Helm must be asked for.
func PostRender(options pipeline.Options, stdout, stderr io.Writer, inputs ...yaml.Input) error {
	options.Engine = cmp.Or(options.Engine, engine.Helm)
	if options.Engine == engine.Helm && len(inputs) == 1 {
		// Helm 3 sends nothing for a chart that has only hooks, and must be able to install it.
		// Helm may take an empty answer for a failure.
		options.AllowEmpty = true
		if len(bytes.TrimSpace(inputs[0].Data)) == 0 {
			inputs = []yaml.Input{{Name: inputs[0].Name, Data: []byte("# Helm sent its post-renderer no objects.\n")}}
		}
	}
	return Transform(options, stdout, stderr, inputs...)
}
