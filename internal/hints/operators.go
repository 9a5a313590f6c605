package hints

import (
	"slices"
	"strings"
	"sync"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Operated is a custom resource that needs a workload of its own release to be running.
type Operated struct {
	Resource, Operator *object
	// Admits is set if the API server asks that workload before it takes the resource. Otherwise the workload
	// seems to hold it with a finalizer.
	Admits bool
}

// FindOperated looks at the ordinary objects. It asks once for each kind in a namespace.
func FindOperated(r *release.Release) []Operated {
	resources := r.Select(func(o *object) bool { return o.IsOrdinary() && o.IsCustom() && o.PodSpec() == nil })
	if len(resources) == 0 {
		return nil
	}
	rights, network := newGrants(r), NewNetwork(r)
	// Only a rule that names the resource's API group speaks for an operator.
	byGroup, seen := map[string][]*object{}, map[release.Key]bool{}
	isRunning := func(o *object) bool { return o.IsOrdinary() && o.IsWorkload() && o.StartsPods() }
	for _, workload := range r.Select(isRunning) {
		account, _ := workload.Account()
		if seen[account] {
			continue
		}
		seen[account] = true
		for _, grant := range rights.of(account).all {
			for _, group := range grant.Groups {
				if known := byGroup[group]; len(known) == 0 || known[len(known)-1] != workload {
					byGroup[group] = append(known, workload)
				}
			}
		}
	}
	webhooks := closedWebhooks(r)
	type question struct {
		release.Key
		hasFinalizer bool
	}
	answers := map[question][]Operated{}
	var found []Operated
	for _, o := range resources {
		q := question{o.Key, len(yaml.Items(o.Get("metadata", "finalizers"))) > 0}
		q.Name = ""
		if _, asked := answers[q]; !asked {
			answers[q] = network.admitters(slices.Concat(webhooks[o.Group], webhooks["*"]), o)
			for _, workload := range byGroup[o.Group] {
				account, _ := workload.Account()
				if rights.mayChange(account, o, "finalizers") || q.hasFinalizer && rights.mayChange(account, o, "") {
					answers[q] = append(answers[q], Operated{Operator: workload})
				}
			}
		}
		for _, answer := range answers[q] {
			answer.Resource = o
			found = append(found, answer)
		}
	}
	return found
}

// closedWebhooks returns the webhooks that fail closed, by the API groups of their rules.
func closedWebhooks(r *release.Release) map[string][]*yaml.Node {
	byGroup := map[string][]*yaml.Node{}
	for _, o := range r.Select(func(o *object) bool { return o.IsWebhook() && o.IsOrdinary() }) {
		for _, webhook := range yaml.Items(o.Get("webhooks")) {
			for _, rule := range yaml.Items(webhook, "rules") {
				for _, group := range yaml.Texts(rule, "apiGroups") {
					if release.FailsClosed(webhook) {
						byGroup[group] = append(byGroup[group], webhook)
					}
				}
			}
		}
	}
	return byGroup
}

// admitters returns the workloads behind those of the webhooks that are asked about the resource's kind.
func (n *Network) admitters(webhooks []*yaml.Node, o *object) []Operated {
	covers := func(rule *yaml.Node) bool {
		scope := release.Permission{Groups: yaml.Texts(rule, "apiGroups"), Resources: yaml.Texts(rule, "resources")}
		return grant{Permission: scope}.covers(o, "")
	}
	var found []Operated
	for _, webhook := range webhooks {
		if !slices.ContainsFunc(yaml.Items(webhook, "rules"), covers) {
			continue
		}
		ref := yaml.Get(webhook, "clientConfig", "service")
		key := release.Key{Kind: "Service", Namespace: yaml.Text(ref, "namespace"), Name: yaml.Text(ref, "name")}
		for _, service := range n.Named(key) {
			for _, workload := range n.behind(service) {
				found = append(found, Operated{Operator: workload, Admits: true})
			}
		}
	}
	return found
}

// WithOperators returns what is to come before the resources: their operators, what those need or call, and all that
// is healthy as soon as it exists. It is nil if an operator may itself need a resource or a post hook.
func WithOperators(r *release.Release, operated []Operated) map[*object]bool {
	first := map[*object]bool{}
	var queue []*object
	add := func(workload *object) {
		if !first[workload] {
			first[workload], queue = true, append(queue, workload)
		}
	}
	for _, o := range operated {
		add(o.Operator)
	}
	network, seen, words := NewNetwork(r), map[*object]bool{}, map[string]bool{}
	for i := 0; i < len(queue); i++ {
		for _, call := range network.Calls(queue[i], seen) {
			add(call.Workload)
		}
		for _, word := range Words(queue[i]) {
			words[word] = words[word] || word != queue[i].Name && word != queue[i].Label(release.InstanceLabel)
		}
	}
	needed := r.NeedsOf(release.Apply, queue)
	for o := range first {
		for _, ref := range o.Refs() {
			// One of the resources may be what makes it.
			if ref.IsNeed() && ref.Relation != release.MayUse && ref.Target.IsConfig() &&
				len(r.Named(ref.Target)) == 0 && !r.IsMade(ref.Target) && len(r.RunnablesAt(release.Pre)) == 0 {
				return nil
			}
		}
	}
	if slices.ContainsFunc(operated, func(o Operated) bool { return needed[o.Resource] || words[o.Resource.Name] }) {
		return nil
	}
	if slices.ContainsFunc(FindWaits(r), func(w Wait) bool { return first[w.Workload] }) {
		return nil
	}
	for _, o := range r.Objects() {
		first[o] = first[o] || needed[o] || o.IsOrdinary() && comesWithOperator(o)
	}
	for _, o := range operated {
		first[o.Resource] = false
	}
	return first
}

// PatchesWebhooks returns a test for a Job that gives webhooks or CRDs their certificate: it calls no workload, may
// patch those, and may touch nothing else but Secrets and ConfigMaps.
func PatchesWebhooks(r *release.Release) func(job *object) bool {
	isForWebhooks := func(p release.Permission) bool {
		return onlyOf(p.Groups, "admissionregistration.k8s.io", "apiextensions.k8s.io")
	}
	network, permissions := sync.OnceValue(func() *Network { return NewNetwork(r) }), release.Memo(r.Permissions)
	hasSuchRights := release.Memo(func(account release.Key) bool {
		patches := false
		for _, binding := range r.Bindings(account) {
			role := r.Resolve(binding.Role(), binding.Events)
			if role == nil {
				return false
			}
			for _, p := range permissions(role) {
				if !isForWebhooks(p) && !onlyOf(p.Resources, "secrets", "configmaps") {
					return false
				}
				patches = patches || isForWebhooks(p) && p.Allows("update", "patch")
			}
		}
		return patches
	})
	return func(job *object) bool {
		account, _ := job.Account()
		return job.IsJob() && hasSuchRights(account) && !network().HasCalls(job)
	}
}

func onlyOf(words []string, allowed ...string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(allowed, word) })
}

func comesWithOperator(o *object) bool {
	if o.IsCustom() {
		// An issuer or a store is needed by what makes an operator's Secret, and a policy may let it run.
		return strings.HasSuffix(o.Kind, "Issuer") || strings.HasSuffix(o.Kind, "Store") ||
			o.IsNetworkPolicy() || o.Kind == "SecurityContextConstraints"
	}
	hasHealth := o.IsWorkload() || o.IsRunnable() || o.IsClaim() || o.IsIngress() || o.Group == "autoscaling" ||
		o.Kind == "APIService" || o.Kind == "PodDisruptionBudget" ||
		o.Is("", "Service") && yaml.Text(o.Get("spec", "type")) == "LoadBalancer"
	return !hasHealth
}
