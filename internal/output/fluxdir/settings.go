package fluxdir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/yaml"
)

// settingsFile remembers the user's settings that the root does not show.
const settingsFile = stagesFolder + "/settings.yaml"

// roles is a set of the Kustomizations of a chain.
type roles int

const (
	ofRoot roles = 1 << iota
	ofStages
	ofInventory
	// The inventory builds the same objects as the stages.
	ofObjects = ofStages | ofInventory
)

// settingRoles says which Kustomizations get each field, so that the chain does what a single one would.
var settingRoles = map[string]roles{
	"dependsOn": ofRoot, "suspend": ofRoot,
	"interval": ofRoot | ofObjects, "retryInterval": ofRoot | ofObjects, "timeout": ofRoot | ofObjects,
	"postBuild": ofRoot | ofObjects, "decryption": ofRoot | ofObjects, "serviceAccountName": ofRoot | ofObjects,
	"kubeConfig": ofObjects, "patches": ofObjects, "images": ofObjects, "commonMetadata": ofObjects,
	"buildMetadata": ofObjects, "healthCheckExprs": ofObjects, "ignore": ofObjects,
	"force": ofStages,
	// Only the inventory deletes, and it gets ready last.
	"prune": ofInventory, "deletionPolicy": ofInventory, "healthChecks": ofInventory,
}

// refusedSettings says what to do instead.
var refusedSettings = map[string]string{
	"sourceRef": "use --flux-source", "path": "use --flux-path", "wait": "use --wait",
	"targetNamespace": "use --namespace",
	"namePrefix":      beforeRehook, "nameSuffix": beforeRehook, "components": beforeRehook,
	"ignoreMissingComponents": beforeRehook,
}

const beforeRehook = "each stage is built alone, so run kustomize with it before rehook"

// parseSettings returns nil for an empty fragment.
func parseSettings(spec yaml.Fragment) (*yaml.Node, error) {
	settings, err := spec.Parse()
	return settings, cmp.Or(err, checkSettings(settings))
}

func checkSettings(settings *yaml.Node) error {
	for key := range yaml.Fields(settings) {
		if instead, refused := refusedSettings[key]; refused {
			return fmt.Errorf("%s cannot be given: %s", key, instead)
		} else if settingRoles[key] == 0 {
			return fmt.Errorf("%q is no field of a Flux Kustomization's spec", key)
		}
	}
	if slices.ContainsFunc(yaml.Items(settings, "patches"), func(patch *yaml.Node) bool {
		return yaml.Get(patch, "target") == nil
	}) {
		return errors.New("each patch needs a target: one without fails in the stages that lack its object")
	}
	for key := range yaml.Fields(settings, "commonMetadata", "labels") {
		if strings.HasPrefix(key, "kustomize.toolkit.fluxcd.io/name") {
			return fmt.Errorf("rehook sets the label %s itself", key)
		}
	}
	return nil
}

// settings returns the option's. Without it, the folder keeps those that it has, with what the user has added to its
// root.
func (o Options) settings(dir string) (*yaml.Node, error) {
	if o.Spec != "" {
		return parseSettings(o.Spec)
	}
	settings, settingsErr := readYAML(filepath.Join(dir, settingsFile))
	root, rootErr := readYAML(filepath.Join(dir, rootFile))
	if err := cmp.Or(settingsErr, rootErr); err != nil || !isOwn(root) {
		return settings, err
	}
	for key, value := range yaml.Fields(root, "spec") {
		if !slices.Contains(alwaysWritten, key) {
			yaml.Set(settings, key, value)
		}
	}
	if err := checkSettings(settings); err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, rootFile), err)
	}
	return settings, nil
}

// alwaysWritten are the root's fields that do not tell whether the user has set them.
var alwaysWritten = []string{"sourceRef", "path", "interval", "retryInterval", "timeout", "prune"}

// readYAML returns an empty map for what is no plain file, which Sync reports.
func readYAML(file string) (*yaml.Node, error) {
	if info, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return yaml.Map(), nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	root, err := yaml.Fragment(text).Parse()
	if err != nil && strings.Contains(string(text), strings.TrimSpace(header)) {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if root == nil {
		return yaml.Map(), nil
	}
	return root, nil
}

// settingsOf returns the user's settings for one sort of Kustomization.
func (c *chain) settingsOf(role roles) *yaml.Node {
	own := yaml.Map()
	for key, value := range yaml.Fields(c.settings) {
		// With kubeConfig the account is the other cluster's, and the root works in this one.
		remote := role == ofRoot && key == "serviceAccountName" && yaml.Get(c.settings, "kubeConfig") != nil
		if settingRoles[key]&role != 0 && !remote {
			yaml.Set(own, key, yaml.Clone(value))
		}
	}
	return own
}

// unshownSettings returns those that cannot be read back from the root.
func (c *chain) unshownSettings() *yaml.Node {
	unshown, shown := yaml.Map(), c.settingsOf(ofRoot)
	for key, value := range yaml.Fields(c.settings) {
		if yaml.Get(shown, key) == nil || slices.Contains(alwaysWritten, key) {
			yaml.Set(unshown, key, value)
		}
	}
	return unshown
}

// node returns the Kustomization with the user's settings. Their lists add to rehook's.
func (k kustomization) node() (*yaml.Node, error) {
	var root goyaml.Node
	if err := root.Encode(k); err != nil {
		return nil, err
	}
	spec := yaml.Get(&root, "spec")
	for key, value := range yaml.Fields(k.settings) {
		if own := yaml.Items(spec, key); len(own) > 0 && yaml.IsList(value) {
			// Flux refuses two expressions for one kind. The user's wins.
			own = slices.DeleteFunc(own, func(item *yaml.Node) bool {
				return key == "healthCheckExprs" && slices.ContainsFunc(value.Content, func(given *yaml.Node) bool {
					return yaml.Text(given, "kind") == yaml.Text(item, "kind")
				})
			})
			value.Content = slices.Concat(own, value.Content)
		}
	}
	yaml.Merge(spec, k.settings)
	return &root, nil
}
