package invariants

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// cluster holds, for each live object, the step at which it was created.
type cluster struct {
	step    string
	live    map[identity]string
	serial  int
	created map[string]bool // by tag, in this step
}

func (c *cluster) create(m *manifest) {
	id := m.id()
	if m.Name == "" {
		c.serial++
		id.name = m.GenerateName + strconv.Itoa(c.serial)
	}
	if _, exists := c.live[id]; !exists {
		c.live[id], c.created[m.tag] = m.tag+" "+c.step, true
	}
}

// remove deletes the object of that name, or with generateName the one of this step.
func (c *cluster) remove(m *manifest) {
	maps.DeleteFunc(c.live, func(id identity, origin string) bool {
		return id == m.id() || m.Name == "" && origin == m.tag+" "+c.step
	})
}

// player is what Helm or an engine does in each step, from the manifests alone.
type player interface {
	apply(c *cluster, all []*manifest, side string)
	// fail is an upgrade in which some other object fails.
	fail(c *cluster, all []*manifest)
	// prune is an upgrade to a version that has none of the objects.
	prune(c *cluster, all []*manifest)
	uninstall(c *cluster, all []*manifest)
}

func (m *manifest) isCRD() bool { return m.Kind == "CustomResourceDefinition" }

func (m *manifest) hasKeepPolicy() bool { return m.has("helm.sh/resource-policy", "keep") }

type helmPlayer struct{}

func (helmPlayer) hooks(c *cluster, all []*manifest, event string) {
	for _, m := range all {
		if !m.has(helmHook, event) {
			continue
		}
		if m.Name != "" && !m.isCRD() &&
			(m.Annotations[helmPolicy] == "" || m.has(helmPolicy, "before-hook-creation")) {
			c.remove(m)
		}
		if c.create(m); m.has(helmPolicy, "hook-succeeded") && !m.isCRD() {
			c.remove(m)
		}
	}
}

func (h helmPlayer) apply(c *cluster, all []*manifest, side string) {
	h.hooks(c, all, "pre-"+side)
	for _, m := range all {
		if m.Annotations[helmHook] == "" {
			c.create(m)
		}
	}
	h.hooks(c, all, "post-"+side)
}

func (h helmPlayer) fail(c *cluster, all []*manifest) { h.apply(c, all, "upgrade") }

// prune takes each CRD for one from crds/.
func (helmPlayer) prune(c *cluster, all []*manifest) {
	for _, m := range all {
		if m.Annotations[helmHook] == "" && !m.hasKeepPolicy() && !m.isCRD() {
			c.remove(m)
		}
	}
}

func (h helmPlayer) uninstall(c *cluster, all []*manifest) {
	h.hooks(c, all, "pre-delete")
	h.prune(c, all)
	h.hooks(c, all, "post-delete")
}

type argoPlayer struct{}

const (
	argoPolicy  = "argocd.argoproj.io/hook-delete-policy"
	argoOptions = "argocd.argoproj.io/sync-options"
)

func (argoPlayer) isHook(m *manifest) bool {
	return m.Annotations[argoHook] != "" || m.Annotations[helmHook] != "" && m.Annotations[helmHook] != "crd-install"
}

func (argoPlayer) isSyncHook(m *manifest) bool {
	return m.has(argoHook, "PreSync", "Sync", "PostSync") ||
		m.Annotations[argoHook] == "" && m.has(helmHook, syncEvents...)
}

func (argoPlayer) policies(m *manifest) (before, succeeded, failed bool) {
	succeeded = m.has(argoPolicy, "HookSucceeded") || m.has(helmPolicy, "hook-succeeded")
	failed = m.has(argoPolicy, "HookFailed") || m.has(helmPolicy, "hook-failed")
	return m.has(argoPolicy, "BeforeHookCreation") || m.has(helmPolicy, "before-hook-creation") ||
		!succeeded && !failed, succeeded, failed
}

func (a argoPlayer) sync(c *cluster, all []*manifest, fails bool) {
	for _, m := range all {
		before, succeeded, failed := a.policies(m)
		switch {
		case !a.isHook(m):
			if m.has(argoOptions, "Force=true") {
				c.remove(m)
			}
			c.create(m)
		case a.isSyncHook(m):
			if before && m.Name != "" {
				c.remove(m)
			}
			if c.create(m); succeeded && !fails || failed && fails {
				c.remove(m)
			}
		}
	}
}

func (a argoPlayer) apply(c *cluster, all []*manifest, _ string) { a.sync(c, all, false) }

func (a argoPlayer) fail(c *cluster, all []*manifest) { a.sync(c, all, true) }

func (a argoPlayer) prune(c *cluster, all []*manifest) {
	for _, m := range all {
		if !a.isHook(m) && !m.has(argoOptions, "Prune=false") {
			c.remove(m)
		}
	}
}

func (a argoPlayer) uninstall(c *cluster, all []*manifest) {
	hooksOf := func(phase, event string) []*manifest {
		hooks := slices.DeleteFunc(slices.Clone(all), func(m *manifest) bool {
			return m.Name == "" || !m.has(argoHook, phase) && !m.has(helmHook, event)
		})
		for _, m := range hooks {
			c.create(m)
		}
		return hooks
	}
	hooks := hooksOf("PreDelete", "pre-delete")
	for _, m := range all {
		if !m.isCRD() && !m.hasKeepPolicy() && !m.has(argoOptions, "Delete=false") {
			maps.DeleteFunc(c.live, func(id identity, origin string) bool {
				return id == m.id() || m.Name == "" && strings.HasPrefix(origin, m.tag+" ")
			})
		}
	}
	for _, m := range append(hooks, hooksOf("PostDelete", "post-delete")...) {
		if _, succeeded, _ := a.policies(m); succeeded {
			c.remove(m)
		}
	}
}

// stagedPlayer is Flux, kpt or Config Sync: it applies every object, and prunes what has no mark.
type stagedPlayer struct{}

func (stagedPlayer) apply(c *cluster, all []*manifest, _ string) {
	for _, m := range all {
		if m.Name != "" {
			c.create(m)
		}
	}
}

func (s stagedPlayer) fail(c *cluster, all []*manifest) { s.apply(c, all, "") }

func (stagedPlayer) prune(c *cluster, all []*manifest) {
	for _, m := range all {
		if !m.isKeptInStages() {
			c.remove(m)
		}
	}
}

func (s stagedPlayer) uninstall(c *cluster, all []*manifest) { s.prune(c, all) }
