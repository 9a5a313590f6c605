package argocd

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// unboundedSeconds stands in for the deadline of a Job that has none.
const unboundedSeconds = 6 * 60 * 60

// link is a Job in a helper's chain.
type link struct {
	job         *object
	side        release.Events // Install or Upgrade, if it is skipped at the other
	held        bool
	parallelism int
	deadline    int // the Job's own, or 0
}

func (l link) budget() int {
	if l.deadline > 0 {
		return l.deadline
	}
	return unboundedSeconds
}

// chainOf returns the Jobs that need a helper, of those that Argo CD would start together.
func (e exact) chainOf(jobs []*object, inSync bool) []link {
	if len(jobs) > argocd.MaxChain {
		e.Warn(jobs[0], "No helper can order it: more than "+strconv.Itoa(argocd.MaxChain)+
			" Jobs start together with it.")
		return nil
	}
	var chain []link
	for _, job := range jobs {
		l := link{job: job, parallelism: 1}
		if inSync && e.Settings.Lifecycle == release.BothSides {
			l.side = job.Sides()
		}
		if l.side == 0 && len(jobs) == 1 {
			return nil
		}
		if why := e.whyNotHeld(job); why != "" {
			e.Warn(job, "No helper can hold it: "+why+".")
			continue
		}
		if why := e.whyNotSkipped(job); l.side != 0 && why != "" {
			e.Warn(job, "No helper can skip it: "+why+".")
			l.side = 0
		}
		if parallelism, set := yaml.Number(job.Get("spec", "parallelism")); set {
			l.parallelism = parallelism
		}
		l.deadline, _ = yaml.Number(job.Get("spec", release.DeadlineField))
		l.held = l.side != 0 || len(chain) > 0
		chain = append(chain, l)
	}
	if !slices.ContainsFunc(chain, func(l link) bool { return l.held }) {
		return nil
	}
	return chain
}

func (e exact) whyNotHeld(job *object) string {
	switch {
	case !job.IsJob():
		return "a " + job.Kind + " starts as soon as it is created"
	case !e.MayEdit(job) || job.Name == "":
		return "an override keeps rehook from changing it"
	case !job.StartsPods():
		return "something else is meant to start it"
	case yaml.Text(job.Get("spec", "managedBy")) != "":
		return "another controller manages it"
	case e.target(job).Namespace != "" && e.home == "":
		return "it is in another namespace, and rights there need `--namespace`"
	}
	return ""
}

func (e exact) whyNotSkipped(job *object) string {
	parallelism, _ := yaml.Number(job.Get("spec", "parallelism"))
	switch {
	case job.RunsTwice():
		return "its author has it run twice in one sync"
	case e.schedule.Unskippable[job]:
		return "at install, its claim might never bind without it"
	case parallelism > 1 && yaml.IsNull(job.Get("spec", "completions")):
		return "skipping needs a fixed number of completions, and this is a work queue"
	case job.Get("spec", "successPolicy") != nil || job.Get("spec", "maxFailedIndexes") != nil:
		return "its policy counts indexes, which a skip would take away"
	}
	return ""
}

// hold keeps a Job from starting pods, and returns what its helper gives back. It is on hold for onHold at most.
func (e exact) hold(l link, onHold int) argocd.HeldJob {
	spec := yaml.Ensure(l.job.Edit(), "spec")
	if yaml.IsNull(yaml.Get(spec, "completions")) && l.parallelism == 1 {
		yaml.Set(spec, "completions", yaml.Int(1))
	}
	yaml.Set(spec, "parallelism", yaml.Int(0))
	yaml.Set(spec, release.DeadlineField, yaml.Int(argocd.StartSeconds))
	held := argocd.HeldJob{Parallelism: l.parallelism, Side: l.side}
	held.Completions, _ = yaml.Number(spec, "completions")
	// A Job's deadline counts the time on hold, and a pod's does not.
	if l.deadline > 0 {
		held.Deadline = onHold + l.deadline
	}
	if own, set := yaml.Number(l.job.PodSpec(), release.DeadlineField); l.deadline > 0 && (!set || own > l.deadline) {
		yaml.Set(l.job.PodSpec(), release.DeadlineField, yaml.Int(l.deadline))
	}
	if l.side != 0 {
		yaml.Set(spec, "completionMode", yaml.String("Indexed"))
		e.fitIndexedName(l.job)
	}
	held.HelperTarget = e.target(l.job)
	return held
}

// fitIndexedName makes room for the index in the pods' host names, which Kubernetes insists on.
func (e exact) fitIndexedName(job *object) {
	limit := job.MaxNameLength()
	if len(job.Name) <= limit && !strings.Contains(job.Name, ".") {
		return
	}
	fitted := job.Key
	fitted.Name = release.Shorten(strings.ReplaceAll(job.Name, ".", "-"), "", limit-len("-99"))
	e.RenameEach([]*object{job}, func(*object) string { return e.FreeName(fitted, "") })
	e.Warn(job, "Renamed to "+job.Name+
		": a Job that can be skipped needs a name that fits in a host name with its index.").
		Advise("If something waits for it by its old name, shorten the name in the chart's values.")
}

// describeLink writes down, for people and for `rehook check`, what the helper does with the Job.
func describeLink(l link, position, length int) {
	var words []string
	if length > 1 {
		words = append(words, "order="+strconv.Itoa(position))
	}
	if l.side != 0 {
		words = append(words, map[release.Events]string{release.Install: "install", release.Upgrade: "upgrade"}[l.side])
	}
	l.job.SetAnnotation(release.AnnotationHeld, strings.Join(words, ","))
}
