// Package flux gives Flux's kustomize-controller a source, and waits for its Kustomizations.
package flux

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/testbed"
)

// Source is a GitRepository whose revisions are the states of a folder.
type Source struct {
	Name, Dir string
	// Revision is the last one published.
	Revision string

	bed *testbed.Bed
}

// NewSource makes the folder of a source for the release in the namespace name.
// The source exists from its first Publish on.
func NewSource(bed *testbed.Bed, name string) (*Source, error) {
	dir, err := os.MkdirTemp(bed.Dir, "source-")
	return &Source{Name: name, Dir: dir, bed: bed}, err
}

const gitRepository = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: %q}
status:
  artifact: {url: %q, path: %q, revision: %q, digest: "sha256:%x", lastUpdateTime: "2020-01-01T00:00:00Z"}
`

// Publish does what source-controller does after a commit. The revision is new even if the folder is not.
func (s *Source) Publish(ctx context.Context) error {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	if err := errors.Join(archive.AddFS(os.DirFS(s.Dir)), archive.Close(), compressed.Close()); err != nil {
		return err
	}
	name := rand.Text() + ".tar.gz"
	url, err := s.bed.ServeArtifact(name, data.Bytes())
	if err != nil {
		return err
	}
	s.Revision = fmt.Sprintf("main@sha256:%x", sha256.Sum256([]byte(name)))
	source := fmt.Appendf(nil, gitRepository, s.Name, url, name, s.Revision, sha256.Sum256(data.Bytes()))
	_, err = s.bed.Dynamic.Resource(testbed.GitRepositoryResource).Namespace(testbed.FluxNamespace).
		Patch(ctx, s.Name, types.ApplyPatchType, source, metav1.PatchOptions{FieldManager: "e2e"})
	return err
}
