package hints

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var databaseName = release.Pattern(
	`(?i)postgres|pgbouncer|pgpool|timescale|mysql|maria|galera|mssql|mongo|` +
		`redis|valkey|memcache|cassandra|scylla|cockroach|clickhouse|` +
		`elasticsearch|opensearch|kafka|zookeeper|rabbitmq|minio|etcd|neo4j|influx|database|\bdb\b`)

// backendFinder finds the workloads that post Jobs need, and that do not need them.
type backendFinder struct {
	network func() *Network
	waiters map[*object]bool
	// keepsStateInAPI holds for a Job of the application's own that uses the API server only as its store.
	keepsStateInAPI func() func(job *object) bool
}

// showsItsNeeds is false for a Job that works through the API server, since that may call any webhook or operator.
func (f backendFinder) showsItsNeeds(job *object) bool {
	account, _ := job.Account()
	return !f.network().HasBindings(account) || f.network().HasCalls(job) || f.keepsStateInAPI()(job)
}

// stateInAPI looks for a workload's image, and for no rights but to core objects, which only a webhook could make
// depend on a pod.
func stateInAPI(r *release.Release) func(job *object) bool {
	if slices.ContainsFunc(r.Objects(), (*object).IsWebhook) {
		return func(*object) bool { return false }
	}
	hasWorkloadsImage := sharesImageWith(r.Select(func(o *object) bool { return o.IsOrdinary() && o.IsWorkload() })...)
	goesFurther := release.Memo(func(role *object) bool {
		return role == nil || slices.ContainsFunc(r.Permissions(role), func(p release.Permission) bool {
			return !slices.Equal(p.Groups, []string{""}) ||
				slices.ContainsFunc(p.Resources, func(name string) bool { return strings.ContainsAny(name, "*/") })
		})
	})
	onlyStores := release.Memo(func(account release.Key) bool {
		return !slices.ContainsFunc(r.Bindings(account), func(binding *object) bool {
			return goesFurther(r.Resolve(binding.Role(), release.Post))
		})
	})
	return func(job *object) bool {
		account, _ := job.Account()
		return hasWorkloadsImage(job) && onlyStores(account)
	}
}

// backends follows the Jobs' calls. If none shows, the address may be in a Secret from elsewhere, and with orDatabases
// every database counts.
func (f backendFinder) backends(jobs []*object, orDatabases bool) []*object {
	n := f.network()
	var backends []*object
	settled := maps.Clone(f.waiters)
	add := func(o *object) {
		if !settled[o] && o.Tracked && !(o.Events & release.Sync).Only(release.Post) {
			settled[o], backends = true, append(backends, o)
		}
	}
	calls := map[*object][]Call{}
	seenBy := release.Memo(func(jobType) map[*object]bool { return map[*object]bool{} })
	for _, job := range jobs {
		calls[job] = n.Calls(job, seenBy(typeOf(job)))
		for _, call := range calls[job] {
			// A cluster is formed with its own tools, through addresses that resolve before any member is ready.
			if yaml.True(call.Service.Get("spec", "publishNotReadyAddresses")) && shareImage(job, call.Workload) &&
				does(job, initWords) {
				settled[call.Workload] = true
			}
		}
		orDatabases = orDatabases && !n.HasCalls(job)
	}
	for _, job := range jobs {
		for _, call := range calls[job] {
			if isDatabase(call.Workload) || !f.mayNeed(call.Workload, job) {
				add(call.Workload)
			}
		}
	}
	if orDatabases {
		for _, o := range n.Select(func(o *object) bool { return o.IsWorkload() && o.StartsPods() && isDatabase(o) }) {
			add(o)
		}
	}
	seen := map[*object]bool{}
	for i := 0; i < len(backends); i++ {
		for _, call := range n.Calls(backends[i], seen) {
			add(call.Workload)
		}
	}
	return backends
}

// jobType is all that backends asks of a Job, so a call needs following only for the first Job of each type.
type jobType struct {
	images                string
	initialises, migrates bool
}

func typeOf(job *object) jobType {
	t := jobType{initialises: does(job, initWords), migrates: does(job, migrationWords)}
	for _, container := range yaml.Items(job.PodSpec(), "containers") {
		t.images += imageName(container) + " "
	}
	return t
}

// mayNeed reports whether a workload whose Service a Job names is rather the application that the Job prepares.
func (f backendFinder) mayNeed(workload, job *object) bool {
	// Charts share their settings, so a workload that names itself shows that the Job only has the same ones.
	return shareImage(job, workload) && (f.network().CallsItself(workload) || does(job, migrationWords)) ||
		len(f.waiters) > 0 && !workload.Is("apps", "StatefulSet")
}

// withNeeds returns nil if the backends cannot go ahead of the other workloads.
func (f backendFinder) withNeeds(backends []*object) map[*object]bool {
	n := f.network()
	lacksConfig := slices.ContainsFunc(backends, func(o *object) bool {
		return slices.ContainsFunc(o.Refs(), func(ref release.Ref) bool {
			return ref.Relation == release.Requires && ref.Target.IsConfig() && len(n.Named(ref.Target)) == 0 &&
				!n.IsMade(ref.Target)
		})
	})
	roots := slices.Concat(backends, n.Select(func(o *object) bool {
		account, _ := o.Account()
		// An ordinary Job may create what is missing, and an operator may run the database.
		return o.IsOrdinary() && (lacksConfig && o.IsJob() && n.HasBindings(account) ||
			o.IsCustom() && (o.Kind == "Cluster" || databaseName().MatchString(o.Kind)))
	}))
	first := n.NeedsOf(release.Sync, roots)
	for _, o := range roots {
		first[o] = true
	}
	for o := range first {
		if o.IsCustom() && n.Definition(o) != nil {
			return nil // its operator is among the others
		}
	}
	return first
}

func storesData(workload *object) bool {
	return isDatabase(workload) || workload.Is("apps", "StatefulSet") ||
		slices.ContainsFunc(workload.Refs(), func(ref release.Ref) bool { return ref.Target.IsClaim() })
}

func isDatabase(workload *object) bool {
	containers := yaml.Items(workload.PodSpec(), "containers")
	return len(containers) > 0 &&
		databaseName().MatchString(imageName(containers[0])+" "+yaml.Text(containers[0], "name"))
}

func shareImage(a, b *object) bool { return sharesImageWith(a)(b) }

func sharesImageWith(workloads ...*object) func(*object) bool {
	images := map[string]bool{}
	for _, o := range workloads {
		for _, container := range yaml.Items(o.PodSpec(), "containers") {
			images[imageName(container)] = true
		}
	}
	return func(o *object) bool {
		return slices.ContainsFunc(yaml.Items(o.PodSpec(), "containers"), func(c *yaml.Node) bool {
			return images[imageName(c)]
		})
	}
}

// imageName leaves out the registry and the tag.
func imageName(container *yaml.Node) string {
	image, _, _ := strings.Cut(yaml.Text(container, "image"), "@")
	name, _, _ := strings.Cut(path.Base(image), ":")
	return name
}
