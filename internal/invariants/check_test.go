package invariants

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/rehook/rehook/transform"
)

const (
	helmHook   = "helm.sh/hook"
	helmPolicy = "helm.sh/hook-delete-policy"
	argoHook   = "argocd.argoproj.io/hook"
)

var syncEvents = []string{"pre-install", "pre-upgrade", "post-install", "post-upgrade"}

// reporter is a test, or a trial of a property.
type reporter interface {
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// run is one transformation, read back.
type run struct {
	reporter
	options  transform.Options
	in, out  []*manifest
	findings []transform.Finding
}

// check transforms a release that will land in the namespace, and checks every invariant.
func check(t reporter, input, namespace string, options transform.Options) {
	input = tagged(input)
	output, findings := transformText(t, input, options)
	r := run{reporter: t, options: options, findings: findings}
	var err error
	if r.in, err = parse(input, namespace); err != nil {
		t.Fatalf("input: %v", err)
	}
	if r.out, err = parse(output, namespace); err != nil {
		t.Fatalf("output: %v", err)
	}
	r.onlyCopiesAreAdded()
	r.textIsKept()
	if again, _ := transformText(t, input, options); again != output {
		t.Errorf("a second run gives other output")
	}
	options.AllowEmpty = true
	if again, _ := transformText(t, output, options); again != output {
		t.Errorf("fed back in, the output changes:\n%s", firstDifference(output, again))
	}
	r.namesAreSound()
	r.findingsSayWhatToDo()
	r.nobodyGainsRights()
	if options.Event == "" && options.Engine != transform.Helm {
		r.nothingRunsOutOfTurn()
	}
	if options.Event != "" {
		return
	}
	switch options.Engine {
	case transform.Helm:
		r.hooksStayHooks()
		return
	case transform.Flux, transform.Plain:
		r.stagedDataIsKept()
		r.stagedDifferencesAreFindings()
	default:
		r.dataIsKept()
		r.differencesAreFindings()
	}
	if side := options.Lifecycle; side == "install" || side == "upgrade" {
		r.switchingSidesPrunesNothing(input, namespace)
	}
}

func transformText(t reporter, input string, options transform.Options) (string, []transform.Finding) {
	result, err := transform.Run(options, transform.Input{Name: "input", Data: []byte(input)})
	if err != nil {
		t.Fatalf("%v: %+v", err, result.Findings)
	}
	return string(result.Manifests), result.Findings
}

func firstDifference(before, after string) string {
	a, b := documents(before), documents(after)
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return a[i] + "became\n" + b[i]
		}
	}
	return fmt.Sprintf("%d documents became %d", len(a), len(b))
}

// onlyCopiesAreAdded also leads each object back to its origin.
func (r *run) onlyCopiesAreAdded() {
	for _, m := range r.out {
		if i := slices.IndexFunc(r.in, func(in *manifest) bool { return in.tag == m.tag }); i >= 0 &&
			r.in[i].Kind == m.Kind {
			m.origin = r.in[i]
		} else if r.options.AnnotationsOnly || m.Labels["app.kubernetes.io/managed-by"] != "rehook" {
			r.Fatalf("%s is no copy of the chart's own", m)
		}
	}
}

// mayChange matches the only fields that a rule has any business with.
var mayChange = regexp.MustCompile(
	`^\.metadata\.(annotations|name$|generateName|uid|resourceVersion|generation|` +
		`creationTimestamp|labels\.(.*aggregate-to|rehook/keep))|^\.status|` +
		`^\.(stringData|data)\.|^\.subjects|^\.roleRef\.name|\.resourceNames|` +
		`^\.spec\.(ttlSecondsAfterFinished|parallelism|completions|completionMode|` +
		`activeDeadlineSeconds|template\.spec\.activeDeadlineSeconds|template\.metadata(\.annotations|$))|` +
		`\.(serviceAccountName|serviceAccount|secretName|claimName|priorityClassName)$|` +
		`(Ref|configMap|imagePullSecrets\.\d+)\.name$`)

// clusterKind matches cluster-scoped kinds, whose namespace means nothing.
var clusterKind = regexp.MustCompile(
	`^(ClusterRole|ClusterRoleBinding|\w+WebhookConfiguration|CustomResourceDefinition|` +
		`PriorityClass|StorageClass|Namespace|APIService)$`)

func (r *run) isClusterScoped(m *manifest) bool {
	return clusterKind.MatchString(m.Kind) || slices.ContainsFunc(r.in, func(crd *manifest) bool {
		return crd.Kind == "CustomResourceDefinition" && strings.Contains(crd.text, " kind: "+m.Kind+"\n") &&
			strings.Contains(crd.text, " scope: Cluster\n")
	})
}

// isClusterWideEffect reports the fields that a copy must give up, since they act on the whole cluster.
func isClusterWideEffect(origin *manifest, path string) bool {
	if origin.Kind == "PriorityClass" {
		return path == ".globalDefault"
	}
	aggregates := strings.Contains(origin.text, "\naggregationRule:")
	return origin.Kind == "ClusterRole" && (strings.HasPrefix(path, ".metadata.labels.") ||
		aggregates && (strings.HasPrefix(path, ".aggregationRule") || strings.HasPrefix(path, ".rules")))
}

// filledIn matches what an injector writes, and the type that the API server gives a claim template.
var filledIn = regexp.MustCompile(`\.caBundle$|^\.spec\.volumeClaimTemplates\.\d+\.(apiVersion|kind)$`)

// isFilledInByOthers also holds for the namespace that Helm supplies and an engine with no hooks does not.
func (r *run) isFilledInByOthers(l leaf) bool {
	isStaged := r.options.Engine == transform.Flux || r.options.Engine == transform.Plain
	return filledIn.MatchString(l.path) || isStaged && l == leaf{".metadata.namespace", "!!str" + r.options.Namespace}
}

func (r *run) textIsKept() {
	for _, m := range r.out {
		if m.origin == nil || strings.TrimSuffix(m.origin.text, "...\n") == strings.TrimSuffix(m.text, "...\n") {
			continue
		}
		before, after := leaves(m.origin.text), leaves(m.text)
		// An empty list has no leaf.
		if slices.Equal(before, after) && strings.Count(m.origin.text, "[]") == strings.Count(m.text, "[]") {
			r.Errorf("%s is unchanged but not byte for byte", m)
		}
		// What both end in is kept. For a CRD that is nearly all.
		for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
			before, after = before[:len(before)-1], after[:len(after)-1]
		}
		isFree := func(l leaf) bool {
			return mayChange.MatchString(l.path) && (m.Kind == "Secret" || !strings.HasPrefix(l.path, ".data")) ||
				l.path == ".metadata.namespace" && r.options.Engine == transform.Plain && r.isClusterScoped(m) ||
				r.isFilledInByOthers(l) ||
				m.Name != m.origin.Name && isClusterWideEffect(m.origin, l.path)
		}
		if m.Kind == "Workflow" || m.Kind == "ApplicationSet" {
			continue // their own rules' tests say what changes
		}
		if before, after = slices.DeleteFunc(before, isFree),
			slices.DeleteFunc(after, isFree); !slices.Equal(before, after) {
			r.Errorf("%s changed values or their order:\n%s", m, firstDifference(m.origin.text, m.text))
		}
		for line := range strings.Lines(m.origin.text) {
			if comment := strings.TrimSpace(line); strings.HasPrefix(comment, "#") &&
				!strings.Contains(m.text, comment) && m.Kind != "Secret" {
				r.Errorf("%s lost the comment %q", m, comment)
			}
		}
	}
}

type leaf struct{ path, value string }

func leaves(document string) []leaf {
	var all []leaf
	var walk func(path string, n *yaml.Node)
	walk = func(path string, n *yaml.Node) {
		if n.Kind == yaml.ScalarNode {
			all = append(all, leaf{path, n.ShortTag() + n.Value})
		}
		for i, child := range n.Content {
			if n.Kind == yaml.SequenceNode {
				walk(fmt.Sprintf("%s.%d", path, i), child)
			} else if i%2 == 1 {
				walk(path+"."+n.Content[i-1].Value, child)
			}
		}
	}
	walk("", yaml.MustParse(document).YNode())
	return all
}

func (r *run) namesAreSound() {
	for _, m := range r.out {
		if m.Name == "" && r.options.Engine != transform.Helm && m.origin.Annotations[helmHook] != "" {
			r.Errorf("%s has no name", m)
		}
		if twins := len(named(r.out, m.id())); m.Name != "" && twins > 1 &&
			(r.options.Engine != transform.Helm || twins > len(named(r.in, m.id()))) {
			r.Errorf("%s shares its identity", m)
		}
		isRBAC := strings.Contains(m.Kind, "Role")
		if m.Name != "" && (len(m.Name) > 253 || m.runs() && len(m.Name) > 63 ||
			!isRBAC && len(validation.IsDNS1123Subdomain(m.Name)) > 0) {
			r.Errorf("%s has no valid name", m)
		}
		if m.origin == nil {
			continue
		}
		for i, was := range m.origin.requires() {
			now := m.requires()[i]
			// By hand, an event's objects find a live claim where it is.
			if len(named(r.in, was)) > 0 && len(named(r.out, now)) == 0 && !r.predicts("stuck", m) &&
				(r.options.Event == "" || was.kind != "PersistentVolumeClaim") {
				r.Errorf("%s refers to %v, which is no longer there", m, now)
			}
		}
	}
}

// nobodyGainsRights compares, for each pod, the roles that any binding gives its account.
func (r *run) nobodyGainsRights() {
	for _, m := range r.out {
		if m.pod == nil || m.origin == nil {
			continue
		}
		for _, binding := range r.out {
			if binding.grantsTo(m.account()) &&
				(binding.origin == nil || !binding.origin.grantsTo(m.origin.account())) {
				r.Errorf("%s gains rights through %s", m, binding)
			}
		}
	}
}

func (r *run) nothingRunsOutOfTurn() {
	for _, m := range r.out {
		if m.origin == nil || m.origin.Annotations[argoHook] != "" || m.origin.Annotations[helmHook] == "" ||
			m.origin.has(helmHook, append(syncEvents, "crd-install")...) {
			continue
		}
		// For an old Argo CD, what a delete Job uses may have to stand, with a warning.
		stands := !m.runs() && r.reports("blocking-delete-hook", m) && r.options.ArgoCDVersion != ""
		if onlyAtDeletion := m.has(argoHook, "PreDelete", "PostDelete") &&
			len(m.list(argoHook)) == 1; !onlyAtDeletion && !stands {
			r.Errorf("%s is applied at install, but is only for %s", m, m.origin.Annotations[helmHook])
		}
	}
}

func (r *run) dataIsKept() {
	for _, in := range r.in {
		isVolume := slices.Contains([]string{"PersistentVolumeClaim", "Namespace", "CustomResourceDefinition"}, in.Kind)
		left := !in.has(helmPolicy, "hook-succeeded") || in.Kind == "CustomResourceDefinition"
		if !isVolume && in.Kind != "Secret" || !in.has(helmHook, syncEvents...) || !left ||
			len(named(r.in, in.id())) > 1 ||
			in.has("argocd.argoproj.io/hook-delete-policy", "HookSucceeded") ||
			in.has(argoHook, "PreDelete", "PostDelete", "Skip") {
			continue
		}
		out := named(r.out, in.id())
		recreatedByHelm := !isVolume && in.has(helmHook, "pre-upgrade", "post-upgrade")
		switch {
		case len(out) == 0 && r.reports("lifecycle", in) && recreatedByHelm:
		case len(out) == 0:
			r.Errorf("%s is gone", in)
		case !out[0].has("argocd.argoproj.io/sync-options", "Delete=false"):
			r.Errorf("%s would be deleted with the application", in)
		case out[0].Annotations[argoHook] != "" && out[0].Annotations["argocd.argoproj.io/hook-delete-policy"] !=
			"HookFailed" && !recreatedByHelm && !r.reports("recreated-data", in):
			r.Errorf("%s would be deleted at each sync", in)
		case out[0].Annotations[argoHook] == "" && !out[0].has("argocd.argoproj.io/sync-options", "Prune=false"):
			r.Errorf("%s could be pruned", in)
		}
	}
}

func (r *run) switchingSidesPrunesNothing(input, namespace string) {
	options := r.options
	options.Lifecycle = "both"
	output, _ := transformText(r, input, options)
	both, err := parse(output, namespace)
	if err != nil {
		r.Fatalf("%v", err)
	}
	tracked := func(all []*manifest) (ids []identity) {
		for _, m := range all {
			// With no hooks in the engine, the other side's hooks leave the output.
			// A claim may do so if it is not pruned, or if Helm deletes it too.
			helmDeletes := slices.ContainsFunc(r.in, func(in *manifest) bool {
				return in.tag == m.tag && in.has(helmPolicy, "hook-succeeded")
			})
			if m.Annotations[argoHook] == "" &&
				(!r.isStaged() || m.Kind == "PersistentVolumeClaim" && !m.isKeptInStages() && !helmDeletes) {
				ids = append(ids, m.id())
			}
		}
		slices.SortFunc(ids, func(a, b identity) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		return ids
	}
	if got, want := tracked(r.out), tracked(both); !slices.Equal(got, want) {
		r.Errorf("one side tracks %v, both track %v", got, want)
	}
}

func (r *run) findingsSayWhatToDo() {
	for _, f := range r.findings {
		if f.Rule == "" || f.Message == "" || f.Remedy == "" {
			r.Errorf("incomplete finding: %+v", f)
		}
	}
}

func (r *run) finds(m *manifest, match func(transform.Finding) bool) bool {
	m = cmp.Or(m.origin, m)
	return slices.ContainsFunc(r.findings, func(f transform.Finding) bool {
		return match(f) &&
			slices.ContainsFunc(append(slices.Clone(f.Related), f.Object), func(o transform.Object) bool {
				return o.Kind == m.Kind && o.Name == cmp.Or(m.Name, m.GenerateName)
			})
	})
}

func (r *run) reports(rule string, m *manifest) bool {
	return r.finds(m, func(f transform.Finding) bool { return f.Rule == rule })
}

func (r *run) predicts(effect string, m *manifest) bool {
	return r.finds(m, func(f transform.Finding) bool { return slices.Contains(f.Effects, effect) })
}
