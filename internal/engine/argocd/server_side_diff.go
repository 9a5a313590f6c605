package argocd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// NoServerSideDiff is the compare option that turns server-side diff off.
const NoServerSideDiff = "ServerSideDiff=false"

// AddCompareOptions adds to an Application's annotation, unless that says otherwise.
func AddCompareOptions(application *yaml.Node, options []string) error {
	for _, option := range options {
		given := release.SplitList(yaml.Text(application, "metadata", "annotations", compareOptionsAnnotation))
		name, _, _ := strings.Cut(option, "=")
		if i := slices.IndexFunc(given, func(other string) bool { return strings.HasPrefix(other, name+"=") }); i < 0 {
			yaml.Set(yaml.Ensure(application, "metadata", "annotations"), compareOptionsAnnotation,
				yaml.String(strings.Join(append(given, option), ",")))
		} else if given[i] != option {
			return fmt.Errorf("it sets %s", given[i])
		}
	}
	return nil
}

// DiffsOnServer reports whether an Application asks for a diff by dry run, which 3.6 also makes under server-side
// apply.
// That dry run is given the ignored fields too.
func DiffsOnServer(annotations map[string]string, syncOptions []string) bool {
	options := release.SplitList(annotations[compareOptionsAnnotation])
	return !slices.Contains(options, NoServerSideDiff) &&
		(slices.Contains(options, finding.ServerSideDiff) || slices.Contains(syncOptions, ServerSide))
}
