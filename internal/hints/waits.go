package hints

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Wait is a sign that a workload cannot become healthy before a post hook has run.
type Wait struct {
	Workload, Hook *object
	How            string
	Certain        bool
}

// namesIn returns the words of a text that could be an object's name.
func namesIn(text string) []string {
	var names []string
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return !isInNames(c) }) {
		if name := strings.Trim(word, "-"); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func isInNames(c rune) bool { return c == '-' || c >= 'a' && c <= 'z' || c >= '0' && c <= '9' }

// waitFinder indexes what the post hooks do, so that each workload is read once.
type waitFinder struct {
	*release.Release
	byName    map[string]*object // post Jobs
	byTopic   []*object          // the first post-install Job on each topic
	mentioned map[string]*object // words in post-install Jobs that no pre Job has
	// members holds the post-install Jobs that address single pods, by those pods' workload and Service.
	members map[[2]string]*object
}

// FindWaits returns the signs that workloads wait for post hooks.
func FindWaits(r *release.Release) []Wait {
	f := waitFinder{Release: r, byName: map[string]*object{}, byTopic: make([]*object,
		len(topics)), mentioned: map[string]*object{}}
	f.members = memberCalls(r)
	for _, job := range slices.Backward(r.RunnablesAt(release.Post)) {
		if job.KeepsPhase {
			continue
		}
		f.byName[job.Origin().Name] = job
		if !job.Events.Has(release.PostInstall) {
			continue
		}
		for _, word := range Words(job) {
			f.mentioned[word] = job
		}
		for i, topic := range topics {
			if does(job, topic) {
				f.byTopic[i] = job
			}
		}
	}
	for _, job := range r.RunnablesAt(release.PreInstall) {
		for _, word := range Words(job) {
			delete(f.mentioned, word)
		}
	}
	var waits []Wait
	walker := r.Walker(0)
	for _, workload := range r.Select(func(o *object) bool {
		return o.Tracked && (o.IsOrdinary() || o.Events.Has(release.Pre)) && o.StartsPods()
	}) {
		walker.From(workload, func(need release.Need) bool {
			if o := need.Object; !need.Optional && !o.KeepsPhase && o.RunsAt(release.Post) &&
				!o.Events.Has(release.Pre) && !o.IsBinding() {
				waits = append(waits, Wait{workload, o, "uses this post hook", true})
			}
			return need.Object.Tracked
		})
		if w, found := f.waitOf(workload); found {
			waits = append(waits, w)
		}
	}
	return waits
}

func (f waitFinder) waitOf(workload *object) (Wait, bool) {
	for _, container := range workload.Containers() {
		script := release.Script(container)
		isInit := slices.Contains(workload.InitContainers(), container)
		for _, word := range namesIn(script) {
			// A Job often has the release's name, which is everywhere.
			if job := f.byName[word]; job != nil &&
				(jobWords.in(script) && waitWords.in(purposeOf(container)+yaml.Text(container, "image")) ||
					isInit && strings.Contains(word, "-") &&
						len(f.Named(release.Key{Kind: "Service", Namespace: job.Namespace, Name: word})) == 0) {
				return Wait{workload, job, "names this Job", true}, true
			}
		}
		for i, topic := range topics {
			if purpose := purposeOf(container); isInit && f.byTopic[i] != nil && waitWords.in(purpose) &&
				topic.in(purpose) {
				return Wait{workload, f.byTopic[i], "seems to wait for what this Job does", false}, true
			}
		}
	}
	for _, ref := range workload.Refs() {
		absent := len(f.Named(ref.Target)) == 0 && !f.IsMade(ref.Target)
		if job := f.mentioned[ref.Target.Name]; job != nil && ref.Relation == release.Requires &&
			ref.Target.IsConfig() && absent && f.canCreate(job) {
			return Wait{workload, job, "needs a " + ref.Target.Kind + " that this Job seems to create", false}, true
		}
		// A clustered database is initialised through its members, before any member is ready.
		job := cmp.Or(f.mentioned[workload.Name+"-0"], f.members[[2]string{workload.Name, ref.Target.Name}])
		if job != nil && ref.Relation == release.Addresses && !absent &&
			yaml.True(f.Named(ref.Target)[0].Get("spec", "publishNotReadyAddresses")) {
			return Wait{workload, job, "seems not to be ready until this Job has initialised it", false}, true
		}
	}
	return Wait{}, false
}

// memberAddress matches NAME-ORDINAL.SERVICE, also where a script fills in the ordinal.
var memberAddress = release.Pattern(
	`([a-z0-9][-a-z0-9]*)-(?:\d+|\$\w+|\$?\{[\w.,]*\}|\$\(+[^)]*\)+|%[ds])\.([a-z0-9][-a-z0-9]*)`)

// memberCalls reads the Jobs, and the Secrets and ConfigMaps that they use.
func memberCalls(r *release.Release) map[[2]string]*object {
	calls, seen := map[[2]string]*object{}, map[*object]bool{}
	if !slices.ContainsFunc(r.Objects(), func(o *object) bool {
		return o.Is("", "Service") && yaml.True(o.Get("spec", "publishNotReadyAddresses"))
	}) {
		return calls
	}
	for _, job := range r.RunnablesAt(release.PostInstall) {
		texts := []string{ScriptsOf(job.Containers())}
		for _, ref := range job.Refs() {
			// Settings that the workloads share list the members for each other.
			used := r.Resolve(ref.Target, release.Post)
			if used == nil || !used.IsConfig() || seen[used] {
				continue
			}
			if seen[used] = true; !slices.ContainsFunc(r.Users(used.Key), (*object).IsWorkload) {
				for _, value := range used.Values() {
					texts = append(texts, value)
				}
			}
		}
		for _, match := range memberAddress().FindAllStringSubmatch(strings.Join(texts, " "), -1) {
			if pair := [2]string{match[1], match[2]}; calls[pair] == nil && !job.KeepsPhase {
				calls[pair] = job
			}
		}
	}
	return calls
}

// canCreate reports whether the Job has any rights in the cluster, as far as the release shows.
func (f waitFinder) canCreate(job *object) bool {
	account, _ := job.Account()
	return account.Name != release.DefaultAccount || f.HasBindings(account)
}

// purposeOf leaves out the environment, which charts share between all their containers.
func purposeOf(container *yaml.Node) string {
	return strings.Join(slices.Concat([]string{yaml.Text(container, "name")}, yaml.Texts(container, "command"),
		yaml.Texts(container, "args")), " ")
}

// ScriptsOf joins what the containers are told.
func ScriptsOf(containers []*yaml.Node) string {
	var scripts []string
	for _, container := range containers {
		scripts = append(scripts, release.Script(container))
	}
	return strings.Join(scripts, " ")
}

// InitWords returns the words in the object's init containers that could be names.
func InitWords(o *object) []string { return namesIn(ScriptsOf(o.InitContainers())) }

// Words does so for all its containers.
func Words(o *object) []string { return namesIn(ScriptsOf(o.Containers())) }
