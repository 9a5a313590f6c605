// Package manual reads the README and the pages under docs, for the tests that keep them true.
package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Page is one Markdown file.
type Page struct {
	// Name is the file's name without ".md".
	Name   string
	Path   string
	Blocks []Block
	// Prose is the text outside the blocks.
	Prose string
}

// Block is a fenced block. A comment above it, such as <!-- file: values.yaml -->, gives Kind and Argument.
type Block struct {
	Line           int
	Language, Text string
	Kind, Argument string
}

var (
	block   = regexp.MustCompile("(?ms)^(?: *<!-- (\\w+): ([^\n]*) -->\n)?( *)```(\\w*)\n(.*?)^ *```$")
	code    = regexp.MustCompile("`[^`\n]*`")
	link    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	symbols = regexp.MustCompile(`[^\pL\pN _-]`)
)

// Pages reads the manual of the checkout at root.
func Pages(root string) ([]Page, error) {
	paths, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		return nil, err
	}
	var pages []Page
	for _, path := range append(paths, filepath.Join(root, "README.md")) {
		page, err := Read(path)
		if err != nil {
			return nil, err
		}
		pages = append(pages, page)
	}
	return pages, nil
}

// Read reads one page.
func Read(path string) (Page, error) {
	data, err := os.ReadFile(path)
	text := string(data)
	page := Page{
		Name: strings.TrimSuffix(filepath.Base(path), ".md"), Path: path, Prose: block.ReplaceAllString(text, ""),
	}
	for _, at := range block.FindAllStringIndex(text, -1) {
		parts := block.FindStringSubmatch(text[at[0]:at[1]])
		page.Blocks = append(page.Blocks, Block{
			Line: strings.Count(text[:at[0]], "\n") + 1, Kind: parts[1], Argument: parts[2], Language: parts[4],
			Text: strings.ReplaceAll("\n"+parts[5], "\n"+parts[3], "\n")[1:],
		})
	}
	return page, err
}

// Links returns the targets of the page's links and pictures, except those on the web.
func (p Page) Links() []string {
	var targets []string
	for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(p.Prose, ""), -1) {
		if !strings.Contains(match[1], "://") {
			targets = append(targets, match[1])
		}
	}
	return targets
}

// Anchors returns the names that GitHub gives the page's headings.
func (p Page) Anchors() []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(p.Prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(strings.ToLower(symbols.ReplaceAllString(match[1], "")), " ", "-"))
	}
	return anchors
}

// MissingFrom returns the first of the block's lines that text does not have after those before it, or "".
// Spaces may differ in number, and an ellipsis stands for any text.
func (b Block) MissingFrom(text string) string {
	rest := strings.Join(strings.Fields(text), " ")
	for line := range strings.Lines(b.Text) {
		for part := range strings.SplitSeq(line, "…") {
			var found bool
			if _, rest, found = strings.Cut(rest, strings.Join(strings.Fields(part), " ")); !found {
				return strings.TrimSpace(line)
			}
		}
	}
	return ""
}
