package fetch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// clone is a git repository on this machine.
type clone struct {
	gitDir string
	refs   map[string]string
}

// fromClone returns a revision of a repository that a folder stands in for. The working tree stands
// for the branch that is being worked on, so that a change is judged before it is merged.
func (f *Fetcher) fromClone(ctx context.Context, folder, address, revision string) (Tree, error) {
	branch := strings.TrimPrefix(revision, "refs/heads/")
	if slices.Contains([]string{"", "HEAD"}, branch) {
		return Tree{Dir: folder}, nil
	}
	guess := Tree{Dir: folder, IsGuess: !slices.Contains(usualBranches, branch)}
	c := clone{gitDir: filepath.Join(folder, ".git")}
	if !exists(c.gitDir) {
		return guess, nil
	}
	out, _ := gitIn(ctx, c.gitDir, "show-ref", "--head", "--dereference") // it fails where there is no commit yet
	c.refs = parseRefs(out)
	commit := c.tip(branch)
	if commit != "" && c.isWorkedOn(ctx, branch) {
		return Tree{Dir: folder}, nil
	}
	isCommit := fullCommit.MatchString(revision) || shortCommit.MatchString(revision)
	if commit = cmp.Or(commit, c.refs[findRef(c.refs, revision)]); commit == "" && isCommit {
		commit, _ = gitIn(ctx, c.gitDir, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	}
	if commit != "" {
		dir, err := f.store(f.place("git", Identity(address), commit), func(dir string) error {
			return writeCommit(ctx, dir, commit, func(objects string) error { return c.lend(ctx, objects) })
		})
		return Tree{Dir: dir, Commit: commit}, err
	}
	if _, err := semver.NewConstraint(revision); err != nil && !isCommit && !strings.HasPrefix(branch, "refs/") {
		return guess, nil
	}
	// A shallow clone, as CI makes it, has no tags and no history.
	tree, err := f.checkOut(ctx, address, revision)
	if err != nil {
		err = fmt.Errorf("the clone here lacks the revision %s, and: %w", revision, err)
	}
	return tree, err
}

var usualBranches = []string{"main", "master"}

// tip returns a branch's commit, as it was pushed if that is known.
func (c clone) tip(branch string) string {
	return cmp.Or(c.refs["refs/remotes/origin/"+branch], c.refs["refs/heads/"+branch])
}

// isWorkedOn holds for the branch that is checked out, the default branch,
// and one from which the checked-out commit has come no further than from that.
func (c clone) isWorkedOn(ctx context.Context, branch string) bool {
	current, _ := gitIn(ctx, c.gitDir, "symbolic-ref", "--quiet", "--short", "HEAD") // it fails on a detached HEAD
	tip, usual := c.tip(branch), cmp.Or(c.tip("HEAD"), c.tip(usualBranches[0]), c.tip(usualBranches[1]))
	if branch == current || tip == usual || usual == "" {
		return true
	}
	since := func(commit string) int {
		out, _ := gitIn(ctx, c.gitDir, "rev-list", "--count", commit+"..HEAD")
		count, _ := strconv.Atoi(out)
		return count
	}
	isUsual := current != "" && c.tip(current) == usual
	fromUsual := since(usual)
	return !isUsual && fromUsual > 0 && since(tip) <= fromUsual
}

// lend lets another repository read this one's objects.
func (c clone) lend(ctx context.Context, other string) error {
	objects, err := gitIn(ctx, c.gitDir, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(other, "objects", "info", "alternates"), []byte(objects+"\n"), 0o600)
}
