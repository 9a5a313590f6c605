package release

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// Repeat is an item of a pod's list that a later item has the key of. Helm 3 creates both, and server-side apply
// refuses the object.
type Repeat struct {
	List Field
	// Key names the item, as a variable's name does.
	Key string
	// Needed is set if the pod would not be the same without it.
	Needed bool

	at, later int
}

// Repeats returns them, in the order of their lists.
func (o *Object) Repeats() []Repeat {
	if o.IsCustom() {
		return nil
	}
	var all []Repeat
	for _, list := range o.findInPod("spec.imagePullSecrets", "spec.hostAliases",
		"spec.initContainers.*.env", "spec.initContainers.*.ports",
		"spec.containers.*.env", "spec.containers.*.ports") {
		items, next := yaml.Items(list.Value), map[string]int{}
		// usedAt holds, for each variable, the first of the items so far seen that expands it.
		usedAt := map[string]int{}
		var found []Repeat
		for at, item := range slices.Backward(items) {
			key := itemKey(list.Key(), item)
			if later, repeated := next[key]; repeated && key != "" {
				r := Repeat{List: list, Key: key, at: at, later: later}
				switch name := yaml.Text(item, "name"); list.Key() {
				case "env":
					use, isUsed := usedAt[key]
					r.Needed = isUsed && use <= later
				case "ports":
					r.Needed = name != "" && name != yaml.Text(items[later], "name") ||
						yaml.Text(item, "hostPort") != yaml.Text(items[later], "hostPort")
				}
				found = append(found, r)
			}
			next[key] = at
			for _, reference := range strings.Split(yaml.Text(item, "value"), "$(")[1:] {
				name, _, _ := strings.Cut(reference, ")")
				usedAt[name] = at
			}
		}
		slices.Reverse(found)
		all = append(all, found...)
	}
	return all
}

func itemKey(list string, item *yaml.Node) string {
	switch list {
	case "hostAliases":
		return yaml.Text(item, "ip")
	case "ports":
		return yaml.Text(item, "containerPort") + "/" + cmp.Or(yaml.Text(item, "protocol"), "TCP")
	}
	return yaml.Text(item, "name")
}

func (o *Object) needlessRepeats() []Repeat {
	return slices.DeleteFunc(o.Repeats(), func(repeat Repeat) bool { return repeat.Needed })
}

// ChangingIn returns the object's changing fields as they lie in its output, which may have lost the repeated items.
func (o *Object) ChangingIn(output *Object) []ChangingField {
	fields := o.changing
	if len(fields) > 0 && len(output.needlessRepeats()) == 0 {
		for _, repeat := range slices.Backward(o.needlessRepeats()) {
			fields = withoutItem(fields, repeat.List.Path, repeat.at)
		}
	}
	return fields
}

// RemoveRepeats takes out those that are not needed, and reports whether there were any.
func (r *Release) RemoveRepeats(o *Object) bool {
	repeats := o.needlessRepeats()
	if len(repeats) == 0 {
		return false
	}
	o.Edit()
	for _, repeat := range repeats {
		items := repeat.List.Value.Content
		if names := yaml.Get(items[repeat.later], "hostnames"); yaml.IsList(names) {
			names.Content = slices.Concat(yaml.Items(items[repeat.at], "hostnames"), names.Content)
		}
	}
	for _, repeat := range slices.Backward(repeats) {
		list := repeat.List.Value
		list.Content = slices.Delete(list.Content, repeat.at, repeat.at+1)
		o.SetChanging(withoutItem(o.changing, repeat.List.Path, repeat.at))
	}
	r.Refresh(o)
	return true
}

// withoutItem returns the changing fields as they lie once an item has left a list.
func withoutItem(fields []ChangingField, list []string, item int) []ChangingField {
	var left []ChangingField
	for _, f := range fields {
		if f.IsUnder(list...) {
			at, _ := strconv.Atoi(f.Path[len(list)])
			if at == item {
				continue
			}
			if f.Path = slices.Clone(f.Path); at > item {
				f.Path[len(list)] = strconv.Itoa(at - 1)
			}
		}
		left = append(left, f)
	}
	return left
}
