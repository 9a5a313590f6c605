// Package growth generates releases of any size in which objects relate to each
// other, to show that no command costs more than in proportion to its input.
// Its tests count allocations, output and the blocks of code that run; tools/benchmark takes the time.
package growth

import (
	"embed"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

//go:embed shapes
var files embed.FS

// Shape is a release in which the lines between "# repeat" and "# end" stand
// many times, each time with another value for NUMBER.
type Shape struct {
	Name string
	text string
	// first is the first value of NUMBER.
	first int
}

// Shapes has a shape for each way in which rules relate objects to each other.
func Shapes() []Shape {
	var shapes []Shape
	// Embedded files can always be read.
	names, _ := fs.Glob(files, "shapes/*.yaml")
	for _, name := range names {
		text, _ := files.ReadFile(name)
		shapes = append(shapes, Shape{Name: strings.TrimSuffix(path.Base(name), ".yaml"), text: string(text)})
	}
	return shapes
}

// Releases returns one release of about so many objects, and one of ten times as many.
func (s Shape) Releases(objects int) (small, large []byte) {
	const separator = "---\n"
	each := strings.Count(string(s.repeat(1)), separator) - strings.Count(string(s.repeat(0)), separator)
	return s.repeat(objects / each), s.repeat(objects / each * 10)
}

func (s Shape) repeat(times int) []byte {
	var out []byte
	for part := range strings.SplitAfterSeq(s.text, "# end\n") {
		once, repeated, _ := strings.Cut(strings.TrimSuffix(part, "# end\n"), "# repeat\n")
		out = append(out, once...)
		for number := range times {
			out = append(out, strings.ReplaceAll(repeated, "NUMBER", strconv.Itoa(s.first+number))...)
		}
	}
	return out
}
