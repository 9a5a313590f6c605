package cli

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// argument is one release of check or explain, or the error that reading it gave.
type argument struct {
	check.Source
	err error
}

// sources returns the config and the releases that the arguments name.
// One that cannot be read does not stop the others.
func (i inspection) sources(cmd *cobra.Command, args []string) (pipeline.Config, []argument, error) {
	c, chart, err := i.read(cmd, args)
	if err != nil {
		return c, nil, err
	}
	if chart != nil {
		return c, []argument{{Source: *chart}}, nil
	}
	var all []argument
	for n := range max(len(args), 1) {
		arg, one := args[n:min(n+1, len(args))], argument{Source: check.Source{Name: stdinName}}
		if len(arg) > 0 && arg[0] != "-" {
			one.Name, one.File = arg[0], arg[0]
		}
		if one.Inputs, one.err = readInputs(cmd, arg, i.file); !holdsSeveralRenders(one.Inputs) {
			all = append(all, one)
			continue
		}
		for _, input := range one.Inputs {
			all = append(all, argument{
				Source: check.Source{Name: input.Name, File: input.Name, Inputs: []yaml.Input{input}},
			})
		}
	}
	return c, all, nil
}

// named puts the name of a release of manifests before an error that lacks it.
func (a argument) named(err error) error {
	if a.Chart != nil || strings.Contains(err.Error(), a.Name) {
		return err
	}
	return fmt.Errorf("%s: %w", a.Name, err)
}

// holdsSeveralRenders tells a folder of releases from `helm template --output-dir`, which writes a file for each
// template.
func holdsSeveralRenders(inputs []yaml.Input) bool {
	renders := 0
	for _, input := range inputs {
		var first []byte
		for line := range bytes.Lines(input.Data) {
			if !bytes.HasPrefix(line, []byte("# Source: ")) {
				continue
			}
			if first == nil {
				first = line
			} else if !bytes.Equal(line, first) {
				renders++
				break
			}
		}
	}
	return renders > 1
}
