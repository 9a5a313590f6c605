// Package host has what the hosts share. A host is a program that runs rehook and applies its output
// unread: Argo CD, Helm or kustomize.
package host

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// Prefix sets rehook's parameters apart from Helm's in an Application.
const Prefix = argocd.ParameterPrefix

// The parameters that hold a whole config, beside those of [config.Options].
const (
	ConfigKey     = "config"
	ConfigFileKey = "configFile"
)

// Options reads a host's parameters: the config, with single options over it.
// What a config says about where output goes is left out.
func Options(parameters map[string]string, readFile func(name string) ([]byte, error)) (pipeline.Options, error) {
	var c pipeline.Config
	var err error
	switch inline, file := parameters[ConfigKey], parameters[ConfigFileKey]; {
	case inline != "" && file != "":
		err = fmt.Errorf("give %s or %s, not both", ConfigKey, ConfigFileKey)
	case inline != "":
		c, err = pipeline.ParseConfig("the parameter "+ConfigKey, []byte(inline))
	case file != "":
		var data []byte
		if data, err = readFile(file); err == nil {
			c, err = pipeline.ParseConfig(file, data)
		}
	}
	if err != nil {
		return pipeline.Options{}, err
	}
	for _, key := range slices.Sorted(maps.Keys(parameters)) {
		if key == ConfigKey || key == ConfigFileKey {
			continue
		}
		if err := c.Set(key, withoutBraces(key, parameters[key])); err != nil {
			return pipeline.Options{}, err
		}
	}
	c.Host = finding.HelmParameters
	return c.Options, Check(c.Options)
}

// withoutBraces reads a list as Helm's --set writes one. An option that takes YAML needs its braces.
func withoutBraces(key, value string) string {
	takesYAML := func(option pipeline.Option) bool { return option.Key == key && option.Value == "YAML" }
	inside, opens := strings.CutPrefix(value, "{")
	inside, closes := strings.CutSuffix(inside, "}")
	if !opens || !closes || slices.ContainsFunc(pipeline.ConfigOptions, takesYAML) {
		return value
	}
	return inside
}

// Offered returns the options that make sense in a host.
func Offered() []pipeline.Option {
	return slices.DeleteFunc(slices.Clone(pipeline.ConfigOptions), func(option pipeline.Option) bool {
		return option.Key == "event"
	})
}

// Check refuses options that are not valid, or not safe in a host.
func Check(options pipeline.Options) error {
	if options.Event != "" {
		return errors.New("option event: it works only on the command line; here it would replace the release with " +
			"one event's objects")
	}
	return options.Validate()
}

// Transform is the main job in a host whose stderr nobody sees unless it fails.
func Transform(options pipeline.Options, stdout, stderr io.Writer, inputs ...yaml.Input) error {
	result, err := run(options, stderr, inputs)
	if err != nil {
		return err
	}
	return write(stdout, result)
}

func run(options pipeline.Options, stderr io.Writer, inputs []yaml.Input) (pipeline.Result, error) {
	if err := Check(options); err != nil {
		return pipeline.Result{}, err
	}
	options.AnnotateWarnings = true
	result, err := pipeline.Run(options, inputs...)
	Report(stderr, options, result.Findings)
	return result, err
}

func write(stdout io.Writer, result pipeline.Result) error {
	pieces, err := result.Pieces()
	if err == nil {
		_, err = stdout.Write(bytes.Join(pieces, nil))
	}
	return err
}

// Report prints findings, and how to get past one that fails the run.
func Report(stderr io.Writer, options pipeline.Options, findings []finding.Finding) {
	_ = output.Text(stderr, findings, options.Host) // a closed stderr is no reason to fail a sync
	fmt.Fprint(stderr, output.Refusal(findings, options.Strict, options.Host))
}
