package invariants

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// manifest is an object as Kubernetes' own types read it.
type manifest struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	RoleRef           rbacv1.RoleRef   `json:"roleRef"`
	Subjects          []rbacv1.Subject `json:"subjects"`

	text   string
	tag    string // copies keep it, so it leads back to the input
	pod    *corev1.PodSpec
	origin *manifest
}

type identity struct{ kind, namespace, name string }

var (
	tagComment = regexp.MustCompile(`(?m)^# tag: (\d+)$`)
	kindLine   = regexp.MustCompile(`(?m)^["']?kind["']?:`)
)

// documents splits a stream at its separators. A regular expression would take seconds on the largest chart.
func documents(stream string) []string {
	var all []string
	start, at := 0, 0
	for line := range strings.Lines(stream) {
		if at += len(line); strings.HasPrefix(line, "---") && strings.TrimLeft(line[3:], " \t") == "\n" {
			all, start = append(all, stream[start:at-len(line)]), at
		}
	}
	return append(all, stream[start:])
}

// tagged gives each object a comment with its number.
func tagged(stream string) string {
	var out strings.Builder
	for i, document := range documents(stream) {
		out.WriteString("---\n")
		if kindLine.MatchString(document) {
			fmt.Fprintf(&out, "# tag: %d\n", i)
		}
		out.WriteString(document)
	}
	return out.String()
}

func parse(stream, namespace string) ([]*manifest, error) {
	var all []*manifest
	for _, document := range documents(stream) {
		if !kindLine.MatchString(document) {
			continue
		}
		m, err := decode(document)
		if err != nil {
			return nil, fmt.Errorf("%w in:\n%s", err, document)
		}
		if m.Namespace = cmp.Or(m.Namespace, namespace); isClusterScoped(m.Kind) {
			m.Namespace = ""
		}
		all = append(all, &m)
	}
	return all, nil
}

// decoded holds manifests by their text, since most documents are the same under all options.
var decoded sync.Map

func decode(document string) (manifest, error) {
	if known, ok := decoded.Load(document); ok {
		return known.(manifest), nil
	}
	m, head := manifest{text: document}, document
	if strings.Contains(document, "\nkind: CustomResourceDefinition\n") {
		head, _, _ = strings.Cut(document, "\n  versions:\n") // megabytes that say nothing here
	}
	if match := tagComment.FindStringSubmatch(document); match != nil {
		m.tag = match[1]
	}
	if err := yaml.Unmarshal([]byte(head), &m); err != nil {
		return m, err
	}
	if err := m.readPod(); err != nil {
		return m, err
	}
	// A copy, so that the stream which the text is a part of can be freed.
	m.text = strings.Clone(document)
	decoded.Store(m.text, m)
	return m, nil
}

func (m *manifest) readPod() error {
	var body struct {
		Spec struct {
			corev1.PodSpec
			Template    corev1.PodTemplateSpec
			JobTemplate struct {
				Spec struct{ Template corev1.PodTemplateSpec }
			}
		}
	}
	switch m.Kind {
	case "Pod":
		m.pod = &body.Spec.PodSpec
	case "Job", "Deployment", "StatefulSet", "DaemonSet":
		m.pod = &body.Spec.Template.Spec
	case "CronJob":
		m.pod = &body.Spec.JobTemplate.Spec.Template.Spec
	default:
		return nil
	}
	return yaml.Unmarshal([]byte(m.text), &body)
}

func isClusterScoped(kind string) bool {
	return strings.HasPrefix(kind, "Cluster") || strings.HasSuffix(kind, "WebhookConfiguration") ||
		strings.HasSuffix(kind, "Class") ||
		slices.Contains([]string{"Namespace", "CustomResourceDefinition", "APIService"}, kind)
}

func (m *manifest) id() identity { return identity{m.Kind, m.Namespace, m.Name} }

func (m *manifest) String() string { return fmt.Sprintf("%s/%s (tag %s)", m.Kind, m.Name, m.tag) }

func (m *manifest) list(annotation string) []string {
	return strings.FieldsFunc(m.Annotations[annotation], func(r rune) bool { return r == ',' || r == ' ' })
}

func (m *manifest) has(annotation string, values ...string) bool {
	return slices.ContainsFunc(m.list(annotation), func(value string) bool { return slices.Contains(values, value) })
}

func (m *manifest) number(annotation string) int {
	number, _ := strconv.Atoi(m.Annotations[annotation])
	return number
}

func (m *manifest) runs() bool { return m.Kind == "Job" || m.Kind == "Pod" }

func (m *manifest) account() identity {
	return identity{
		"ServiceAccount", m.Namespace, cmp.Or(m.pod.ServiceAccountName, m.pod.DeprecatedServiceAccount, "default"),
	}
}

func (m *manifest) role() identity {
	if m.RoleRef.Kind == "Role" {
		return identity{"Role", m.Namespace, m.RoleRef.Name}
	}
	return identity{"ClusterRole", "", m.RoleRef.Name}
}

func (m *manifest) grantsTo(account identity) bool {
	return slices.ContainsFunc(m.Subjects, func(s rbacv1.Subject) bool {
		return s.Kind == "ServiceAccount" && s.Name == account.name &&
			cmp.Or(s.Namespace, m.Namespace) == account.namespace ||
			s.Kind == "Group" && s.Name == "system:serviceaccounts:"+account.namespace
	})
}

// requires lists what the object cannot do without, in the order of its fields.
func (m *manifest) requires() []identity {
	if m.RoleRef.Name != "" {
		return []identity{m.role()}
	}
	if m.pod == nil {
		return nil
	}
	ids := []identity{m.account()}
	add := func(kind, name string, optional *bool) {
		if optional == nil || !*optional {
			ids = append(ids, identity{kind, m.Namespace, name})
		}
	}
	for _, secret := range m.pod.ImagePullSecrets {
		add("Secret", secret.Name, nil)
	}
	for _, container := range slices.Concat(m.pod.InitContainers, m.pod.Containers) {
		for _, source := range container.EnvFrom {
			if ref := source.SecretRef; ref != nil {
				add("Secret", ref.Name, ref.Optional)
			} else if ref := source.ConfigMapRef; ref != nil {
				add("ConfigMap", ref.Name, ref.Optional)
			}
		}
		for _, variable := range container.Env {
			if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
				add("Secret", from.SecretKeyRef.Name, from.SecretKeyRef.Optional)
			} else if from != nil && from.ConfigMapKeyRef != nil {
				add("ConfigMap", from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional)
			}
		}
	}
	for _, volume := range m.pod.Volumes {
		switch {
		case volume.Secret != nil:
			add("Secret", volume.Secret.SecretName, volume.Secret.Optional)
		case volume.ConfigMap != nil:
			add("ConfigMap", volume.ConfigMap.Name, volume.ConfigMap.Optional)
		case volume.PersistentVolumeClaim != nil:
			add("PersistentVolumeClaim", volume.PersistentVolumeClaim.ClaimName, nil)
		}
	}
	return ids
}

func named(all []*manifest, id identity) []*manifest {
	return slices.DeleteFunc(slices.Clone(all), func(m *manifest) bool { return m.id() != id })
}
