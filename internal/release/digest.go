package release

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/rehook/rehook/internal/yaml"
)

// Anyone can read a digest, and could test a guessed password against one that the password feeds. So a Secret counts
// by its keys and its [AnnotationRevision], and by its values only under a key that the reader does not have.

// DigestKeyVariable names the environment variable that holds that key.
const DigestKeyVariable = "REHOOK_DIGEST_KEY"

// DigestKey returns the key, or "".
func DigestKey() string { return os.Getenv(DigestKeyVariable) }

// maxInline is the size up to which a ConfigMap is hashed anew for each Job, as it is in the names that clusters hold.
const maxInline = 16 << 10

// JobDigests returns a function for the digest of what a Job does: its spec, and the release's Secrets and ConfigMaps
// that it uses, without what changes at each render. The digest is short enough for a name. If it changes between
// releases of rehook, every such Job runs again.
func (r *Release) JobDigests() func(job *Object) string {
	contentOf := Memo((*Object).content)
	sumOf := Memo(func(config *Object) []byte { return sum(contentOf(config)) })
	return func(job *Object) string {
		spec := yaml.Clone(yaml.Get(job.steady(), "spec"))
		// Charts put their version into every pod's labels.
		for _, label := range []string{"helm.sh/chart", "chart"} {
			yaml.Delete(yaml.Get(spec, "template", "metadata", "labels"), label)
		}
		parts := [][]byte{yaml.Canonical(nil, spec)}
		for _, config := range r.ConfigsOf(job) {
			// An install-only Job must keep its name at any cost.
			if content := contentOf(config); len(content) <= maxInline || job.IsInstallOnly() {
				parts = append(parts, content)
			} else {
				parts = append(parts, sumOf(config))
			}
		}
		return Hash(parts...)
	}
}

// ConfigsOf returns the release's Secrets and ConfigMaps that the object uses, once for each reference.
func (r *Release) ConfigsOf(o *Object) []*Object {
	var configs []*Object
	for _, ref := range o.refs {
		if used := r.Resolve(ref.Target, o.Events); used != nil && used.IsConfig() {
			configs = append(configs, used)
		}
	}
	return configs
}

// Checksummed returns a function that sums up the Secrets and ConfigMaps which an object's changing checksum stands
// for. Those are the ones that it uses and, if none of them changes at each render, all that do.
func Checksummed[T any](r *Release, of func(config *Object) T, join func([]T) T) func(*Object) T {
	of = Memo(of)
	each := func(configs []*Object) (parts []T) {
		for _, config := range configs {
			parts = append(parts, of(config))
		}
		return parts
	}
	allChanging := sync.OnceValue(func() T {
		return join(each(r.Select(func(o *Object) bool { return o.IsConfig() && o.ChangesInChart() })))
	})
	return func(o *Object) T {
		configs := r.ConfigsOf(o)
		if slices.ContainsFunc(configs, (*Object).ChangesInChart) {
			return join(each(configs))
		}
		return join(append(each(configs), allChanging()))
	}
}

// ChecksumDigests returns a function for a digest that can take the place of a [ChangingField.Hidden] checksum.
func (r *Release) ChecksumDigests() func(*Object) string {
	return Checksummed(r, func(config *Object) string { return Hash(config.content()) }, func(digests []string) string {
		slices.Sort(digests)
		return Hash([]byte(strings.Join(slices.Compact(digests), "")))
	})
}

// content is what a digest may know of a ConfigMap or a Secret.
func (o *Object) content() (content []byte) {
	root := o.steady()
	for _, field := range []string{"data", "stringData", "binaryData"} {
		content = yaml.Canonical(content, yaml.Get(root, field))
	}
	if !HoldsSecretValue(o.Manifest) {
		return content
	}
	var keys []string
	for key := range o.Values() {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	public := fmt.Appendf(nil, "%q %q", keys, o.Annotation(AnnotationRevision))
	if DigestKey() == "" {
		return public
	}
	// With its name, a Secret of the reader's own that holds a guess gives another result.
	mac := hmac.New(sha256.New, []byte(DigestKey()))
	mac.Write(fmt.Appendf(content, " %s/%s", o.Namespace, o.SteadyName()))
	return mac.Sum(public)
}

func sum(data []byte) []byte {
	digest := sha256.Sum256(data)
	return digest[:]
}

// Digest stands for the objects, whatever their order, style and comments, and whichever host rendered them.
// What changes at each render does not count, and neither do a Secret's values.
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
			if isHostAnnotation(key) || strings.HasPrefix(key, ownPrefix) && key != AnnotationRevision ||
				key == "kubectl.kubernetes.io/last-applied-configuration" {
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
	return hex.EncodeToString(sum(bytes.Join(contents, nil))[:16])
}

// isHostAnnotation finds the bookkeeping of kustomize and of Helm's post-rendering.
func isHostAnnotation(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return domain == "postrenderer.helm.sh" || isKustomizeID(key)
}

// EscapesDigests reports whether the object is a Secret with a value that the user can change unseen by any digest.
func (o *Object) EscapesDigests() bool {
	if !o.IsSecret() || DigestKey() != "" || o.HasAnnotation(AnnotationRevision) {
		return false
	}
	generated := map[string]bool{}
	for _, f := range o.changing {
		if f.IsData() {
			generated[f.Path[len(f.Path)-1]] = f.Inputs == "" || f.Certificate
		}
	}
	for key, value := range o.Values() {
		if value != "" && !generated[key] {
			return true
		}
	}
	return false
}
