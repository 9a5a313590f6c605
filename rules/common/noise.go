package common

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// RemoveNoise is for Jobs that a digest will run again. A time stamp or a random ID in their names, labels and
// annotations is there to do the same, and gets a fixed value. Any other stays, since it may be a password.
func RemoveNoise(p *pass.Pass, jobs []*object) {
	names := map[*object]string{}
	var renamed []*object
	for _, job := range jobs {
		var left []release.ChangingField
		for _, f := range job.Changing() {
			switch {
			case f.Pinned == nil:
				left = append(left, f)
			case f.IsName():
				names[job], renamed = f.Pinned.Value, append(renamed, job)
				if suffixOfCopy, found := strings.CutPrefix(job.Name, job.Origin().Name); found {
					names[job] += suffixOfCopy
				}
				job.SetAnnotation(release.AnnotationCopyOf, f.Pinned.Value)
			case f.IsUnder("metadata") || volatile.IsMark(f):
				f.Pin(job.Edit())
			default:
				left = append(left, f)
			}
		}
		job.SetChanging(left)
	}
	p.RenameEach(renamed, func(job *object) string {
		key := job.Key
		key.Name = names[job]
		return p.FreeName(key, "")
	})
}

// WithNoise returns a Job's digest for an engine that can neither skip nor replace it. If its spec
// still changes at each render, so must its name, or the API server would refuse the next apply.
func WithNoise(job *object, digest string) string {
	if slices.ContainsFunc(job.Changing(), func(f release.ChangingField) bool {
		return f.IsUnder("spec") && !f.Structural
	}) {
		return release.Hash(yaml.Canonical([]byte(digest), job.Get("spec")))
	}
	return digest
}
