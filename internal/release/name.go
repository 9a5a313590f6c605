package release

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// InstanceLabel is where most charts put the release's name.
const InstanceLabel = "app.kubernetes.io/instance"

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// Name returns the release's name as helpers spell it: the given one, or the one
// in the chart's labels. Failing both it is the first workload's, which is not
// stable, since a new chart may change it.
func (r *Release) Name(given string) (name string, stable bool) {
	if given != "" {
		return AsName(given), true
	}
	// Dropped objects count too, so that no option changes the name.
	objects := slices.DeleteFunc(slices.Clone(r.objects), func(o *Object) bool {
		return o.IsHelper() || o.CopyOf != nil
	})
	for _, label := range []string{InstanceLabel, "release"} {
		counts := map[string]int{}
		for _, o := range objects {
			if value := AsName(o.Label(label)); value != "" {
				counts[value]++
			}
		}
		if len(counts) > 0 {
			// Some charts add a component to the label, so of equals the shortest wins.
			return slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int {
				return cmp.Or(cmp.Compare(counts[a], counts[b]), cmp.Compare(len(b), len(a)))
			}), true
		}
	}
	for _, match := range []func(*Object) bool{
		func(o *Object) bool { return o.IsWorkload() }, func(*Object) bool { return true },
	} {
		for _, o := range objects {
			if candidate := AsName(o.origin.Name); match(o) && candidate != "" && (name == "" || candidate < name) {
				name = candidate
			}
		}
		if name != "" {
			break
		}
	}
	return cmp.Or(name, "release"), false
}

// NameDoubt says why the name that the labels give may be another in the next version, or another release's.
func (r *Release) NameDoubt() string {
	name, stable := r.Name("")
	if !stable {
		return "no label names the release"
	}
	objects := slices.DeleteFunc(slices.Clone(r.objects), (*Object).IsHelper)
	label := InstanceLabel
	if !slices.ContainsFunc(objects, func(o *Object) bool { return AsName(o.Label(label)) != "" }) {
		label = "release"
	}
	// A ServiceMonitor's release label names the Prometheus that is to find it.
	onOwnKind := label == InstanceLabel
	for _, o := range objects {
		value := AsName(o.Label(label))
		if value != "" && value != name {
			return "the label " + label + " is both " + name + " and " + value
		}
		onOwnKind = onOwnKind || value != "" && !o.IsCustom() && !o.IsConfig()
	}
	if !onOwnKind {
		return "the label release may name another release"
	}
	return ""
}

// AsName turns text into a name of lower-case letters, digits and dashes.
func AsName(text string) string {
	return strings.Trim(notInNames.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

// IsDNSLabel reports whether the text is valid as a namespace's name, or in a label.
func IsDNSLabel(text string) bool {
	return len(text) <= 63 && IsDNSName(text) && !strings.Contains(text, ".")
}

// IsDNSName reports whether the text is valid as the name of most kinds.
func IsDNSName(text string) bool { return len(text) <= 253 && dnsName().MatchString(text) }

var dnsName = Pattern(`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`)
