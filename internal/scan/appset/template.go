package appset

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"
)

// object is a JSON object. Parameters and templates have whatever shape their author gives them.
type object = map[string]any

// language is one of an ApplicationSet's two ways to fill in a text.
type language struct {
	// goTemplate is nil for the older {{name}} form.
	goTemplate *template.Template
	// parsed holds the templates by their text: each is used for every application.
	parsed map[string]*template.Template
}

func newLanguage(isGo bool, options []string) (*language, error) {
	if !isGo {
		return &language{}, nil
	}
	for _, option := range options {
		if !slices.Contains([]string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"},
			option) {
			return nil, fmt.Errorf("goTemplateOptions has no option %q", option)
		}
	}
	l := &language{parsed: map[string]*template.Template{}}
	l.goTemplate = template.New("template").Option(options...).Funcs(functions()).Funcs(template.FuncMap{
		"tpl": l.tpl(),
	})
	return l, nil
}

var placeholder = regexp.MustCompile(`(?s)\{\{(.*?)\}\}`)

func (l *language) text(text string, parameters object) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	if l.goTemplate != nil {
		return l.execute(text, parameters)
	}
	return placeholder.ReplaceAllStringFunc(text, func(tag string) string {
		if value, ok := parameters[strings.TrimSpace(tag[2:len(tag)-2])].(string); ok {
			return value
		}
		return tag
	}), nil
}

func (l *language) execute(text string, data any) (string, error) {
	if l.parsed[text] == nil {
		own, err := l.goTemplate.Clone()
		if err == nil {
			own, err = own.Parse(text)
		}
		if err != nil {
			return "", err
		}
		l.parsed[text] = own
	}
	var out strings.Builder
	err := l.parsed[text].Execute(&out, data)
	return out.String(), err
}

func (l *language) tpl() func(string, any) (string, error) {
	const deepest = 3 // as in the controller
	depth := 0
	return func(text string, data any) (string, error) {
		if depth == deepest {
			return "", errors.New("tpl calls itself too often")
		}
		depth++
		defer func() { depth-- }()
		out, err := l.execute(text, data)
		return strings.ReplaceAll(out, "<no value>", ""), err
	}
}

// fill returns a copy of a JSON value with every text filled in, keys too.
// As in the controller, a key whose value is null is lost, even in valuesObject.
func (l *language) fill(value any, parameters object) (any, error) {
	var err error
	switch value := value.(type) {
	case string:
		return l.text(value, parameters)
	case []any:
		filled := make([]any, len(value))
		for i, item := range value {
			if filled[i], err = l.fill(item, parameters); err != nil {
				return nil, err
			}
		}
		return filled, nil
	case object:
		filled := make(object, len(value))
		for key, item := range value {
			if item == nil {
				continue
			}
			if key, err = l.text(key, parameters); err != nil {
				return nil, err
			}
			if filled[key], err = l.fill(item, parameters); err != nil {
				return nil, err
			}
		}
		return filled, nil
	}
	return value, nil
}

// functions are the controller's. None reads the environment or the network.
var functions = sync.OnceValue(func() template.FuncMap {
	all := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(all, name)
	}
	// Running out of memory would end the scan of the other applications too.
	steps := all["untilStep"].(func(int, int, int) []int)
	untilStep := func(start, stop, step int) ([]int, error) {
		if step != 0 && (stop-start)/step > most {
			return nil, fmt.Errorf("it counts further than %d", most)
		}
		return steps(start, stop, step), nil
	}
	all["untilStep"] = untilStep
	all["until"] = func(count int) ([]int, error) { return untilStep(0, count, cmp.Compare(count, 0)) }
	all["normalize"], all["slugify"] = normalize, slugify
	all["toYaml"] = func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	}
	all["fromYaml"] = func(text string) (object, error) {
		value := object{}
		err := yaml.Unmarshal([]byte(text), &value)
		return value, err
	}
	all["fromYamlArray"] = func(text string) ([]any, error) {
		value := []any{}
		err := yaml.Unmarshal([]byte(text), &value)
		return value, err
	}
	return all
})

var notInNames = regexp.MustCompile(`[^-a-z0-9.]`)

// normalize makes a DNS name of a text.
func normalize(text string) string {
	const longest = 253
	name := notInNames.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

// slugSettings guards the slug package's options, which are variables.
var slugSettings sync.Mutex

// slugify takes [LENGTH [WHOLE-WORDS]] TEXT.
func slugify(args ...any) (string, error) {
	length, wholeWords, text, ok := 50, true, "", true
	for i := 0; i < len(args) && ok; i++ {
		switch i {
		case len(args) - 1:
			text, ok = args[i].(string)
		case 0:
			length, ok = args[i].(int)
		case 1:
			wholeWords, ok = args[i].(bool)
		}
	}
	if !ok {
		return "", errors.New("its arguments are a length, a boolean and a text")
	}
	slugSettings.Lock()
	defer slugSettings.Unlock()
	slug.MaxLength, slug.EnableSmartTruncate = length, wholeWords
	return slug.Make(normalize(text)), nil
}
