package argocd

import (
	"fmt"
	"slices"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// A helper has no shell, and kubectl exits with 1 for a "no" as for a failed request. So the first helper of a sync
// guesses whether it is an install or an upgrade, and records the guess only if the cluster confirms it. Otherwise
// its pod fails, and the next pod guesses the other. A failed request costs a pod, and never gives a wrong answer.
const (
	// answerKey holds "install" or "upgrade" in the record, once that is confirmed.
	answerKey      = "answer"
	answerVariable = "ANSWER"
	// recordKey is in the digest while the release has a record. A record that a sync without it leaves is void.
	recordKey = "record"

	// nextGuess swaps the values of two keys, and takes that of the likely answer.
	nextGuess = `--patch=[{"op":"move","from":"/data/install","path":"/data/guess"},` +
		`{"op":"move","from":"/data/upgrade","path":"/data/install"},` +
		`{"op":"move","from":"/data/guess","path":"/data/upgrade"},` +
		`{"op":"copy","from":"/data/$(` + answerVariable + `)","path":"/data/guess"}]`
	// keepGuess also ends the swapping, for a pod that starts over.
	keepGuess = `--patch=[{"op":"copy","from":"/data/guess","path":"/data/` + answerKey + `"},` +
		`{"op":"copy","from":"/data/guess","path":"/data/install"},` +
		`{"op":"copy","from":"/data/guess","path":"/data/upgrade"}]`
)

// confirmGuess gets the record, the digest, and then the witnesses that exist. The gap is for [neverReady].
//
// A first sync that failed leaves witnesses too. Its digest, which comes no later than they, is then newer than the
// record, and only older objects count. Nor does any count that a deletion may have left.
const confirmGuess = `--output=go-template={{$record := index .items 0}}
{{- $retry := false}}{{$installed := false}}{{$applied := false}}{{$neverReady := false}}
{{- range slice .items 1}}{{$meta := .metadata}}{{$notes := or $meta.annotations $meta}}
{{- $newer := gt $meta.creationTimestamp $record.metadata.creationTimestamp}}
{{- $own := eq (print (index (or $meta.labels $meta) "app.kubernetes.io/managed-by")) "rehook"}}
{{- if and $own $newer .data.` + recordKey + `}}{{$retry = true}}{{end}}
{{- if or $meta.deletionTimestamp (and $retry $newer)}}
{{- else if $own}}{{$installed = true}}
{{- else if or (index $notes "helm.sh/hook") (index $notes "argocd.argoproj.io/hook")}}
{{- else if index $notes "helm.sh/resource-policy"}}
{{- else if index $notes "meta.helm.sh/release-name"}}{{$installed = true}}
{{- else}}{{$applied = true}}%s{{end}}{{end}}
{{- $answer := "install"}}{{if or $installed (and $applied (not $neverReady))}}{{$answer = "upgrade"}}{{end}}
{{- $answer = or (and $retry $record.data.` + answerKey + `) $answer}}This sync is an {{$answer}}.
{{if ne $answer $record.data.guess}}The guess was wrong. The error below is meant: the next pod guesses right.
{{index "" 1}}{{end}}`

// neverReady finds a workload whose first rollout has not ended. Argo CD alone has then run no post hook yet.
const neverReady = `
{{- if and .spec.replicas (eq (print $meta.generation) "1") (not .status.readyReplicas)}}{{$once := false}}
{{- range .status.conditions}}{{if eq (print .reason) "NewReplicaSetAvailable"}}{{$once = true}}{{end}}{{end}}
{{- if not $once}}{{$neverReady = true}}{{end}}{{end}}`

// maxWitnesses bounds the requests of a helper. One witness that exists is enough.
const maxWitnesses = 20

// witnessKinds are those whose objects can show that a release is installed, the most telling first.
// There is no Secret among them, since kubectl logs the objects when a guess is wrong.
var witnessKinds = []struct{ group, kind, resource string }{
	{"apps", "Deployment", "deployments.apps"},
	{"apps", "StatefulSet", "statefulsets.apps"},
	{"apps", "DaemonSet", "daemonsets.apps"},
	{"", "Service", "services"},
	{"batch", "CronJob", "cronjobs.batch"},
	{"networking.k8s.io", "Ingress", "ingresses.networking.k8s.io"},
	{"networking.k8s.io", "NetworkPolicy", "networkpolicies.networking.k8s.io"},
	{release.GroupRBAC, "RoleBinding", "rolebindings." + release.GroupRBAC},
	{release.GroupRBAC, "Role", "roles." + release.GroupRBAC},
	{"", "ConfigMap", "configmaps"},
	{"batch", "Job", "jobs.batch"},
}

// Witnesses chooses, of the objects in the helpers' namespace, those that exist only while the release is installed.
func Witnesses(objects []*release.Object) []HelperTarget {
	var witnesses []HelperTarget
	for _, kind := range witnessKinds {
		var names []string
		for _, o := range objects {
			if o.Is(kind.group, kind.kind) && o.Tracked && o.Name != "" && !o.Hook.Declared && !o.IsHelper() &&
				!o.HasGeneratedName() && !o.HasResourcePolicy() && DeletesWithApplication(o) {
				names = append(names, o.Name)
			}
		}
		// Hosts render in different orders.
		slices.Sort(names)
		for _, name := range names {
			witnesses = append(witnesses, HelperTarget{Resource: kind.resource, Name: name})
		}
	}
	return witnesses[:min(len(witnesses), maxWitnesses)]
}

// Digest is the tracked ConfigMap that changes whenever a hook does.
func (o HelperOwner) Digest(digest string) *yaml.Node { return o.configMap("hooks", "digest", digest) }

// Record makes the ConfigMap that holds the answer, and names it in the digest. As a hook that only success deletes,
// it lasts from a sync's first attempt to its last. Replace=true clears the answer but keeps the time of creation,
// from which the same one follows.
func (o HelperOwner) Record(digest *release.Object) *yaml.Node {
	yaml.Set(yaml.Get(digest.Edit(), "data"), recordKey, yaml.String(o.Name("sync")))
	return o.configMap("sync", answerVariable, "upgrade", "install", "upgrade", "upgrade", "install")
}

func (o HelperOwner) configMap(purpose string, data ...string) *yaml.Node {
	return with(header("v1", "ConfigMap", o.Namespace, o.Name(purpose)), "data", yaml.Map(data...))
}

// Decide finds out whether this sync is an install or an upgrade, and writes that into the [HelperOwner.Record].
// With postInstall, a release whose workloads have never been ready is not installed yet.
func (o HelperOwner) Decide(witnesses []HelperTarget, postInstall bool) []HelperStep {
	var own []HelperTarget
	// The last two are the markers of earlier versions.
	for _, purpose := range []string{"sync", "hooks", "installed-1", "installed-2"} {
		own = append(own, HelperTarget{Resource: "configmaps", Name: o.Name(purpose)})
	}
	more := ""
	if postInstall {
		more = neverReady
	}
	guess := step("guess", "patch", own[:1], "--type=json", nextGuess)
	guess.reads = likelyAnswer
	return []HelperStep{
		guess,
		step("confirm", "get", slices.Concat(own, witnesses), "--ignore-not-found", fmt.Sprintf(confirmGuess, more)),
		step("record", "patch", own[:1], "--type=json", keepGuess),
	}
}

// reading says whether a step gets the answer as a variable.
type reading int

const (
	// likelyAnswer is that of an earlier attempt, or else "upgrade".
	likelyAnswer reading = iota + 1
	// confirmedAnswer keeps the container from starting until the kubelet has seen it.
	confirmedAnswer
)

func (o HelperOwner) passAnswer(container *yaml.Node, reads reading) {
	key := yaml.Map("name", o.Name("sync"), "key", answerKey)
	if reads == likelyAnswer {
		yaml.Set(key, "optional", yaml.Bool(true))
		yaml.Set(container, "envFrom", yaml.List(with(yaml.Map(), "configMapRef", yaml.Map("name", o.Name("sync")))))
	}
	source := with(yaml.Map(), "configMapKeyRef", key)
	yaml.Set(container, "env", yaml.List(with(yaml.Map("name", answerVariable), "valueFrom", source)))
}
