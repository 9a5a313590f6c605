package fetch

import (
	"context"
	"fmt"
	"path/filepath"
)

// Base returns a folder of a clone as it was where the checked-out commit branched off from a revision.
// If a shallow clone does not hold that commit, the revision itself is the base.
func (f *Fetcher) Base(ctx context.Context, folder, revision string) (Tree, error) {
	root, _ := WorkingTree(ctx, folder)
	c := clone{gitDir: filepath.Join(root, ".git")}
	if !exists(c.gitDir) {
		return Tree{}, fmt.Errorf("%s is not in a git repository", folder)
	}
	if _, err := gitIn(ctx, c.gitDir, "rev-parse", "--git-dir"); err != nil {
		return Tree{}, err
	}
	commit, _ := gitIn(ctx, c.gitDir, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if !fullCommit.MatchString(commit) {
		return Tree{}, fmt.Errorf("the clone has no commit %q; a shallow clone must fetch it first", revision)
	}
	if fork, err := gitIn(ctx, c.gitDir, "merge-base", commit, "HEAD"); err == nil {
		commit = fork
	}
	dir, err := f.store(f.place("git", commit), func(dir string) error {
		return writeCommit(ctx, dir, commit, func(objects string) error { return c.lend(ctx, objects) })
	})
	if err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return Tree{Dir: filepath.Join(dir, folder[len(root):]), Commit: commit}, err
}
