package edit

import (
	"regexp"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

var (
	placeholder = regexp.MustCompile(`(?s)\{\{(\s*)(.*?)(\s*)\}\}`)
	parameter   = regexp.MustCompile(`^[A-Za-z_][-\w./]*(\[\d+\])?$`)
	plainPath   = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)
	ofMetadata  = regexp.MustCompile(`^(metadata\.(?:labels|annotations)|values)\.(.+)$`)
	gitPath     = regexp.MustCompile(`^((?:\w+\.)?path)(?:\[(\d+)\])?$`)
)

// toGoTemplate respells an ApplicationSet's {{name}} placeholders, since that form has no conditions.
func toGoTemplate(spec *yaml.Node) {
	hasGit := false
	yaml.Walk(yaml.Get(spec, "generators"), func(n *yaml.Node) { hasGit = hasGit || yaml.Get(n, "git") != nil })
	yaml.Walk(spec, func(n *yaml.Node) {
		n.Value = placeholder.ReplaceAllStringFunc(n.Value, func(tag string) string {
			parts := placeholder.FindStringSubmatch(tag)
			if !parameter.MatchString(parts[2]) {
				return "{{`" + tag + "`}}" // it is meant for Helm
			}
			return "{{" + parts[1] + goExpression(parts[2], hasGit) + parts[3] + "}}"
		})
	})
	yaml.Set(spec, "goTemplate", yaml.Bool(true))
}

func goExpression(name string, hasGit bool) string {
	switch path, keyed := gitPath.FindStringSubmatch(name), ofMetadata.FindStringSubmatch(name); {
	case hasGit && path != nil && path[2] != "":
		return "index ." + path[1] + ".segments " + path[2]
	case hasGit && path != nil && !strings.HasPrefix(name, "values."):
		return "." + name + ".path"
	case keyed != nil && (!plainPath.MatchString(name) || strings.Contains(keyed[2], ".")):
		return "index ." + keyed[1] + " `" + keyed[2] + "`"
	case plainPath.MatchString(name):
		return "." + name
	}
	return "index . `" + name + "`"
}
