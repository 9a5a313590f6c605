package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
)

// Tree is the files of a repository at one revision.
type Tree struct {
	Dir string
	// Commit is empty for a folder that stands in for the repository.
	Commit string
	// IsGuess says that a folder stands in for a revision of which git knows nothing there.
	IsGuess bool
}

var (
	fullCommit  = regexp.MustCompile(`^[0-9a-f]{40}$`)
	shortCommit = regexp.MustCompile(`^[0-9a-f]{7,39}$`)
)

// Git returns a repository's files at a branch, a tag, a range of tags or a commit.
func (f *Fetcher) Git(ctx context.Context, address, revision string) (Tree, error) {
	return f.trees.Do(address+"\x00"+revision, func() (Tree, error) {
		// Other applications wait for this too, so the first one's time limit must not end it.
		tree, err := Within(context.WithoutCancel(ctx), f.options.Timeout, func(ctx context.Context) (Tree, error) {
			if folder, ok := f.Folder(address); ok {
				return f.fromClone(ctx, folder, address, revision)
			}
			return f.checkOut(ctx, address, cmp.Or(revision, "HEAD"))
		})
		if err != nil {
			err = &Error{address, err}
		}
		return tree, err
	})
}

func isRemoteGit(address string) bool {
	if prefix := scheme.FindString(address); prefix != "" {
		return slices.Contains([]string{"https://", "http://", "ssh://", "git://"}, prefix)
	}
	return scpLike.MatchString(address)
}

func (f *Fetcher) checkOut(ctx context.Context, address, revision string) (Tree, error) {
	if !isRemoteGit(address) {
		return Tree{}, errors.New("only https, http, ssh and git addresses are fetched; " +
			"--map URL=DIR reads a repository from a folder")
	}
	commit, ref := revision, revision
	if !fullCommit.MatchString(revision) {
		refs, err := f.refs.Do(address, func() (map[string]string, error) { return listRefs(ctx, address) })
		if err != nil {
			return Tree{}, err
		}
		if ref = findRef(refs, revision); ref != "" {
			commit = refs[ref]
		} else if !shortCommit.MatchString(revision) {
			return Tree{}, fmt.Errorf("it has no branch or tag %q", revision)
		}
	}
	folder, err := f.store(f.place("git", Identity(address), commit), func(dir string) error {
		return writeCommit(ctx, dir, commit, func(objects string) error { return download(ctx, objects, address, ref) })
	})
	return Tree{Dir: folder, Commit: commit}, err
}

// listRefs returns the commit of each ref.
func listRefs(ctx context.Context, address string) (map[string]string, error) {
	out, err := git(ctx, "--git-dir="+os.DevNull, "ls-remote", "--", address)
	return parseRefs(out), err
}

func parseRefs(out string) map[string]string {
	refs := map[string]string{}
	for line := range strings.Lines(out) {
		// An annotated tag's commit follows the tag itself.
		if fields := strings.Fields(line); len(fields) == 2 && fullCommit.MatchString(fields[0]) {
			refs[strings.TrimSuffix(fields[1], "^{}")] = fields[0]
		}
	}
	return refs
}

func findRef(refs map[string]string, revision string) string {
	for _, name := range []string{"refs/heads/" + revision, "refs/tags/" + revision, revision} {
		if refs[name] != "" {
			return name
		}
	}
	var tags []string
	for name := range maps.Keys(refs) {
		if tag, ok := strings.CutPrefix(name, "refs/tags/"); ok {
			tags = append(tags, tag)
		}
	}
	if tag := highest(tags, revision); tag != "" {
		return "refs/tags/" + tag
	}
	return ""
}

// highest returns the highest version within a range, or nothing.
func highest(versions []string, within string) (best string) {
	constraint, err := semver.NewConstraint(within)
	if err != nil {
		return ""
	}
	var top *semver.Version
	for _, text := range slices.Sorted(slices.Values(versions)) {
		if version, err := semver.NewVersion(text); err == nil && constraint.Check(version) &&
			(top == nil || version.GreaterThan(top)) {
			best, top = text, version
		}
	}
	return best
}

// writeCommit writes the files of a commit to dir. fill brings the commit into a new bare repository.
func writeCommit(ctx context.Context, dir, commit string, fill func(objects string) error) error {
	objects := filepath.Join(dir, ".git")
	if _, err := git(ctx, "init", "--quiet", "--bare", "--template=", "--", objects); err != nil {
		return err
	}
	// The repository's own attributes could name a filter, which is a program.
	if err := os.MkdirAll(filepath.Join(objects, "info"), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(objects, "info", "attributes"), []byte("* -filter -text\n"),
		0o600); err != nil {
		return err
	}
	if err := fill(objects); err != nil {
		return err
	}
	_, err := gitIn(ctx, objects, "--work-tree="+dir, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit)
	return errors.Join(err, os.RemoveAll(objects))
}

// download fetches a ref, or else everything: not every server hands out a commit by its name.
func download(ctx context.Context, objects, address, ref string) error {
	fetch := func(args ...string) error {
		_, err := gitIn(ctx, objects, append([]string{"fetch", "--quiet", "--no-recurse-submodules"}, args...)...)
		return err
	}
	if ref != "" && fetch("--depth=1", "--", address, ref) == nil {
		return nil
	}
	return fetch("--", address, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
}

func gitIn(ctx context.Context, gitDir string, args ...string) (string, error) {
	options := []string{"--git-dir=" + gitDir, "-c", "core.hooksPath=" + os.DevNull, "-c", "maintenance.auto=false"}
	out, err := git(ctx, append(options, args...)...)
	return strings.TrimSpace(out), err
}

// git runs the user's git, which has their credentials. It asks no questions.
func git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	// In a git hook, these point at the repository that is being committed to.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{
			"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR",
		}, name)
	})
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=https:http:ssh:git")
	cmd.WaitDelay = time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		line, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		err = errors.New(strings.TrimPrefix(strings.TrimSpace(line), "fatal: "))
	}
	return string(out), err
}

// WorkingTree returns the root of the git repository that holds dir, and the addresses of its remotes.
// Outside a repository, dir is the root.
func WorkingTree(ctx context.Context, dir string) (root string, remotes []string) {
	for root = dir; !exists(filepath.Join(root, ".git")); root = filepath.Dir(root) {
		if root == filepath.Dir(root) {
			return dir, nil
		}
	}
	// Without git or without remotes, no source is taken for this repository.
	out, _ := git(ctx, "--git-dir="+filepath.Join(root, ".git"), "config", "--local", "--get-regexp",
		`^remote\..*\.(push)?url$`)
	for line := range strings.Lines(out) {
		_, address, _ := strings.Cut(strings.TrimSpace(line), " ")
		remotes = append(remotes, address)
	}
	return root, remotes
}
