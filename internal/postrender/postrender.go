// Package postrender is the host for Helm's --post-renderer.
package postrender

import (
	"cmp"
	"io"

	"github.com/rehook/rehook/internal/host"
	"github.com/rehook/rehook/transform"
)

// Run transforms what Helm has rendered. Helm may be about to install the
// result itself, so an engine other than Helm must be asked for.
func Run(options transform.Options, stdout, stderr io.Writer, inputs ...transform.Input) error {
	options.Engine = cmp.Or(options.Engine, transform.Helm)
	return host.Transform(options, stdout, stderr, inputs...)
}
