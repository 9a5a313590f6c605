package trace

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehook/rehook/e2e/manifest"
)

// named returns the chart's names of the objects that a message names by kind and name, in one of the forms that
// the engines and the API server use: Job/a, job.batch/a, Job/shop/a, jobs.batch "a", Job /a or serviceaccount shop/a.
func named(message string, objects manifest.Stream) []manifest.ID {
	var ids []manifest.ID
	for _, object := range objects {
		id, name := object.ID, regexp.QuoteMeta(object.ID.Name)
		if id.Name == "" {
			name = regexp.QuoteMeta(object.GenerateName) + `[\w-]*`
		}
		if !strings.Contains(message, id.Name+object.GenerateName) || slices.Contains(ids, object.InputID()) {
			continue
		}
		form := `(?i)\b` + id.Kind + `(e?s)?(\.[\w.]+)?[/ ]"?((` + regexp.QuoteMeta(id.Namespace) + `)?/)?` + name +
			`($|[^\w./-]|\.\[noNs\])`
		if regexp.MustCompile(form).MatchString(message) {
			ids = append(ids, object.InputID())
		}
	}
	return ids
}
