package yaml

import "fmt"

// Place is a position in the input.
type Place struct {
	File     string
	Line     int
	Template string // from Helm's "# Source:" comment
}

func (p Place) String() string {
	text := fmt.Sprintf("%s:%d", p.File, p.Line)
	if p.Template != "" {
		text += " (" + p.Template + ")"
	}
	return text
}

// Errorf makes an error that names the place.
func (p Place) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// at returns the place of a document's line, counted from 1.
func (p Place) at(line int) Place {
	p.Line += max(line, 1) - 1
	return p
}
