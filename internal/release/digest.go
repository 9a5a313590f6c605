package release

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// JobDigests returns a function for the digest of what a Job does: its spec, and the content of the
// release's Secrets and ConfigMaps that it uses, without what changes at each render. It reads each of those once.
// The digest is short enough for a name, and too short to tell much about a Secret. It must never change between
// releases of rehook, or every such Job would run again.
func (r *Release) JobDigests() func(job *Object) string {
	contentOf := Memo(func(config *Object) (content []byte) {
		root := config.steady()
		for _, field := range []string{"data", "stringData", "binaryData"} {
			content = yaml.Canonical(content, yaml.Get(root, field))
		}
		return content
	})
	// The spec comes first in the hash, so only Jobs with the same spec can share the work on a large ConfigMap.
	digests := map[string]string{} // by the spec, and which objects it uses
	return func(job *Object) string {
		spec := yaml.Clone(yaml.Get(job.steady(), "spec"))
		// Charts put their version into every pod's labels.
		for _, label := range []string{"helm.sh/chart", "chart"} {
			yaml.Delete(yaml.Get(spec, "template", "metadata", "labels"), label)
		}
		parts := [][]byte{yaml.Canonical(nil, spec)}
		key := slices.Clone(parts[0])
		for _, ref := range job.refs {
			if used := r.Resolve(ref.Target, job.Events); used != nil && used.IsConfig() {
				parts, key = append(parts, contentOf(used)), fmt.Appendf(key, " %p", used)
			}
		}
		if digests[string(key)] == "" {
			digests[string(key)] = Hash(parts...)
		}
		return digests[string(key)]
	}
}

// Digest stands for the objects, whatever their order, style and comments, and
// whichever host rendered them. What changes at each render does not count, and of a Secret only the keys do.
func Digest(objects []*Object) string {
	contents := make([][]byte, len(objects))
	for i, o := range objects {
		// Only what changes below is copied, since a body may be large.
		root := new(*o.steady())
		root.Content = slices.Clone(root.Content)
		for field, value := range yaml.Fields(root) {
			if field == "metadata" || o.IsSecret() {
				yaml.Replace(root, field, yaml.Clone(value))
			}
		}
		annotations := yaml.Ensure(root, "metadata", "annotations")
		for key := range yaml.Fields(o.annotations()) {
			if isHostAnnotation(key) || strings.HasPrefix(key, ownPrefix) || key == "kubectl.kubernetes.io/last-applied-configuration" {
				yaml.Delete(annotations, key)
			}
		}
		for _, field := range []string{"data", "stringData"} {
			for _, value := range yaml.Fields(root, field) {
				if o.IsSecret() {
					*value = *yaml.String("")
				}
			}
		}
		contents[i] = yaml.Canonical(nil, root)
	}
	slices.SortFunc(contents, bytes.Compare)
	sum := sha256.Sum256(bytes.Join(contents, nil))
	return hex.EncodeToString(sum[:16])
}

// isHostAnnotation finds the bookkeeping of kustomize and of Helm's post-rendering.
func isHostAnnotation(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return domain == "postrenderer.helm.sh" || isKustomizeID(key)
}
