package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// writePatches is the main job under --patches.
func writePatches(cmd *cobra.Command, c pipeline.Config, inputs []yaml.Input) error {
	if err := c.ValidateFolders(); err != nil {
		return err
	}
	result, err := pipeline.Patches(c.Options, inputs...)
	if err != nil && !errors.Is(err, pipeline.ErrFindings) {
		return err
	}
	if err := errors.Join(printFindings(cmd, c, result.Findings), err); err != nil {
		return err
	}
	return writePieces(cmd, c, [][]byte{result.Text}, result.HoldsSecret)
}
