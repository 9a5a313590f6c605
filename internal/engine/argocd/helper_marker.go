package argocd

import (
	"strconv"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// A helper has no shell to decide with. It appends a variable to the patch that
// starts a Job, and the variable is either empty or turns the start into a skip.
// The install answers set both variables; a marker, if there is one, overrides them.
const (
	installOnly = "INSTALL_ONLY"
	upgradeOnly = "UPGRADE_ONLY"
	// An indexed Job may shrink to no completions, and is then complete with no pod.
	skip = `,{"op":"add","path":"/spec/parallelism","value":0},{"op":"add","path":"/spec/completions","value":0}`
)

// Markers is how many there are. Argo CD deletes a hook before it creates it
// again, so a sync that is stopped just then would lose a single one.
const Markers = 2

// InstallAnswers is the ConfigMap that holds while no marker exists.
func (o HelperOwner) InstallAnswers() *yaml.Node {
	return o.configMap(o.Name("install"), installOnly, "", upgradeOnly, skip)
}

// Marker is the ConfigMap, counted from 1, that a successful sync leaves.
func (o HelperOwner) Marker(number int) *yaml.Node {
	return o.configMap(o.markerName(number), installOnly, skip, upgradeOnly, "")
}

// MarkersSeen is a ConfigMap that exists only during a sync, so no cache has an old copy of it.
func (o HelperOwner) MarkersSeen() *yaml.Node {
	return o.configMap(o.Name("seen"), "markers", strconv.Itoa(Markers))
}

// Digest is the tracked ConfigMap that changes whenever a hook does.
func (o HelperOwner) Digest(digest string) *yaml.Node {
	return o.configMap(o.Name("hooks"), "digest", digest)
}

func (o HelperOwner) markerName(number int) string {
	return o.Name("installed-" + strconv.Itoa(number))
}

func (o HelperOwner) configMap(name string, data ...string) *yaml.Node {
	return with(header("v1", "ConfigMap", o.Namespace, name), "data", yaml.Map(data...))
}

// answerSources lists the ConfigMaps for envFrom, where later ones win.
func (o HelperOwner) answerSources() *yaml.Node {
	sources := yaml.List(with(yaml.Map(), "configMapRef", yaml.Map("name", o.Name("install"))))
	for number := 1; number <= Markers; number++ {
		marker := with(yaml.Map("name", o.markerName(number)), "optional", yaml.Bool(true))
		yaml.Append(sources, with(yaml.Map(), "configMapRef", marker))
	}
	return sources
}

func answerFor(side release.Events) string {
	return map[release.Events]string{release.Install: "$(" + installOnly + ")", release.Upgrade: "$(" + upgradeOnly + ")"}[side]
}
