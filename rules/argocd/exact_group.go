package argocd

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

const untilDone = release.BeforeCreation | release.Succeeded | release.Failed

// helperGroup is the helpers that share an account: those of a sync, or of one delete event.
type helperGroup struct {
	exact
	account string
	first   *argocd.Place // of its earliest helper
	grants  []argocd.HelperGrant
	asks    bool // a helper asks whether this is an install
}

func (e exact) newHelperGroup(purpose string) *helperGroup {
	return &helperGroup{exact: e, account: e.owner.Name(purpose)}
}

// serve adds the helper that takes a chain through. Argo CD waits for running
// hooks before it reports a failure, so a second helper may be needed to fail
// the Jobs that are still held once the first has ended.
func (c *helperGroup) serve(chain []link, at argocd.Place, abortAfterFailure bool) {
	if len(chain) == 0 {
		return
	}
	waits := len(chain) > 1 || chain[0].deadline > 0
	var steps []argocd.HelperStep
	var all, held []argocd.HelperTarget
	seconds := startSeconds
	for i, l := range chain {
		if l.held {
			c.hold(l, seconds)
		}
		describeLink(l, i+1, len(chain))
		target, verbs := c.target(l.job), argocd.Watch
		all = append(all, target)
		if l.held {
			held, verbs = append(held, target), argocd.Steer
			steps = append(steps, argocd.Start(i+1, target, l.parallelism, l.side))
		}
		if waits {
			wait := argocd.AwaitEnd(i+1, target, l.budget())
			wait.Final = l.held && l.deadline > 0
			steps = append(steps, wait, argocd.CheckSuccess(i+1, target))
			seconds += l.budget()
			// The helpers look at it again later.
			l.job.RemoveTTL()
		}
		c.grants = append(c.grants, argocd.HelperGrant{HelperTarget: target, Verbs: verbs})
		c.asks = c.asks || l.side != 0
	}
	served := chain[0].job
	starter := c.addJob("start-"+served.Name, served, at, seconds, slices.Concat(argocd.AwaitCreation(all, startSeconds), steps))
	if waits && abortAfterFailure {
		c.grants = append(c.grants, argocd.HelperGrant{HelperTarget: starter, Verbs: argocd.Watch})
		c.addJob("abort-"+served.Name, served, at, seconds+startSeconds, slices.Concat(
			argocd.AwaitCreation([]argocd.HelperTarget{starter}, startSeconds),
			[]argocd.HelperStep{argocd.AwaitEnd(1, starter, seconds+startSeconds)}, argocd.Abort(held)))
	}
}

func (c *helperGroup) addJob(purpose string, served *object, at argocd.Place, deadline int, steps []argocd.HelperStep) argocd.HelperTarget {
	name := c.FreeName(release.Key{Group: "batch", Kind: "Job", Namespace: c.Namespace, Name: c.owner.Name(purpose)}, "")
	policies := untilDone
	if at.Phases.Has(release.Sync) {
		// Its log says why a sync failed, and the next sync removes it.
		policies &^= release.Failed
	}
	c.addHook(c.owner.Job(argocd.HelperJob{
		Name: name, Account: c.account, Image: cmp.Or(c.Settings.HelperImage, argocd.DefaultHelperImage),
		Deadline: deadline, Steps: steps, Scheduling: c.schedulingOf(served),
	}), at, policies)
	if c.first == nil {
		if c.first = &at; at.Phases.Has(release.Sync) {
			at.Phases = at.First().Phase
		}
	}
	return argocd.HelperTarget{Resource: "jobs.batch", Name: name}
}

// schedulingOf returns what lets a helper run, and pull its image, wherever the Job can, unless that is Windows.
func (c *helperGroup) schedulingOf(job *object) *yaml.Node {
	scheduling := yaml.Map()
	for _, field := range []string{"nodeSelector", "tolerations"} {
		if value := yaml.Get(job.PodSpec(), field); value != nil && len(value.Content) > 0 && !job.RunsOnWindows() {
			yaml.Set(scheduling, field, value)
		}
	}
	secrets := yaml.Items(job.PodSpec(), "imagePullSecrets")
	key, _ := job.Account()
	if account := c.Resolve(key, job.Events); account != nil && len(secrets) == 0 {
		secrets = yaml.Items(account.Get("imagePullSecrets"))
	}
	if len(secrets) > 0 && job.Namespace == c.Namespace {
		yaml.Set(scheduling, "imagePullSecrets", yaml.List(secrets...))
	}
	return scheduling
}

// addRights adds the group's account, and a role in each namespace where it has work.
func (c *helperGroup) addRights() {
	if c.first == nil {
		return
	}
	if c.asks {
		c.addHook(c.owner.InstallAnswers(), *c.first, untilDone)
	}
	c.addHook(c.owner.Account(c.account), *c.first, untilDone)
	byNamespace := map[string][]argocd.HelperGrant{}
	var namespaces []string
	for _, grant := range c.grants {
		namespaces = release.Union(namespaces, []string{grant.Namespace})
		byNamespace[grant.Namespace] = append(byNamespace[grant.Namespace], grant)
	}
	for _, namespace := range namespaces {
		name, account := c.account, release.Key{Namespace: c.owner.Namespace, Name: c.account}
		if namespace != "" {
			name, account.Namespace = c.foreignName(), c.Namespace
			c.warnOfGuessedNamespace()
		}
		role, binding := argocd.HelperRole("Role", cmp.Or(namespace, c.owner.Namespace), name, byNamespace[namespace], account)
		c.addHook(role, *c.first, untilDone)
		c.addHook(binding, *c.first, untilDone)
	}
}

// foreignName names an object outside the release's namespace, where a release of the same name may have one too.
func (c *helperGroup) foreignName() string {
	return c.account + "-" + release.Hash([]byte(c.Namespace))
}

func (c *helperGroup) warnOfGuessedNamespace() {
	if !c.NamespaceGiven && c.owner.Namespace == "" {
		c.Warn(nil, "A helper gets its rights as an account of the namespace "+c.Namespace+", which is a guess.").
			Advise("Set %s.", finding.Namespace)
	}
}
