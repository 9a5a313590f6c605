package argocd

import (
	"context"
	"os"
	"path/filepath"

	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/testbed"
)

// Branch is the one branch of a [Repository].
const Branch = "main"

// Repository is a git repository that Argo CD reads through file://.
type Repository struct {
	bed *testbed.Bed
	dir string
}

// NewRepository makes an empty repository that goes with the test bed.
func NewRepository(ctx context.Context, bed *testbed.Bed) (*Repository, error) {
	dir, err := os.MkdirTemp(bed.Dir, "git-")
	if err != nil {
		return nil, err
	}
	r := &Repository{bed: bed, dir: dir}
	return r, r.git(ctx, "init", "--quiet", "--initial-branch="+Branch)
}

// URL is the repository's address.
func (r *Repository) URL() string { return "file://" + r.dir }

// Source is a folder of the repository, at the head of its branch.
func (r *Repository) Source(path string) Source {
	return Source{RepoURL: r.URL(), TargetRevision: Branch, Path: path}
}

// Commit makes files, by path, the whole content of the branch.
func (r *Repository) Commit(ctx context.Context, files map[string]string) error {
	if err := r.git(ctx, "rm", "--quiet", "-r", "--ignore-unmatch", "."); err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(r.dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	if err := r.git(ctx, "add", "--all"); err != nil {
		return err
	}
	return r.git(ctx, "-c", "user.name=e2e", "-c", "user.email=e2e@localhost", "commit", "--quiet", "--allow-empty",
		"--message=Release")
}

// Head returns the last commit.
func (r *Repository) Head(ctx context.Context) (string, error) {
	return child.Output(r.bed.Command(ctx, testbed.Environment{}, "git", "-C", r.dir, "rev-parse", "HEAD"))
}

func (r *Repository) git(ctx context.Context, args ...string) error {
	_, err := child.Output(r.bed.Command(ctx, testbed.Environment{}, "git", append([]string{"-C", r.dir}, args...)...))
	return err
}
