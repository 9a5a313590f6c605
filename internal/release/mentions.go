package release

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rehook/rehook/internal/yaml"
)

// A mention is a reference inside text: an entry of depends-on, or a Job that a container waits for.

// AnnotationDependsOn lists the objects that must be applied first.
const AnnotationDependsOn = "config.kubernetes.io/depends-on"

var (
	// A name after job/, job-name= or the like, as kubectl and the usual waiting images take it.
	jobArgument = Pattern(`(?i)((?:^|[\s"'/=])(?:jobs?(?:\.batch|-w[re])?[/ ]+|job-name=|--job(?:-name)?[= ` +
		`])["']?)([a-z0-9](?:[-a-z0-9.]*[a-z0-9])?)`)
	jobKeyword  = Pattern(`(?i)^(jobs?(\.batch|-w[re])?|--job(-name)?)$`)
	jobVariable = Pattern(`(?i)(^|_)job(_name)?$`)
)

// Pattern compiles an expression on first use, which keeps it out of the program's start.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// DependencyRef spells the key as depends-on does.
func (k Key) DependencyRef() string {
	if k.Namespace == "" {
		return k.Group + "/" + k.Kind + "/" + k.Name
	}
	return k.Group + "/namespaces/" + k.Namespace + "/" + k.Kind + "/" + k.Name
}

func parseDependencyRef(ref string) Key {
	switch parts := strings.Split(ref, "/"); len(parts) {
	case 3:
		return Key{Group: parts[0], Kind: parts[1], Name: parts[2]}
	case 5:
		return Key{Group: parts[0], Namespace: parts[2], Kind: parts[3], Name: parts[4]}
	}
	return Key{}
}

// Dependencies returns what the object's depends-on names.
func (o *Object) Dependencies() []Key {
	var keys []Key
	for _, ref := range SplitList(o.Annotation(AnnotationDependsOn)) {
		keys = append(keys, parseDependencyRef(ref))
	}
	return keys
}

// MentionedJobs returns the Jobs that the object's containers name as Jobs.
func (o *Object) MentionedJobs() []Key {
	var keys []Key
	o.renameJobs(func(job Key) string {
		keys = append(keys, job)
		return job.Name
	})
	return keys
}

// Referrers returns the objects that refer to an identity in a field or in text.
func (r *Release) Referrers(key Key) []*Object {
	if r.mentions == nil {
		r.mentions = map[Key][]*Object{}
		for _, o := range r.objects {
			r.noteMentions(o)
		}
	}
	return slices.DeleteFunc(append(r.Users(key), r.mentions[key]...), (*Object).Removed)
}

func (r *Release) noteMentions(o *Object) {
	if r.mentions != nil {
		for _, key := range append(o.Dependencies(), o.MentionedJobs()...) {
			r.mentions[key] = append(r.mentions[key], o)
		}
	}
}

func (o *Object) followMentions(names map[Key]string) (changed bool) {
	refs := SplitList(o.Annotation(AnnotationDependsOn))
	for i, key := range o.Dependencies() {
		if key.Name = names[key]; key.Name != "" {
			refs[i], changed = key.DependencyRef(), true
		}
	}
	if changed {
		o.SetAnnotation(AnnotationDependsOn, strings.Join(refs, ","))
	}
	return o.renameJobs(func(job Key) string { return cmp.Or(names[job], job.Name) }) || changed
}

// renameJobs replaces each Job's name in the containers by what nameOf returns.
func (o *Object) renameJobs(nameOf func(job Key) string) (changed bool) {
	if !o.IsWorkload() && !o.IsRunnable() {
		return false
	}
	replace := func(name string) string {
		return nameOf(Key{Group: "batch", Kind: "Job", Namespace: o.Namespace, Name: name})
	}
	edit := func(n *yaml.Node, isName bool) {
		text := yaml.Text(n)
		if saysJob(text) {
			text = jobArgument().ReplaceAllStringFunc(text, func(match string) string {
				parts := jobArgument().FindStringSubmatch(match)
				return parts[1] + replace(parts[2])
			})
		}
		if isName {
			text = replace(text)
		}
		if text != yaml.Text(n) {
			o.Edit()
			yaml.SetText(n, text)
			changed = true
		}
	}
	for _, container := range o.Containers() {
		previous := ""
		for _, word := range slices.Concat(yaml.Items(container, "command"), yaml.Items(container, "args")) {
			edit(word, saysJob(previous) && jobKeyword().MatchString(previous))
			previous = yaml.Text(word)
		}
		for _, variable := range yaml.Items(container, "env") {
			name := yaml.Text(variable, "name")
			edit(yaml.Get(variable, "value"), saysJob(name) && jobVariable().MatchString(name))
		}
	}
	return changed
}

// saysJob spares nearly all text the patterns.
func saysJob(text string) bool { return strings.Contains(strings.ToLower(text), "job") }
