package argocd

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// helperGroup is the helpers that share an account: those of a sync, or of one delete event.
type helperGroup struct {
	exact
	account string
	first   *argocd.Place       // of its earliest helper
	steps   []argocd.HelperStep // of all its helpers
}

func (e exact) newHelperGroup(purpose string) *helperGroup {
	return &helperGroup{exact: e, account: e.owner.Name(purpose)}
}

// serve adds the helper that takes a chain through, after the steps of first.
func (c *helperGroup) serve(chain []link, at argocd.Place, first []argocd.HelperStep) {
	// From 3.3 Argo CD creates a failed delete hook again, held as before. Its helper must still be there then.
	retried := at.Phases.Has(release.Delete) && c.Settings.ArgoCD.Has(argocd.RetriesDeleteHooks)
	total := argocd.StartSeconds
	for _, l := range chain {
		total += l.budget()
	}
	var steps []argocd.HelperStep
	var all, held []argocd.HelperTarget
	onHold := argocd.StartSeconds
	for i, l := range chain {
		describeLink(l, i+1, len(chain))
		if l.held {
			steps = append(steps, argocd.Start(i+1, c.hold(l, onHold)))
			held = append(held, c.target(l.job))
		}
		all, onHold = append(all, c.target(l.job)), onHold+l.budget()
		if len(chain) == 1 {
			break
		}
		// The helpers look at it again later.
		l.job.RemoveTTL()
		steps = append(steps, argocd.AwaitEnd(i+1, all[i], total))
		if i < len(chain)-1 || retried {
			steps = append(steps, argocd.CheckSuccess(i+1, all[i]))
		}
	}
	served := chain[0].job
	starter := c.freeJob("start-" + served.Name)
	first = slices.Concat(first, argocd.AwaitCreation(all))
	if len(chain) > 1 {
		first = append(first, argocd.Extend(append([]argocd.HelperTarget{starter}, held...), total)...)
	}
	c.addJob(argocd.HelperJob{Name: starter.Name, Steps: append(first, steps...)}, served, at)
	if len(chain) == 1 || retried {
		return
	}
	// Argo CD waits for running hooks before it reports a failure, so those that are still held must fail too.
	own, total := c.freeJob("abort-"+served.Name), total+argocd.StartSeconds
	c.addJob(argocd.HelperJob{Name: own.Name, Patient: true, Steps: slices.Concat(
		argocd.Extend([]argocd.HelperTarget{own}, total), argocd.AwaitCreation([]argocd.HelperTarget{starter}),
		[]argocd.HelperStep{argocd.AwaitEnd(1, starter, total)}, argocd.Abort(held),
	)}, served, at)
}

// freeJob names a helper Job that is yet to be added.
func (c *helperGroup) freeJob(purpose string) argocd.HelperTarget {
	key := release.Key{Group: "batch", Kind: "Job", Namespace: c.home, Name: c.owner.Name(purpose)}
	return argocd.HelperTarget{Resource: "jobs.batch", Name: c.FreeName(key, "")}
}

// addJob adds a helper that can run wherever the served Job can.
func (c *helperGroup) addJob(job argocd.HelperJob, served *object, at argocd.Place) {
	job.Account, job.Scheduling = c.account, c.schedulingOf(served)
	job.Image = cmp.Or(c.Settings.HelperImage, argocd.DefaultHelperImage)
	policies := untilDone
	if at.Phases.Has(release.Sync) {
		// Its log says why a sync failed, and the next sync removes it.
		policies &^= release.Failed
	}
	c.addHook(c.owner.Job(job), at, policies)
	c.steps = append(c.steps, job.Steps...)
	if c.first == nil {
		if c.first = &at; at.Phases.Has(release.Sync) {
			at.Phases = at.First().Phase
		}
	}
}

const untilDone = release.BeforeCreation | release.Succeeded | release.Failed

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
	if len(secrets) > 0 && job.Namespace == c.home {
		yaml.Set(scheduling, "imagePullSecrets", yaml.List(secrets...))
	}
	return scheduling
}

// addRights adds the group's account, and a role in each namespace where it has work.
func (c *helperGroup) addRights() {
	if c.first == nil {
		return
	}
	policies := untilDone
	if c.first.Phases.Has(release.Sync) {
		// Argo CD can fail a sync, and start it again, while a helper still runs.
		policies = release.Succeeded
	}
	c.addHook(c.owner.Account(c.account), *c.first, policies)
	byNamespace := map[string][]argocd.HelperGrant{}
	var namespaces []string
	for _, grant := range argocd.Grants(c.steps) {
		namespaces = release.Union(namespaces, []string{grant.Namespace})
		byNamespace[grant.Namespace] = append(byNamespace[grant.Namespace], grant)
	}
	for _, namespace := range namespaces {
		name, account := c.account, release.Key{Namespace: c.owner.Namespace, Name: c.account}
		if namespace != "" {
			name, account.Namespace = c.foreignName(), c.home
			c.warnOfGuessedNamespace()
		}
		role, binding := argocd.HelperRole("Role", cmp.Or(namespace, c.owner.Namespace), name,
			byNamespace[namespace], account)
		c.addHook(role, *c.first, policies)
		c.addHook(binding, *c.first, policies)
	}
}

// foreignName names an object outside the release's namespace, where a release of the same name may have one too.
func (c *helperGroup) foreignName() string {
	return c.account + "-" + release.Hash([]byte(c.home))
}

func (c *helperGroup) warnOfGuessedNamespace() {
	if !c.NamespaceGiven && c.owner.Namespace == "" {
		c.Warn(nil, "A helper gets its rights as an account of the namespace "+c.home+", which is a guess.").
			Advise("Set %s.", finding.Namespace)
	}
}
