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

// DiffsOnServer reports whether an Application gets a diff by dry run, given whether the controller makes that for all.
// That dry run is given the ignored fields too.
func (v Version) DiffsOnServer(forAll bool, annotations map[string]string, syncOptions []string) bool {
	options := release.SplitList(annotations[compareOptionsAnnotation])
	return !slices.Contains(options, NoServerSideDiff) && (forAll || slices.Contains(options, finding.ServerSideDiff) ||
		v.Has(DiffsServerSideApplyOnServer) && slices.Contains(syncOptions, ServerSide))
}

var omitsNullTimestamps = release.Pattern(`^v?1\.(3[4-9]|[4-9]\d)`)

// UnmatchedClaimTemplates returns the fields of a StatefulSet that keep it out of sync under server-side apply.
// Where Argo CD has to fill in a template's defaults, it writes the template anew with its own Kubernetes library.
func (v Version) UnmatchedClaimTemplates(o *release.Object, kubeVersion string) []release.Field {
	if v.Has(DiffsServerSideApplyOnServer) {
		return nil
	}
	return o.ClaimTemplateDefaults(!v.Has(OmitsNullTimestamps) && omitsNullTimestamps().MatchString(kubeVersion))
}
