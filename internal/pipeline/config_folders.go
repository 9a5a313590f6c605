package pipeline

import (
	"errors"

	"github.com/rehook/rehook/internal/output/fluxdir"
	"github.com/rehook/rehook/internal/yaml"
)

// Folders are the options for writing a folder.
type Folders struct {
	OutputDir     string        `yaml:"outputDir"`
	FluxSource    string        `yaml:"fluxSource"`
	FluxPath      string        `yaml:"fluxPath"`
	FluxName      string        `yaml:"fluxName"`
	FluxNamespace string        `yaml:"fluxNamespace"`
	FluxInterval  string        `yaml:"fluxInterval"`
	FluxTimeout   string        `yaml:"fluxTimeout"`
	FluxSpec      yaml.Fragment `yaml:"fluxSpec"`
}

// FolderOptions sets them one by one.
var FolderOptions = []Option{
	{Key: "outputDir", Flag: "output-dir", Value: "DIR",
		Usage: "write a file for each object; with --engine flux, in a folder for each stage, with the " +
			"Kustomizations that chain them",
		Set: text(func(c *Config) *string { return &c.OutputDir })},
	{Key: "fluxSource", Flag: "flux-source", Value: "KIND/NAME",
		Usage: "the source that holds DIR, with .NAMESPACE if it is elsewhere (default GitRepository/flux-system)",
		Set:   text(func(c *Config) *string { return &c.FluxSource })},
	{Key: "fluxPath", Flag: "flux-path", Value: "PATH",
		Usage: "where DIR is in that source (default: its path in the git checkout)",
		Set:   text(func(c *Config) *string { return &c.FluxPath })},
	{Key: "fluxName", Flag: "flux-name", Value: "NAME",
		Usage: "starts each Kustomization's name (default: the namespace and the release's name)",
		Set:   text(func(c *Config) *string { return &c.FluxName })},
	{Key: "fluxNamespace", Flag: "flux-namespace", Value: "NS",
		Usage: "the namespace of the Kustomizations (default flux-system)",
		Set:   text(func(c *Config) *string { return &c.FluxNamespace })},
	{Key: "fluxInterval", Flag: "flux-interval", Value: "DURATION",
		Usage: "how often Flux reconciles them (default 10m)",
		Set:   text(func(c *Config) *string { return &c.FluxInterval })},
	{Key: "fluxTimeout", Flag: "flux-timeout", Value: "DURATION",
		Usage: "how long Flux waits for a stage before it retries (default 5m)",
		Set:   text(func(c *Config) *string { return &c.FluxTimeout })},
	{Key: "fluxSpec", Flag: "flux-spec", Value: "YAML",
		Usage: "more of a Kustomization's spec, such as postBuild or decryption, for the stages (default: what " +
			"DIR has)",
		Set: text(func(c *Config) *yaml.Fragment { return &c.FluxSpec })},
}

// FluxOptions returns the options of the folder writer.
func (c Config) FluxOptions() fluxdir.Options {
	return fluxdir.Options{
		Source: c.FluxSource, Path: c.FluxPath, Name: c.FluxName, Namespace: c.FluxNamespace,
		Interval: c.FluxInterval, Timeout: c.FluxTimeout, Spec: c.FluxSpec,
		ReleaseName: c.ReleaseName, Wait: c.Wait != nil && *c.Wait,
	}
}

// ValidateFolders reports the first folder option that is not valid, or would have no effect.
func (c Config) ValidateFolders() error {
	switch {
	case c.Folders == Folders{}, c.OutputDir == "" && c.Event != "":
		return nil
	case c.OutputDir == "":
		return errors.New("the --flux-* options describe the folders of --output-dir, which is not set")
	case c.Output != "":
		return errors.New("option outputDir: it excludes --output")
	case c.Event != "":
		return errors.New("option outputDir: the engine would apply the hooks of --event at once; print them with " +
			"--output-dir=\"\" and apply them by hand")
	case !Target(c.Options).Supports.StageFolders && c.Folders != Folders{OutputDir: c.OutputDir}:
		return errors.New("the --flux-* options work only with the engine flux")
	case !Target(c.Options).Supports.StageFolders:
		return nil
	}
	return c.FluxOptions().Validate()
}
