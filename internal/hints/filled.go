package hints

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Filled is a Secret or ConfigMap into which a pod of the release may write over what the chart renders.
type Filled struct {
	Object, Writer *object
	// Keys are the rendered keys that it may write.
	Keys []string
	// Sure is set if more than a right to all Secrets or ConfigMaps speaks for it.
	Sure bool
}

// writers holds, for Secrets and ConfigMaps, a pod-bearing object that may write them.
type writers struct {
	named map[release.Key]*object // a role or the writer's containers name it
	all   map[release.Key]*object // by kind and namespace; none stands for every namespace
}

// FindFilled looks at those that match. In one that Helm applies as an ordinary
// object only placeholders count, since its other keys are the user's settings.
func FindFilled(r *release.Release, match func(*object) bool) []Filled {
	candidates := r.Select(func(o *object) bool { return o.IsConfig() && !o.IsHelper() && match(o) })
	if len(candidates) == 0 {
		return nil
	}
	w := findWriters(r, candidates)
	scriptOf := release.Memo(func(o *object) string { return ScriptsOf(o.Containers()) })
	var found []Filled
	for _, o := range candidates {
		named := cmp.Or(w.named[o.Key], w.named[release.Key{Kind: o.Kind, Namespace: anyNamespace, Name: o.Name}])
		writer := cmp.Or(named, w.all[release.Key{Kind: o.Kind, Namespace: o.Namespace}],
			w.all[release.Key{Kind: o.Kind, Namespace: anyNamespace}])
		if writer == nil || named == nil && !o.Hook.Declared || yaml.True(o.Get("immutable")) {
			continue
		}
		f := Filled{Object: o, Writer: writer, Sure: named != nil}
		var settings []string
		for key, value := range o.Values() {
			if IsPlaceholder(value) {
				f.Keys = append(f.Keys, key)
			} else {
				settings = append(settings, key)
			}
		}
		placeholders := len(f.Keys)
		// A hook's other keys may be the user's settings too, unless Helm never writes them again
		// or the writer is after them.
		for _, key := range settings {
			if o.IsInstallOnly() || o.Hook.Declared && named != nil && (placeholders == 0 && writer.IsRunnable() ||
				strings.Contains(scriptOf(writer), key)) {
				f.Keys = append(f.Keys, key)
			}
		}
		if f.Sure = f.Sure || len(settings) == 0; len(f.Keys) > 0 {
			found = append(found, f)
		}
	}
	return found
}

const anyNamespace = "*"

// Writable returns the Secrets and ConfigMaps that a pod of the release is meant to write to.
func Writable(r *release.Release) map[*object]bool {
	candidates := r.Select((*object).IsConfig)
	w, writable := findWriters(r, candidates), map[*object]bool{}
	for _, o := range candidates {
		anywhere := release.Key{Kind: o.Kind, Namespace: anyNamespace, Name: o.Name}
		writable[o] = w.named[o.Key] != nil || w.named[anywhere] != nil
	}
	return writable
}

// IsPlaceholder reports whether a value only stands in for one that comes later.
func IsPlaceholder(value string) bool {
	return len(value) < 32 &&
		slices.Contains([]string{"", "{}", "[]", "null", "-", "placeholder", "dummy", "empty", "unset", "tbd", "todo"},
			strings.ToLower(strings.Trim(value, " \n\"'<>")))
}

func findWriters(r *release.Release, candidates []*object) writers {
	w := writers{named: map[release.Key]*object{}, all: map[release.Key]*object{}}
	pods := map[release.Key][]*object{}
	var accounts []release.Key
	for _, o := range r.Select(func(o *object) bool {
		return o.PodSpec() != nil && (o.Tracked || o.RunsAt(release.Sync)) && !o.IsHelper()
	}) {
		account, _ := o.Account()
		if pods[account] == nil {
			accounts = append(accounts, account)
		}
		pods[account] = append(pods[account], o)
	}
	byName := map[string][]*object{}
	for _, o := range candidates {
		byName[o.Name] = append(byName[o.Name], o)
	}
	writableBy := release.Memo(func(role *object) []release.Key { return writable(r.Permissions(role)) })
	for _, account := range accounts {
		scopes := map[release.Key]bool{}
		for _, binding := range r.Bindings(account) {
			var keys []release.Key
			if role := r.Resolve(binding.Role(), binding.Events); role != nil {
				keys = writableBy(role)
			} else if slices.Contains([]string{"cluster-admin", "admin", "edit"}, binding.Role().Name) {
				keys = []release.Key{{Kind: "Secret"}, {Kind: "ConfigMap"}}
			}
			for _, key := range keys {
				if key.Namespace = binding.Namespace; binding.Kind == "ClusterRoleBinding" {
					key.Namespace = anyNamespace
				}
				if key.Name == "" {
					scopes[key], w.all[key] = true, cmp.Or(w.all[key], pods[account][0])
				} else {
					w.named[key] = cmp.Or(w.named[key], pods[account][0])
				}
			}
		}
		if len(scopes) > 0 {
			w.addMentions(pods[account], scopes, byName)
		}
	}
	return w
}

// addMentions notes the objects that the pods' containers name, in the scopes that their account may write.
func (w writers) addMentions(pods []*object, scopes map[release.Key]bool, byName map[string][]*object) {
	seen := map[string]bool{}
	for _, pod := range pods {
		for _, name := range Words(pod) {
			// An object that has the pod's own name is named everywhere.
			if seen[name] || name == pod.Name || name == pod.Label(release.InstanceLabel) {
				continue
			}
			seen[name] = true
			for _, o := range byName[name] {
				for _, namespace := range []string{o.Namespace, anyNamespace} {
					if key := (release.Key{Kind: o.Kind, Namespace: namespace}); scopes[key] {
						key.Name = name
						w.named[key] = cmp.Or(w.named[key], pod)
					}
				}
			}
		}
	}
}

// writable returns the kinds and names of the Secrets and ConfigMaps that a role may change. No name stands for all.
func writable(permissions []release.Permission) []release.Key {
	var keys []release.Key
	for _, p := range permissions {
		for _, kind := range []string{"Secret", "ConfigMap"} {
			if !p.Allows("update", "patch") || !slices.Contains(p.Groups, "") && !slices.Contains(p.Groups, "*") ||
				!slices.Contains(p.Resources, strings.ToLower(kind)+"s") && !slices.Contains(p.Resources, "*") {
				continue
			}
			if len(p.Names) == 0 {
				keys = append(keys, release.Key{Kind: kind})
			}
			for _, name := range p.Names {
				keys = append(keys, release.Key{Kind: kind, Name: name})
			}
		}
	}
	return keys
}
