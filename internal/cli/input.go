package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/render"
	"github.com/rehook/rehook/internal/yaml"
)

const stdinName = render.StdinName

// readInputs reads what the arguments name, or stdin if there are none.
func readInputs(cmd *cobra.Command, args []string, skip ...string) ([]yaml.Input, error) {
	if len(args) == 0 {
		if isTerminal(cmd.InOrStdin()) {
			return nil, errors.New("no input: name a file or pipe manifests in; see " + cmd.CommandPath() + " --help")
		}
		args = []string{"-"}
	}
	tuneCollector()
	return render.ReadFiles(cmd.InOrStdin(), args, skip...)
}

func isTerminal(in io.Reader) bool {
	file, ok := in.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(info, null)
}
