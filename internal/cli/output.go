package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/output/fluxdir"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/previous"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// transformAndWrite is the main job: findings on stderr, and manifests where the config says.
func transformAndWrite(cmd *cobra.Command, c pipeline.Config, inputs []yaml.Input) error {
	if c.ToFile = target(c) != ""; c.Patches {
		return writePatches(cmd, c, inputs)
	}
	result, err := transformAndReport(cmd, c, inputs)
	if err != nil {
		return err
	}
	return writeManifests(cmd, c, result)
}

// target returns the file or folder that the output goes to, or "" for stdout, a device or a pipe.
func target(c pipeline.Config) string {
	if info, err := os.Stat(c.Output); c.Output != "" && c.Output != "-" && (err != nil || info.Mode().IsRegular()) {
		return c.Output
	}
	return c.OutputDir
}

func transformAndReport(cmd *cobra.Command, c pipeline.Config, inputs []yaml.Input) (pipeline.Result, error) {
	if err := c.ValidateFolders(); err != nil {
		return pipeline.Result{}, err
	}
	if c.OutputDir != "" {
		// The folders keep the order that this rule would report as lost.
		c.Disable = append(slices.Clip(c.Disable), finding.RuleSingleStream)
	}
	result, err := pipeline.Run(c.Options, inputs...)
	if err != nil && !errors.Is(err, pipeline.ErrFindings) {
		return result, err
	}
	if err == nil {
		err = guardSealed(c, &result)
	}
	if err == nil {
		// The run has passed, so these warnings do not fail it even under --strict.
		c.Strict = false
		result.Add(slices.Concat(secretsInFiles(c, result), fluxCollisions(c, result))...)
	}
	return result, errors.Join(printFindings(cmd, c, result.Findings), err)
}

// guardSealed stops a run that would write plain text over an encrypted Secret.
func guardSealed(c pipeline.Config, result *pipeline.Result) error {
	if target(c) == "" {
		return nil
	}
	objects, err := result.Output(result.Namespace)
	if err != nil {
		return err
	}
	result.Add(previous.Unsealed(target(c), objects)...)
	if slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Fails(c.Strict) }) {
		return pipeline.ErrFindings
	}
	return nil
}

func fluxCollisions(c pipeline.Config, result pipeline.Result) []finding.Difference {
	if c.OutputDir == "" || !pipeline.Target(c.Options).Supports.StageFolders {
		return nil
	}
	output, err := result.Output(c.Namespace)
	if err != nil {
		return nil // writing reports it
	}
	return fluxdir.Collisions(c.OutputDir, output, c.FluxOptions())
}

func printFindings(cmd *cobra.Command, c pipeline.Config, findings []finding.Finding) error {
	if c.Quiet {
		findings = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !f.Fails(c.Strict) })
	}
	if c.Findings == "json" {
		return output.JSON(cmd.ErrOrStderr(), findings)
	}
	if err := output.Text(cmd.ErrOrStderr(), findings, c.Host); err != nil {
		return err
	}
	_, err := io.WriteString(cmd.ErrOrStderr(), output.Refusal(findings, c.Strict, c.Host))
	return err
}

func writeManifests(cmd *cobra.Command, c pipeline.Config, result pipeline.Result) error {
	if c.OutputDir != "" {
		objects, err := result.Output(c.Namespace)
		if err != nil {
			return err
		}
		if !pipeline.Target(c.Options).Supports.StageFolders {
			folder := output.Folder{Path: c.OutputDir, ReleaseName: c.ReleaseName}
			return folder.WriteObjects(objects, c.Engine == engine.Plain)
		}
		return fluxdir.Write(c.OutputDir, objects, c.FluxOptions())
	}
	pieces, err := result.Pieces()
	if err != nil {
		return err
	}
	isSecret := c.Output != "" && slices.ContainsFunc(result.Manifests(), release.HoldsSecretValue)
	return writePieces(cmd, c, pieces, isSecret)
}

func writePieces(cmd *cobra.Command, c pipeline.Config, pieces [][]byte, isSecret bool) error {
	if c.Output != "" && c.Output != "-" {
		return output.File{Path: c.Output, Data: bytes.Join(pieces, nil), Secret: isSecret}.Write()
	}
	out := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	for _, piece := range pieces {
		_, _ = out.Write(piece) // Flush returns the first error
	}
	if err := out.Flush(); err != nil {
		return fmt.Errorf("writing the manifests: %w", err)
	}
	return nil
}
