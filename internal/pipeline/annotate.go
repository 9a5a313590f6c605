package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// maxWarningBytes keeps many warnings on one object from passing Kubernetes' limit on annotations.
const maxWarningBytes = 8 << 10

// annotateWarnings writes each warning onto its object. One whose object is
// gone goes onto the first tracked object, where it will be seen.
func annotateWarnings(r *release.Release, findings []finding.Finding) {
	editable := r.Select(func(o *release.Object) bool { return !o.Overrides.LeaveAlone && !o.NeverApplied })
	if len(editable) == 0 {
		return
	}
	fallback := editable[max(slices.IndexFunc(editable, func(o *release.Object) bool {
		return o.Tracked && !o.IsCRD()
	}), 0)]
	subjects := map[finding.Object]*release.Object{}
	for _, o := range slices.Backward(editable) {
		subjects[o.Describe()] = o
	}
	for _, f := range findings {
		if f.Severity == finding.Note || f.Accepted {
			continue
		}
		o, text := subjects[f.Object], strings.TrimSpace(f.Message+" "+f.Remedy+"\n"+f.Snippet)
		if o == nil && f.Object != (finding.Object{}) {
			text = f.Object.String() + ": " + text
		}
		o = cmp.Or(o, fallback)
		key := release.AnnotationWarning + f.Rule
		if written := o.Annotation(key); !strings.Contains(written, text) && len(written) < maxWarningBytes {
			o.SetAnnotation(key, strings.TrimSpace(written+"\n"+text))
		}
	}
}
