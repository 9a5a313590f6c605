package hints

import (
	"slices"
	"strings"
	"sync"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Unneeded returns those of the claims and Ingresses that nothing in a sync seems to need.
// Any mention counts as a need.
func Unneeded(r *release.Release, candidates []*object) []*object {
	ingressesAreRead := sync.OnceValue(func() bool { return hooksReadIngresses(r) })
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(o *object) bool {
		return o.IsIngress() && ingressesAreRead() || slices.ContainsFunc(r.Users(o.Key), worksInSync)
	})
	if len(candidates) == 0 {
		return nil
	}
	words := mentionedWords(r)
	return slices.DeleteFunc(candidates, func(o *object) bool {
		return slices.ContainsFunc(namesOf(r, o), func(name string) bool { return words[name] })
	})
}

// hooksReadIngresses goes by the hooks' rights. Those of a workload's account count only for a script that says
// ingress.
func hooksReadIngresses(r *release.Release) bool {
	ofWorkloads := map[release.Key]bool{}
	for _, o := range r.Select(func(o *object) bool { return o.IsOrdinary() && o.IsWorkload() }) {
		account, _ := o.Account()
		ofWorkloads[account] = true
	}
	jobs := slices.DeleteFunc(r.RunnablesAt(release.Sync), func(job *object) bool {
		account, _ := job.Account()
		return ofWorkloads[account] && !slices.ContainsFunc(Words(job), func(word string) bool {
			return word == "ing" || strings.HasPrefix(word, "ingress")
		})
	})
	for o := range r.NeedsOf(release.Sync, jobs) {
		if o.IsRole() && slices.ContainsFunc(r.Permissions(o), func(p release.Permission) bool {
			return slices.Contains(p.Resources, "ingresses")
		}) {
			return true
		}
	}
	return false
}

// worksInSync is false for a CronJob, a workload with no replicas, and a hook of another time.
func worksInSync(o *object) bool {
	isAsleep := o.Is("batch", "CronJob") || o.IsWorkload() && !o.StartsPods()
	return !isAsleep && !o.NeverApplied && (o.Tracked || o.Events.Has(release.Sync|release.Failure))
}

// namesOf returns the words by which something could ask for a claim or an Ingress.
func namesOf(r *release.Release, o *object) []string {
	if o.IsClaim() {
		names := []string{o.Name}
		// A script may start what mounts it.
		for _, user := range r.Users(o.Key) {
			names = append(names, user.Name)
		}
		return names
	}
	var names []string
	for _, rule := range yaml.Items(o.Get("spec", "rules")) {
		names = append(names, yaml.Text(rule, "host"))
	}
	for _, tls := range yaml.Items(o.Get("spec", "tls")) {
		// A controller may make that Secret from the Ingress.
		if secret := yaml.Text(tls,
			"secretName"); len(r.Named(release.Key{Kind: "Secret", Namespace: o.Namespace, Name: secret})) == 0 {
			names = append(names, secret)
		}
	}
	return names
}

// mentionedWords collects the names and host names in what a sync's pods and controllers are told.
func mentionedWords(r *release.Release) map[string]bool {
	words := map[string]bool{}
	read := func(text string) {
		for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return c != '.' && !isInNames(c) }) {
			words[word] = true
			if _, domain, found := strings.Cut(word, "."); found {
				words["*."+domain] = true
			}
		}
	}
	for _, o := range r.Select(worksInSync) {
		switch {
		case o.IsConfig():
			for _, value := range o.Values() {
				read(value)
			}
		case o.IsCustom():
			yaml.Walk(o.Get("spec"), func(n *yaml.Node) { read(n.Value) })
		case o.PodSpec() != nil:
			read(ScriptsOf(o.Containers()))
		}
		for _, ref := range o.Refs() {
			if ref.Target.IsSecret() && ref.IsNeed() {
				words[ref.Target.Name] = true
			}
		}
	}
	return words
}
