package hints

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Network tells which of the release's Services a pod is told about, and which workloads are behind them.
type Network struct {
	*release.Release
	byLabel map[podLabel][]*object
	named   func(*object) []*object // the Services that an object's own text names
	names   map[[2]*object]bool     // the same, as pairs of object and Service
	behind  func(service *object) []*object
	inFront map[*object][]*object // of each workload, the Services that behind has been asked about
	leadsOn func(source *object) bool
}

type podLabel struct{ namespace, key, value string }

// Call is a way from a pod to a workload.
type Call struct{ Service, Workload *object }

// A name with no dash is too common a word to count outside an address.
var hostName = release.Pattern(
	`[a-z0-9]+(?:-[a-z0-9]+)+|(?://|@)[a-z0-9]+(?:-[a-z0-9]+)*|[a-z0-9]+(?::\d|\.[-a-z0-9]+\.svc)`)

// NewNetwork indexes the release's workloads.
func NewNetwork(r *release.Release) *Network {
	n := &Network{
		Release: r, byLabel: map[podLabel][]*object{}, names: map[[2]*object]bool{}, inFront: map[*object][]*object{},
	}
	n.named, n.behind = release.Memo(n.readServices), release.Memo(n.selectedBy)
	n.leadsOn = release.Memo(func(source *object) (found bool) {
		for _, service := range n.named(source) {
			found = len(n.behind(service)) > 0 || found
		}
		return found
	})
	for _, o := range r.Select(func(o *object) bool { return o.IsWorkload() && !o.NeverApplied && o.StartsPods() }) {
		for key, value := range yaml.Fields(o.PodTemplate(), "metadata", "labels") {
			label := podLabel{o.Namespace, key, yaml.Text(value)}
			n.byLabel[label] = append(n.byLabel[label], o)
		}
	}
	return n
}

// Calls returns the workloads whose Services are named in o's commands or environment, or in the Secrets and
// ConfigMaps that it uses. It passes over the Secrets, ConfigMaps and Services in seen, and adds those that it
// enters, so that asking for many pods costs linear time.
func (n *Network) Calls(o *object, seen map[*object]bool) []Call {
	var calls []Call
	for _, source := range n.sources(o) {
		if seen[source] {
			continue
		}
		seen[source] = true
		for _, service := range n.named(source) {
			if !seen[service] {
				seen[service] = true
				for _, workload := range n.behind(service) {
					calls = append(calls, Call{service, workload})
				}
			}
		}
	}
	return calls
}

// HasCalls reports whether o calls any workload.
func (n *Network) HasCalls(o *object) bool { return slices.ContainsFunc(n.sources(o), n.leadsOn) }

// CallsItself reports whether a workload is told about one of its own Services.
func (n *Network) CallsItself(workload *object) bool {
	return slices.ContainsFunc(n.sources(workload), func(source *object) bool {
		return n.leadsOn(source) && slices.ContainsFunc(n.inFront[workload], func(service *object) bool {
			return n.names[[2]*object{source, service}]
		})
	})
}

// sources returns o, and the Secrets and ConfigMaps that it uses.
func (n *Network) sources(o *object) []*object {
	sources := []*object{o}
	for _, ref := range o.Refs() {
		if used := n.Resolve(ref.Target, o.Events); used != nil && used.IsConfig() {
			sources = append(sources, used)
		}
	}
	return sources
}

func (n *Network) readServices(o *object) []*object {
	var services []*object
	add := func(service *object) {
		if pair := [2]*object{o, service}; service != nil && !n.names[pair] {
			n.names[pair], services = true, append(services, service)
		}
	}
	read := func(text string, mayBeHost bool) {
		hosts := hostName().FindAllString(text, -1)
		if mayBeHost {
			hosts = append(hosts, text)
		}
		for _, host := range hosts {
			if host = strings.TrimLeft(host, "/@"); strings.ContainsAny(host, ":.") {
				host = host[:strings.IndexAny(host, ":.")]
			}
			add(n.Resolve(release.Key{Kind: "Service", Namespace: o.Namespace, Name: host}, release.Sync))
		}
	}
	if o.IsConfig() {
		for key, value := range o.Values() {
			read(value, isHostVariable(key))
		}
	}
	for _, container := range o.Containers() {
		read(strings.Join(slices.Concat(yaml.Texts(container, "command"), yaml.Texts(container, "args")), " "), false)
		for _, variable := range yaml.Items(container, "env") {
			read(yaml.Text(variable, "value"), isHostVariable(yaml.Text(variable, "name")))
		}
	}
	return services
}

var hostVariable = release.Pattern(`(?i)host|server|addr|endpoint|seeds|url`)

func isHostVariable(name string) bool { return hostVariable().MatchString(name) }

func (n *Network) selectedBy(service *object) []*object {
	selector := yaml.Map()
	yaml.Set(selector, "matchLabels", cmp.Or(service.Get("spec", "selector"), yaml.Map()))
	// The rarest label keeps this linear.
	var candidates []*object
	first := true
	for key, value := range yaml.Fields(service.Get("spec", "selector")) {
		if with := n.byLabel[podLabel{service.Namespace, key, yaml.Text(value)}]; first || len(with) < len(candidates) {
			candidates, first = with, false
		}
	}
	selected := slices.DeleteFunc(slices.Clone(candidates), func(o *object) bool {
		return !release.Selects(selector, yaml.Get(o.PodTemplate(), "metadata", "labels"))
	})
	for _, workload := range selected {
		n.inFront[workload] = append(n.inFront[workload], service)
	}
	return selected
}
