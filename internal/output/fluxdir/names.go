package fluxdir

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// A stage's Kustomization is named ROOT-FOLDER, and every folder starts with one of these words.
var folderWord = release.Pattern(`-(inventory|release|pre|post)(-|$)`)

// chooseName starts with the namespace, since the Kustomizations of all releases share one.
// A name that another release could arrive at too ends in a hash, unless the folder has it already.
func (c *chain) chooseName(dir string) (string, error) {
	if c.options.Name != "" {
		return c.options.Name, nil
	}
	name, stable := c.release.Name(c.options.ReleaseName)
	if !stable {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return "", err
		}
		name, _ = c.release.Name(filepath.Base(absolute))
	}
	joined := c.target
	if name != "" && name != c.target {
		joined = release.Shorten(c.target+"-"+name, "", maxNameLength)
	}
	spelled := cmp.Or(c.options.ReleaseName, name)
	isAmbiguous := strings.Contains(c.target, "-") || folderWord().MatchString(joined) || spelled != name
	if !isAmbiguous || rootName(dir) == joined {
		return joined, nil
	}
	return release.Shorten(joined, "-"+release.Hash([]byte(c.target+"/"+spelled)), maxNameLength), nil
}

// rootName returns the name that the folder has given the release, if any. A folder that
// is emptied before each run has it only in git, and a new name would reinstall the release.
func rootName(dir string) string {
	root, _ := readYAML(filepath.Join(dir, rootFile)) // refuseRenaming reports a broken one
	if !isOwn(root) {
		root = committedYAML(filepath.Join(dir, rootFile))
	}
	if !isOwn(root) {
		return ""
	}
	return yaml.Text(root, "metadata", "name")
}

// committedYAML returns nil where there is no git, no checkout or no such file in it.
func committedYAML(file string) *yaml.Node {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return nil
	}
	checkout, inside := checkoutOf(absolute)
	if checkout == "" {
		return nil
	}
	text, _ := exec.CommandContext(context.Background(), "git", "-C", checkout, "cat-file", "blob", "HEAD:"+inside).
		Output()
	root, _ := yaml.Fragment(text).Parse()
	return root
}

var collision = &finding.Cause{
	Rule: finding.RuleFluxName, Grade: finding.Differs, Title: "Two releases may prune each other's objects",
	Message: "%s Kustomization named %s. In one cluster, each release would prune the other's objects.",
	Remedy: finding.Say("Give one of the two another `--flux-name`. So that Flux deletes nothing, first set `prune: " +
		"false` on its live Kustomizations, and then delete its flux.yaml."),
}

// Collisions warns where the release's Kustomizations have, or may have, the names of another release's.
func Collisions(dir string, r *release.Release, options Options) []finding.Difference {
	c, err := newChain(dir, r, options)
	if err != nil {
		return nil // Write reports it
	}
	if other, name := c.namesakeBeside(dir); other != "" {
		d := collision.Of("The folder "+other+" also has a", name)
		d.Effects = []string{finding.Lost}
		return []finding.Difference{d}
	}
	if at := folderWord().FindStringIndex(c.name); at != nil && !hashed().MatchString(c.name) {
		return []finding.Difference{collision.Of("A release named "+c.name[:at[0]]+" could also have a", c.name)}
	}
	return nil
}

var hashed = release.Pattern(`-[0-9a-f]{8}$`)

// namesakeBeside looks at the folders next to dir. One with the same root is the same release, for another cluster.
func (c *chain) namesakeBeside(dir string) (folder, name string) {
	entries, _ := os.ReadDir(filepath.Join(dir, ".."))
	for _, entry := range entries {
		folder = filepath.Join(dir, "..", entry.Name())
		root, _ := readYAML(filepath.Join(folder, rootFile))
		other := yaml.Text(root, "metadata", "name")
		if !isOwn(root) || other == c.name || yaml.Text(root, "metadata", "namespace") != c.namespace {
			continue
		}
		for _, pair := range [][3]string{{c.name, other, folder}, {other, c.name, dir}} {
			// Each Kustomization but the root has a folder.
			if stage, found := strings.CutPrefix(pair[0], pair[1]+"-"); found {
				if _, err := os.Stat(filepath.Join(pair[2], stage, kustomizeName)); err == nil ||
					stage == inventoryFolder {
					return folder, pair[0]
				}
			}
		}
	}
	return "", ""
}
