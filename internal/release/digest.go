package release

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/rehook/rehook/internal/tree"
)

// JobDigest stands for what a Job does: its spec, and the content of the
// release's Secrets and ConfigMaps that it uses. It is short enough for a name,
// and too short to tell much about a Secret. It must never change between
// releases of rehook, or every such Job would run again.
func (r *Release) JobDigest(job *Object) string {
	spec := tree.Clone(job.Get("spec"))
	// Charts put their version into every pod's labels.
	for _, label := range []string{"helm.sh/chart", "chart"} {
		tree.Delete(tree.Get(spec, "template", "metadata", "labels"), label)
	}
	content := tree.Canonical(nil, spec)
	for _, ref := range job.refs {
		if used := r.Resolve(ref.Target, job.Events); used != nil && used.IsConfig() {
			for _, field := range []string{"data", "stringData", "binaryData"} {
				content = tree.Canonical(content, used.Get(field))
			}
		}
	}
	return Hash(content)
}

// Digest stands for the objects, whatever their style and comments. Of a Secret, only the keys count.
func Digest(objects []*Object) string {
	sum := sha256.New()
	for _, o := range objects {
		root := o.Get()
		if o.IsSecret() {
			root = tree.Clone(root)
			for _, field := range []string{"data", "stringData"} {
				for _, value := range tree.Fields(root, field) {
					*value = *tree.String("")
				}
			}
		}
		sum.Write(tree.Canonical(nil, root))
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
