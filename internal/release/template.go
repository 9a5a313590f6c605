package release

import (
	"cmp"
	"path"
	"strings"
)

// Template returns the path of the object's template, as CHART/charts/SUBCHART/templates/FILE. Helm
// gives it in a comment, and Helm 4 tells a post-renderer in an annotation. It is empty if both are gone.
func (o *Object) Template() string {
	return cmp.Or(o.Place.Template, o.Annotation("postrenderer.helm.sh/postrender-filename"))
}

// IsFromSubchart reports whether the object comes from a subchart whose name or alias fits the glob, or from one within
// it.
func (o *Object) IsFromSubchart(glob string) bool {
	for parts := strings.Split(o.Template(), "/"); len(parts) > 3 && parts[1] == "charts"; parts = parts[2:] {
		if matches, _ := path.Match(glob, parts[2]); matches {
			return true
		}
	}
	return false
}

// IsFromTemplate reports whether the glob fits the last parts of the template's path.
func (o *Object) IsFromTemplate(glob string) bool {
	for rest := o.Template(); rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		if matches, _ := path.Match(glob, rest); matches {
			return true
		}
	}
	return false
}
