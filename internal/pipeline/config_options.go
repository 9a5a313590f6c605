package pipeline

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Option sets one field of a Config from text. Flags and every host's parameters are made from these.
type Option struct {
	Key       string // in the config file and in hosts' parameters
	Flag      string
	Shorthand string
	Value     string   // what the value is called in help; empty for a switch
	Choices   []string // for shell completion
	Usage     string
	Set       func(c *Config, value string) error
}

// ConfigOptions are those that change the transformation, which every host offers.
var ConfigOptions = []Option{
	{Key: "namespace", Flag: "namespace", Shorthand: "n", Value: "NS",
		Usage: "where objects with no namespace will land (default: inferred)",
		Set:   text(func(c *Config) *string { return &c.Namespace })},
	{Key: "engine", Flag: "engine", Value: "ENGINE", Choices: EngineNames(),
		Usage: "what will apply the output: argocd (default), helm, flux or plain",
		Set:   text(func(c *Config) *engine.Engine { return &c.Engine })},
	{Key: "argocdVersion", Flag: "argocd-version", Value: "X.Y",
		Usage: "2.10 or later (default: a current release)",
		Set:   text(func(c *Config) *string { return &c.ArgoCDVersion })},
	{Key: "lifecycle", Flag: "lifecycle", Value: "SIDE", Choices: []string{"both", "install", "upgrade"},
		Usage: "whose hooks to keep: both (default), install or upgrade",
		Set:   text(func(c *Config) *string { return &c.Lifecycle })},
	{Key: "wait", Flag: "wait",
		Usage: "as Helm's --wait: post hooks wait for healthy workloads (default: decided per chart)",
		Set:   toggle(func(c *Config) *bool { c.Wait = new(bool); return c.Wait })},
	{Key: "exact", Flag: "exact",
		Usage: "add helper Jobs where annotations cannot express Helm's behaviour (default: on under Argo CD)",
		Set: func(c *Config, value string) error {
			err := toggle(func(c *Config) *bool { return &c.Exact })(c, value)
			c.AnnotationsOnly = !c.Exact
			return err
		}},
	{Key: "releaseName", Flag: "release-name", Value: "NAME",
		Usage: "names what rehook adds (default: from the chart's labels)",
		Set:   text(func(c *Config) *string { return &c.ReleaseName })},
	{Key: "helperImage", Flag: "helper-image", Value: "IMAGE",
		Usage: "the kubectl image of the helper Jobs",
		Set:   text(func(c *Config) *string { return &c.HelperImage })},
	{Key: "helperLabels", Flag: "helper-labels", Value: "YAML",
		Usage: "labels for the helpers, as {team: shop}",
		Set:   text(func(c *Config) *yaml.Fragment { return &c.HelperLabels })},
	{Key: "helperAnnotations", Flag: "helper-annotations", Value: "YAML",
		Usage: "annotations for the helpers",
		Set:   text(func(c *Config) *yaml.Fragment { return &c.HelperAnnotations })},
	{Key: "helperResources", Flag: "helper-resources", Value: "YAML",
		Usage: "requests and limits for the helpers' containers",
		Set:   text(func(c *Config) *yaml.Fragment { return &c.HelperResources })},
	{Key: "helperPatch", Flag: "helper-patch", Value: "YAML",
		Usage: "a merge patch for each helper Job",
		Set:   text(func(c *Config) *yaml.Fragment { return &c.HelperPatch })},
	{Key: "helperContainerPatch", Flag: "helper-container-patch", Value: "YAML",
		Usage: "a merge patch for each container of the helper Jobs",
		Set:   text(func(c *Config) *yaml.Fragment { return &c.HelperContainerPatch })},
	{Key: "openshift", Flag: "openshift",
		Usage: "give the helpers no user ID, since OpenShift assigns one (default: detected inside Argo CD)",
		Set:   toggle(func(c *Config) *bool { c.OpenShift = new(bool); return c.OpenShift })},
	{Key: "sidecars", Flag: "sidecars", Value: "MODE", Choices: []string{"native", "off"},
		Usage: "keep a mesh's sidecar from holding hook Jobs open: native or off",
		Set:   text(func(c *Config) *string { return &c.Sidecars })},
	{Key: "noHooks", Flag: "no-hooks",
		Usage: "leave every hook out, and report what ordinary objects then lack",
		Set:   toggle(func(c *Config) *bool { return &c.NoHooks })},
	{Key: "event", Flag: "event", Value: "EVENT", Choices: []string{
		"pre-delete", "post-delete", "pre-rollback", "post-rollback", "test",
	},
		Usage: "print only the objects of pre-delete, post-delete, pre-rollback, post-rollback or test, to " +
			"apply by hand",
		Set: text(func(c *Config) *string { return &c.Event })},
	{Key: "minTTL", Flag: "min-ttl", Value: "SECONDS",
		Usage: "the floor for a hook Job's TTL (default 600)",
		Set: func(c *Config, value string) error {
			seconds, err := strconv.Atoi(value)
			if c.MinTTL = &seconds; err != nil {
				return errors.New("it must be a whole number")
			}
			return nil
		}},
	{Key: "accept", Flag: "accept", Value: "RULE",
		Usage: "go on despite this rule's findings (repeatable)",
		Set:   list(func(c *Config) *[]string { return &c.Accept })},
	{Key: "disable", Flag: "disable", Value: "RULE",
		Usage: "turn this rule off (repeatable)",
		Set:   list(func(c *Config) *[]string { return &c.Disable })},
	{Key: "strict", Flag: "strict",
		Usage: "fail on warnings too",
		Set:   toggle(func(c *Config) *bool { return &c.Strict })},
	{Key: "allowEmpty", Flag: "allow-empty",
		Usage: "accept input with no objects",
		Set:   toggle(func(c *Config) *bool { return &c.AllowEmpty })},
}

// OutputOptions say where results go. Only the command line has them.
var OutputOptions = []Option{
	{Key: "quiet", Flag: "quiet", Shorthand: "q",
		Usage: "print only the findings that fail the run",
		Set:   toggle(func(c *Config) *bool { return &c.Quiet })},
	{Key: "findings", Flag: "findings", Value: "FORMAT", Choices: []string{"text", "json"},
		Usage: "how findings are printed on stderr: text (default) or json",
		Set:   text(func(c *Config) *string { return &c.Findings })},
	{Key: "output", Flag: "output", Shorthand: "o", Value: "FILE",
		Usage: "write the manifests to this file, atomically, instead of stdout",
		Set:   text(func(c *Config) *string { return &c.Output })},
	{Key: "patches", Flag: "patches",
		Usage: "with --engine helm: print the changes as a Flux HelmRelease's postRenderers, instead of the manifests",
		Set:   toggle(func(c *Config) *bool { return &c.Patches })},
}

// Set sets one of Options by its key.
func (c *Config) Set(key, value string) error {
	for _, option := range ConfigOptions {
		if option.Key == key {
			if err := option.Set(c, value); err != nil {
				return fmt.Errorf("option %s: %w", key, err)
			}
			return nil
		}
	}
	return fmt.Errorf("rehook has no option %q", key)
}

func text[T ~string](field func(*Config) *T) func(*Config, string) error {
	return func(c *Config, value string) error {
		*field(c) = T(value)
		return nil
	}
}

func toggle(field func(*Config) *bool) func(*Config, string) error {
	return func(c *Config, value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("it must be true or false")
		}
		*field(c) = on
		return nil
	}
}

func list(field func(*Config) *[]string) func(*Config, string) error {
	return func(c *Config, value string) error {
		*field(c) = append(*field(c), release.SplitList(value)...)
		return nil
	}
}
