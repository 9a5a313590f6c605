package finding

import (
	"strings"
	"unicode"
)

// Option is one of rehook's options with its value, as a remedy names it.
type Option struct {
	// Key is the option's name in the config file. Value is empty where the user must choose one.
	Key, Value string
}

// The options that remedies name.
var (
	Exact            = Option{"exact", "true"}
	Wait             = Option{"wait", "true"}
	NoWait           = Option{"wait", "false"}
	AllowEmpty       = Option{"allowEmpty", "true"}
	NativeSidecars   = Option{"sidecars", "native"}
	NoSidecars       = Option{"sidecars", "off"}
	InstallLifecycle = Option{"lifecycle", "install"}
	UpgradeLifecycle = Option{"lifecycle", "upgrade"}
	ArgoCDEngine     = Option{"engine", "argocd"}
	ArgoCDVersion    = Option{"argocdVersion", "X.Y"}
	OutputDir        = Option{"outputDir", "DIR"}
	Namespace        = Option{Key: "namespace"}
	ReleaseName      = Option{Key: "releaseName"}
	MinTTL           = Option{Key: "minTTL"}
)

const acceptKey, disableKey = "accept", "disable"

// Accept is the option that lets a run go on despite a rule's findings.
func Accept(rule string) Option { return Option{acceptKey, rule} }

// Disable is the option that turns a rule off.
func Disable(rule string) Option { return Option{disableKey, rule} }

// IsAccept reports whether the option accepts a risk, which only a person may decide.
func (o Option) IsAccept() bool { return o.Key == acceptKey }

// Arguments returns the option as it stands on a command line.
func (o Option) Arguments() []string {
	flag, afterLower := "--", false
	for _, r := range o.Key {
		if afterLower && unicode.IsUpper(r) {
			flag += "-"
		}
		flag, afterLower = flag+string(unicode.ToLower(r)), unicode.IsLower(r)
	}
	switch o.Value {
	case "", "true":
		return []string{flag}
	case "false":
		return []string{flag + "=false"}
	}
	return []string{flag, o.Value}
}

func (o Option) String() string { return strings.Join(o.Arguments(), " ") }

// Host is the way in which a user gives rehook its options.
type Host int

// The ways.
const (
	CommandLine    Host = iota
	HelmParameters      // rehook.* in an Application
	ConfigKeys          // a functionConfig
)

// Spell names options as the host takes them, for the middle of a sentence.
func (h Host) Spell(options ...Option) string {
	var all []string
	for _, o := range options {
		switch {
		case h == CommandLine || o == OutputDir:
			all = append(all, "`"+o.String()+"`")
		case h == HelmParameters:
			all = append(all, "the parameter `"+strings.TrimSuffix("rehook."+o.Key+"="+o.Value, "=")+"`")
		case o.Key == acceptKey || o.Key == disableKey:
			all = append(all, "the key `"+o.Key+": ["+o.Value+"]`")
		default:
			all = append(all, "the key `"+strings.TrimSuffix(o.Key+": "+o.Value, ": ")+"`")
		}
	}
	return strings.Join(all, " and ")
}

// Words is a text that names options, which each host spells in its own way.
type Words struct {
	Text    string
	Options []Option
}

// Say takes a text with one %s for each option.
func Say(text string, options ...Option) Words { return Words{text, options} }

// For returns the text for a host.
func (w Words) For(host Host) string {
	var spelt []string
	for _, option := range w.Options {
		spelt = append(spelt, host.Spell(option))
	}
	return fill(w.Text, spelt)
}

// fill puts the parts in the place of each %s. Unlike fmt, it leaves any other % in a user's text alone.
func fill(text string, parts []string) string {
	var out strings.Builder
	for _, part := range parts {
		before, after, found := strings.Cut(text, "%s")
		if !found {
			break
		}
		out.WriteString(before + part)
		text = after
	}
	return out.String() + text
}
