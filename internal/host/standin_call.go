package host

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rehook/rehook/internal/release"
)

// call is a command line of Helm's, with rehook's parameters taken out.
type call struct {
	args       []string
	parameters map[string]string
	enabled    bool
}

var setFlags = []string{"--set", "--set-string", "--set-file", "--set-literal"}

// parseCall leaves every call as it is that has no parameter of rehook's.
func parseCall(args []string) (call, error) {
	if len(args) == 0 || args[0] != "template" {
		return call{args: args}, nil
	}
	c := call{parameters: map[string]string{}}
	var files []string
	for i := 0; i < len(args); i++ {
		flag, assignment, joined := strings.Cut(args[i], "=")
		if !joined && i+1 < len(args) {
			assignment = args[i+1]
		}
		name, value, _ := strings.Cut(assignment, "=")
		if !slices.Contains(setFlags, flag) || !seemsOurs(name) {
			c.args = append(c.args, args[i])
			continue
		}
		key, isOurs := strings.CutPrefix(name, Prefix)
		if !isOurs {
			return call{}, fmt.Errorf("the parameter %q is misspelt: rehook's start with %q, as in %s", name, Prefix, optIn)
		}
		if !joined {
			i++
		}
		c.parameters[key] = unescape(key, value)
		if flag == "--set-file" {
			files = append(files, key)
		}
	}
	var err error
	if c.enabled, err = isEnabled(c.parameters, c.flags().valueFiles); err != nil || !c.enabled {
		return c, err
	}
	delete(c.parameters, enabledKey)
	for _, key := range files {
		if key != ConfigKey {
			return call{}, fmt.Errorf("the parameter %s cannot be a file parameter; only %s can", Prefix+key, Prefix+ConfigKey)
		}
		content, err := os.ReadFile(c.parameters[key])
		if err == nil && len(content) == 0 {
			err = fmt.Errorf("%s is empty", c.parameters[key])
		}
		if err != nil {
			return call{}, fmt.Errorf("the file parameter %s: %w", Prefix+key, err)
		}
		c.parameters[key] = string(content)
	}
	return c, nil
}

// unescape undoes the backslash that Argo CD puts before each comma, and takes the braces off a list.
func unescape(key, value string) string {
	if key != ConfigKey && strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value[1 : len(value)-1]
	}
	return strings.ReplaceAll(value, `\,`, ",")
}

// seemsOurs also finds a parameter with capitals, spaces or another separator.
func seemsOurs(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return strings.HasPrefix(name, Prefix) || misspeltOptIn().MatchString(name)
}

var misspeltOptIn = release.Pattern(`^re-?hooks?(\W*|_)(enabled?)?$`)

// helmFlags is what rehook reads of Helm's own flags.
type helmFlags struct {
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
