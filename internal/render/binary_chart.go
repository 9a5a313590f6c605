package render

import (
	"bytes"
	"errors"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rehook/rehook/internal/volatile"
)

// chart is what the text of a chart and its values says about its calls.
type chart struct {
	// templates are named by their paths, since an alias changes a subchart's "# Source:" name.
	templates map[string][]byte
	// parsed is nil if no template names a volatile function.
	parsed *volatile.Templates
	// mayVary is set if any template, printed or not, can reach the clock or a random function.
	mayVary bool
	// pinned returns the files with templates that call no volatile function.
	pinned func() []file
	// tpl can run text from values and other files, which cannot be rewritten.
	callsInValues, clockInValues bool
	includedByValues             volatile.Uses
}

var templateName = regexp.MustCompile(`^(charts/[^/]+/)*templates/`)

func readChart(location string, args []string) (*chart, error) {
	files, err := (&fileReader{left: maxBytes}).readChart(location)
	if err != nil {
		return nil, err
	}
	c := &chart{templates: map[string][]byte{}, pinned: sync.OnceValue(func() []file { return pin(files) })}
	values := append(c.sortFiles(files), valuesIn(args)...)
	for _, text := range c.templates {
		if volatile.Mentions(text) {
			c.parsed = volatile.ReadTemplates(c.templates)
			break
		}
	}
	if c.parsed != nil {
		for name := range c.templates {
			c.mayVary = c.mayVary || c.parsed.UsesOf(name).Has(volatile.Random, volatile.Clock)
		}
	}
	for _, text := range values {
		c.readValues(text)
	}
	return c, nil
}

// sortFiles notes the templates, and returns the other files that tpl may be given.
func (c *chart) sortFiles(files []file) (others [][]byte) {
	for _, f := range files {
		switch name := path.Join("chart", f.name); {
		case templateName.MatchString(f.name):
			c.templates[name] = f.data
		case !strings.Contains(name, "/crds/") && path.Ext(name) != ".md" && path.Ext(name) != ".gotmpl":
			others = append(others, f.data)
		}
	}
	return others
}

// valuesIn returns the arguments, and the files that they name.
func valuesIn(args []string) (texts [][]byte) {
	for _, arg := range args {
		texts = append(texts, []byte(arg))
		for name := range strings.SplitSeq(arg[strings.LastIndex(arg, "=")+1:], ",") {
			if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() < maxBytes &&
				path.Ext(name) != ".tgz" {
				text, _ := os.ReadFile(name) // Helm reports what it cannot read
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func (c *chart) readValues(text []byte) {
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) {
			continue
		}
		for word := range volatile.Words(line) {
			if function, known := volatile.Functions[word]; known {
				c.callsInValues, c.clockInValues = true, c.clockInValues || function.IsClock
			} else if c.parsed != nil {
				c.includedByValues.Add(c.parsed.UsesOf(word), 1)
			}
		}
	}
}

// printedTemplates returns the "# Source:" names of a render.
func printedTemplates(manifests []byte) map[place][]string {
	printed := map[place][]string{}
	for line := range bytes.Lines(manifests) {
		if rest, found := bytes.CutPrefix(line, []byte("# Source: ")); found {
			name := string(bytes.TrimSpace(rest))
			if at := placeOf(name); !slices.Contains(printed[at], name) {
				printed[at] = append(printed[at], name)
			}
		}
	}
	return printed
}

// bySourceNames returns the templates' paths, by the names under which Helm printed them where those can be told.
func (c *chart) bySourceNames(printed map[place][]string) map[string]string {
	named := map[string]string{}
	for name := range c.templates {
		aliases := printed[placeOf(name)]
		if len(aliases) > 1 || placeOf(name).depth > 0 {
			// Subcharts share the names of files. A folder or a package starts with its chart's name.
			aliases = slices.DeleteFunc(slices.Clone(aliases), func(alias string) bool {
				return !strings.HasPrefix(chartOf(name), chartOf(alias))
			})
		}
		if len(aliases) == 0 {
			named[name] = name
		}
		for _, alias := range aliases {
			named[alias] = name
		}
	}
	return named
}

func chartOf(template string) string {
	charts, _, _ := strings.Cut(template, "/templates/")
	return path.Base(charts)
}

// mayCall reports whether the printed templates can reach the clock or a random function, and lookup.
func (c *chart) mayCall(printed map[place][]string) (varies, looksUp bool) {
	if c.parsed == nil {
		return c.callsInValues, false
	}
	uses := c.includedByValues
	for name, text := range c.templates {
		// A template that prints nothing can still leave a value for others.
		if printed[placeOf(name)] != nil ||
			!strings.HasPrefix(path.Base(name), "_") && slices.Contains(slices.Collect(volatile.Words(text)), "set") {
			uses.Add(c.parsed.UsesOf(name), 1)
		}
	}
	return c.callsInValues || uses.Has(volatile.Random, volatile.Clock), uses.Has(volatile.Lookups)
}

// place is a template's name without the names of charts.
type place struct {
	depth int
	file  string
}

func placeOf(name string) place {
	charts, file, _ := strings.Cut(name, "/templates/")
	return place{strings.Count(charts, "/"), file}
}

func pin(files []file) []file {
	files = slices.Clone(files)
	for i, f := range files {
		switch {
		case path.Base(f.name) == "values.schema.json":
			files[i].data = []byte("{}") // the values have passed it
		case templateName.MatchString(f.name) && volatile.Mentions(f.data):
			// What does not parse is a file that Helm ignores.
			if rewritten, err := volatile.Rewrite(f.name, f.data); err == nil {
				files[i].data = rewritten
			}
		}
	}
	return files
}

// packPinned writes a package of the chart whose templates call no volatile function.
func (c *chart) packPinned(name string, cluster []volatile.Object) error {
	out, err := os.Create(name)
	if err != nil {
		return err
	}
	err = pack(out, append(slices.Clip(c.pinned()), file{"templates/_rehook.tpl", volatile.Support(cluster)}))
	return errors.Join(err, out.Close())
}
