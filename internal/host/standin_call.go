package host

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rehook/rehook/internal/engine/argocd"
)

// call is a command line of Helm's, with rehook's parameters taken out.
type call struct {
	argocd.OptIn
	args []string
}

var setFlags = []string{"--set", "--set-string", "--set-file", "--set-literal"}

// parseCall leaves every call as it is that has no parameter of rehook's.
func parseCall(args []string) (call, error) {
	if len(args) == 0 || args[0] != "template" {
		return call{args: args}, nil
	}
	var c call
	values, files := map[string]string{}, map[string]string{}
	for i := 0; i < len(args); i++ {
		flag, assignment, joined := strings.Cut(args[i], "=")
		if !joined && i+1 < len(args) {
			assignment = args[i+1]
		}
		name, value, _ := strings.Cut(assignment, "=")
		if !slices.Contains(setFlags, flag) || !argocd.IsRehookParameter(name) {
			c.args = append(c.args, args[i])
			continue
		}
		if !joined {
			i++
		}
		// Argo CD puts a backslash before each comma.
		if value = strings.ReplaceAll(value, `\,`, ","); flag == "--set-file" {
			files[name] = value
		} else {
			values[name] = value
		}
	}
	if len(values)+len(files) == 0 && slices.ContainsFunc(c.flags().valueFiles, optsIn) {
		return call{}, fmt.Errorf("%s is in the chart's values, where rehook does not obey it; "+
			"add {name: %[1]s, path: %s} to the Application's helm.fileParameters",
			argocd.EnabledParameter, argocd.GuardPath)
	}
	var err error
	if c.OptIn, err = argocd.ReadOptIn(values, files); err != nil || !c.Enabled || c.ConfigFile == "" {
		return c, err
	}
	content, err := os.ReadFile(c.ConfigFile)
	if err == nil && len(content) == 0 {
		err = fmt.Errorf("%s is empty", c.ConfigFile)
	}
	if err != nil {
		return call{}, fmt.Errorf("the file parameter %s: %w", argocd.ConfigParameter, err)
	}
	c.Options[ConfigKey] = string(content)
	return c, nil
}

// helmFlags is what rehook reads of Helm's own flags.
type helmFlags struct {
	kubeVersion             string
	name, namespace         string
	valueFiles, apiVersions []string
}

func (c call) flags() helmFlags {
	var f helmFlags
	flags := pflag.NewFlagSet("helm", pflag.ContinueOnError)
	flags.Usage = func() {}
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.StringVarP(&f.namespace, "namespace", "n", "", "")
	flags.StringSliceVarP(&f.valueFiles, "values", "f", nil, "")
	flags.StringSliceVarP(&f.apiVersions, "api-versions", "a", nil, "")
	flags.StringVar(&f.kubeVersion, "kube-version", "", "")
	// Argo CD used to pass the name this way.
	flags.StringVar(&f.name, "name-template", "", "")
	// An unknown flag is taken to have a value, so Argo CD's switches must be known.
	for _, name := range []string{"include-crds", "skip-tests", "skip-schema-validation"} {
		flags.Bool(name, false, "")
	}
	_ = flags.Parse(c.args[1:]) // Helm reports what is wrong
	if flags.NArg() == 2 {
		f.name = cmp.Or(f.name, flags.Arg(0))
	}
	return f
}
