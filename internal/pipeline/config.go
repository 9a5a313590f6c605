package pipeline

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/yaml"
)

// The config file's type. A change of format needs a new version, and this one must still be read.
const (
	ConfigAPIVersion = "rehook/v1"
	ConfigKind       = "RehookConfig"
)

// Config is every option.
type Config struct {
	Options `yaml:",inline"`

	Quiet    bool   `yaml:"quiet"`
	Findings string `yaml:"findings"`
	Output   string `yaml:"output"`
	Patches  bool   `yaml:"patches"`
	Folders  `yaml:",inline"`
	// Previous is the last output, which only a flag of helm rehook template names.
	Previous string `yaml:"-"`
	// MayBeRunning says that the release may be installed even if there is no last output.
	MayBeRunning bool `yaml:"-"`
}

type configFile struct {
	APIVersion string      `yaml:"apiVersion"`
	Kind       string      `yaml:"kind"`
	Metadata   goyaml.Node `yaml:"metadata"` // for kustomize, which needs a name and the function's annotation
	Scan       goyaml.Node `yaml:"scan"`     // scan reads it
	Config     `yaml:",inline"`
}

// Validate reports the first option that is not valid.
func (c Config) Validate() error {
	if c.Findings != "" && c.Findings != "text" && c.Findings != "json" {
		return fmt.Errorf("option findings: %q is not one of text, json", c.Findings)
	}
	if c.Patches && (!Target(c.Options).Supports.Patches || c.Event != "") {
		return errors.New("option patches: it works only with the engine helm, and without the option event")
	}
	return c.Options.Validate()
}

// ParseConfig reads a config file strictly: an unknown or repeated key is an error.
func ParseConfig(name string, data []byte) (Config, error) {
	text, err := yaml.Decode(yaml.Input{Name: name, Data: data})
	if err != nil {
		return Config{}, err
	}
	if err := goyaml.Unmarshal(text, new(goyaml.Node)); err != nil {
		return Config{}, yaml.SyntaxError(name, text, err)
	}
	c, err := parseConfig(text)
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

func parseConfig(text []byte) (Config, error) {
	decoder := goyaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	var f configFile
	err := decoder.Decode(&f)
	var wrongFields *goyaml.TypeError
	if err != nil && !errors.Is(err, io.EOF) && !errors.As(err, &wrongFields) {
		return Config{}, errors.New("invalid YAML: " + strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if f.APIVersion != ConfigAPIVersion || f.Kind != ConfigKind {
		if wrongFields == nil || !strings.Contains(wrongFields.Errors[0], "already defined") {
			return Config{}, fmt.Errorf("this release of rehook reads a config with apiVersion: %s and kind: %s",
				ConfigAPIVersion, ConfigKind)
		}
	}
	if wrongFields != nil {
		return Config{}, errors.New(plainWords(wrongFields.Errors[0]))
	}
	// Options.Exact cannot tell false from absent.
	var given struct {
		Exact *bool `yaml:"exact"`
	}
	if err := goyaml.Unmarshal(text, &given); err != nil {
		return Config{}, err
	}
	f.AnnotationsOnly = given.Exact != nil && !*given.Exact
	for {
		var next goyaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return f.Config, f.Validate()
		} else if err != nil || next.Content[0].Tag != yaml.NullTag {
			return Config{}, errors.New("the config must be a single document")
		}
	}
}

var (
	unknownField = regexp.MustCompile(`field (.*) not found in type .*`)
	wrongType    = regexp.MustCompile(`cannot unmarshal !!\w+ (?:\x60.*\x60 )?into (\S+)`)
	quotedValue  = regexp.MustCompile(`cannot unmarshal !!str \x60(?:(?:true|false)\x60 into bool|-?\d+\x60 into int)`)
)

// plainWords rids the decoder's message of Go's type names.
func plainWords(message string) string {
	message = unknownField.ReplaceAllString(message, `unknown key "$1"`)
	message = quotedValue.ReplaceAllString(message, "write the value without quotes")
	return wrongType.ReplaceAllStringFunc(message, func(match string) string {
		switch goType := wrongType.FindStringSubmatch(match)[1]; {
		case strings.HasPrefix(goType, "[]"):
			return "the value must be a list"
		case goType == "bool":
			return "the value must be true or false"
		case goType == "int":
			return "the value must be a whole number"
		case goType == "string" || strings.HasSuffix(goType, "Engine"):
			return "the value must be a single word"
		}
		return "the value must be a map"
	})
}
