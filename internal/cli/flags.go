package cli

import (
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
)

// optionFlags are rehook's options on one command. They are noted as they are
// parsed and applied over the config file afterwards, so that flags win.
type optionFlags struct {
	flags *pflag.FlagSet
	file  string
	given []func(*pipeline.Config) error
}

func addOptionFlags(cmd *cobra.Command, groups ...[]pipeline.Option) *optionFlags {
	flags := &optionFlags{flags: cmd.Flags()}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&flags.file, "config", "", "read options and overrides from this `FILE`")
	for _, group := range groups {
		for _, option := range group {
			flag := cmd.Flags().VarPF(optionValue{option, flags}, option.Flag, option.Shorthand, option.Usage)
			if option.Value == "" {
				flag.NoOptDefVal = "true"
			}
			choices := option.Choices
			if option.Value == "RULE" {
				choices = finding.IDs()
			}
			if choices != nil {
				// It fails only for a flag that does not exist.
				_ = cmd.RegisterFlagCompletionFunc(option.Flag,
					cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
			}
		}
	}
	return flags
}

// config returns the config file's options with the flags over them.
func (f *optionFlags) config() (pipeline.Config, error) {
	c, err := f.readFile()
	if err != nil {
		return c, err
	}
	return f.over(c)
}

// hostConfig is config for a host, where only flags say where the output goes.
func (f *optionFlags) hostConfig() (pipeline.Config, error) {
	c, err := f.readFile()
	if err != nil {
		return c, err
	}
	c.Output, c.OutputDir = "", ""
	// The other folder keys only describe what --output-dir asks for.
	if !f.flags.Changed("output-dir") {
		c.Folders = pipeline.Folders{}
	}
	return f.over(c)
}

func (f *optionFlags) readFile() (pipeline.Config, error) {
	if f.file == "" {
		return pipeline.Config{}, nil
	}
	data, err := os.ReadFile(f.file)
	if err != nil {
		return pipeline.Config{}, err
	}
	return pipeline.ParseConfig(f.file, data)
}

func (f *optionFlags) over(c pipeline.Config) (pipeline.Config, error) {
	for _, set := range f.given {
		if err := set(&c); err != nil {
			return c, err
		}
	}
	// Only the commands that render a chart have this flag of Helm's.
	if version := f.flags.Lookup("kube-version"); version != nil {
		c.Options = pipeline.WithKubeVersion(c.Options, version.Value.String())
	}
	return c, c.Validate()
}

type optionValue struct {
	option pipeline.Option
	flags  *optionFlags
}

func (v optionValue) Set(value string) error {
	set := func(c *pipeline.Config) error { return v.option.Set(c, value) }
	v.flags.given = append(v.flags.given, set)
	return set(&pipeline.Config{})
}

func (v optionValue) String() string { return "" }

func (v optionValue) Type() string {
	if v.option.Value == "" {
		return "bool"
	}
	return v.option.Value
}
