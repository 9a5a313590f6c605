package edit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// Member is an Application that an ApplicationSet makes, and what it needs.
type Member struct {
	Text     []byte
	Settings Settings
}

type member struct {
	root     *yaml.Node
	settings Settings
	// values holds what each expression of the name has given, where that can be told.
	values map[string]string
}

// group is the members that one text serves.
type group struct {
	members  []member
	settings Settings
}

// Set returns the change that gives each member of an ApplicationSet its settings, and no other's.
// What all need goes into the template, and the rest under a condition in templatePatch.
func Set(all []Member) Change {
	return func(root *yaml.Node) error {
		members := make([]member, len(all))
		for i, m := range all {
			objects, err := read(m.Text)
			if err != nil {
				return err
			}
			members[i] = member{objects[0], m.Settings, map[string]string{}}
		}
		spec := yaml.Get(root, "spec")
		groups := grouped(yaml.Get(spec, "template"), members)
		if len(groups) == 1 && !patchDecides(root, groups[0]) {
			return groups[0].settings.Apply(root)
		}
		if !yaml.True(spec, "goTemplate") {
			toGoTemplate(spec)
			groups = grouped(yaml.Get(spec, "template"), members)
		}
		template := yaml.Get(spec, "template")
		for _, match := range action.FindAllStringSubmatch(yaml.Text(template, "metadata", "name"), -1) {
			for _, m := range members {
				m.values[match[1]] = filledIn(template, m.root, match[1])
			}
		}
		for _, g := range groups {
			if err := g.patch(root, groups); err != nil {
				return err
			}
		}
		return nil
	}
}

// patchDecides reports whether the templatePatch sets a list that the settings add to, which would undo them.
func patchDecides(root *yaml.Node, g group) bool {
	before := g.members[0].root
	after := yaml.Clone(before)
	_ = g.settings.Apply(after) // the edit itself reports it
	patch := slices.Collect(strings.Lines(yaml.Text(root, "spec", "templatePatch")))
	return slices.ContainsFunc(changedLists(before, after), func(path []string) bool { return holdsPath(patch, path) })
}

// grouped writes the members' own names as the template does, where that makes fewer groups.
func grouped(template *yaml.Node, members []member) []group {
	by := func(settingsOf func(member) Settings) (groups []group) {
		index := map[string]int{}
		for _, m := range members {
			settings := settingsOf(m)
			key, _ := json.Marshal(settings) // it holds only texts and numbers
			if _, known := index[string(key)]; !known {
				index[string(key)], groups = len(groups), append(groups, group{settings: settings})
			}
			g := &groups[index[string(key)]]
			g.members = append(g.members, m)
		}
		return groups
	}
	literal := by(func(m member) Settings { return m.settings })
	templated := by(func(m member) Settings { return m.templated(template) })
	// An entry that is to go stands in the template under the name that it has there.
	removes := slices.ContainsFunc(members, func(m member) bool { return len(m.settings.Unignore) > 0 })
	if len(templated) < len(literal) || removes && len(templated) == 1 {
		return templated
	}
	return literal
}

func (m member) templated(template *yaml.Node) Settings {
	var pairs []string
	add := func(written, filled *yaml.Node, path ...string) {
		if text, value := yaml.Text(written, path...), yaml.Text(filled, path...); value != "" && text != "" {
			pairs = append(pairs, value, text)
		}
	}
	add(template, m.root, "spec", "source", "helm", "releaseName")
	filled := yaml.Items(m.root, "spec", "sources")
	for i, source := range yaml.Items(template, "spec", "sources") {
		if i < len(filled) {
			add(source, filled[i], "helm", "releaseName")
		}
	}
	add(template, m.root, "metadata", "name")
	// Only the first match is replaced: in redis-redis-auth, the second is the chart's name.
	name := func(text string) string {
		for i := 0; i < len(pairs); i += 2 {
			if strings.Contains(text, pairs[i]) {
				return strings.Replace(text, pairs[i], pairs[i+1], 1)
			}
		}
		return text
	}
	return m.settings.renamed(name, func(namespace string) string {
		if namespace != "" && namespace == yaml.Text(m.root, "spec", "destination", "namespace") {
			return yaml.Text(template, "spec", "destination", "namespace")
		}
		return namespace
	})
}

func (g group) patch(root *yaml.Node, all []group) error {
	if g.settings.IsZero() {
		return nil
	}
	if len(g.settings.Unignore) > 0 {
		return errors.New("what is to be removed is in the template, which its siblings share")
	}
	spec := yaml.Get(root, "spec")
	template := yaml.Get(spec, "template")
	before := g.members[0].root
	after := yaml.Clone(before)
	if err := g.settings.Apply(after); err != nil {
		return err
	}
	patch := slices.Collect(strings.Lines(yaml.Text(spec, "templatePatch")))
	if last := len(patch) - 1; last >= 0 && !strings.HasSuffix(patch[last], "\n") {
		patch[last] += "\n"
	}
	// A list in the patch replaces the template's. It moves there, since a copy would miss later changes.
	for _, path := range changedLists(before, after) {
		if list := yaml.Get(template, path...); len(yaml.Items(list)) > 0 && !holdsPath(patch, path) {
			moved := yaml.Map()
			yaml.Set(yaml.Ensure(moved, path[:len(path)-1]...), path[len(path)-1], forPatch(list))
			patch = insert(patch, 0, nil, moved, "")
			prune(template, path...)
		}
	}
	var condition string
	if len(all) > 1 {
		condition = g.condition(template, all)
	}
	text := strings.Join(insert(patch, 0, before, after, condition), "")
	if old := yaml.Text(spec, "templatePatch"); old != "" && !strings.HasSuffix(old, "\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	yaml.Set(spec, "templatePatch", yaml.String(text))
	return nil
}

// changedLists returns the paths of the outermost lists that differ.
func changedLists(before, after *yaml.Node) (paths [][]string) {
	for key, value := range yaml.Fields(after) {
		was := yaml.Get(before, key)
		if yaml.IsList(value) && !same(was, value) {
			paths = append(paths, []string{key})
		}
		for _, path := range changedLists(was, value) {
			paths = append(paths, append([]string{key}, path...))
		}
	}
	return paths
}

var action = regexp.MustCompile(`(?s)\{\{-?\s*(.*?)\s*-?\}\}`)

// condition tells the group's members from the others by a part of their name. Any other parameter, such as a
// version, could change under a running Application and take its settings away.
func (g group) condition(template *yaml.Node, all []group) string {
	name := yaml.Text(template, "metadata", "name")
	var operands, values []string
	var subject string
	for _, match := range action.FindAllStringSubmatch(name, -1) {
		operand := match[1]
		if strings.ContainsAny(operand, " |") {
			operand = "(" + operand + ")"
		}
		operands = append(operands, operand)
		own := g.values(func(m member) string { return m.values[match[1]] })
		tells := !slices.Contains(own, "") && !slices.ContainsFunc(all, func(other group) bool {
			isOther := other.members[0].root != g.members[0].root
			return isOther && slices.ContainsFunc(other.members, func(m member) bool {
				value := m.values[match[1]]
				_, isOwn := slices.BinarySearch(own, value)
				return value == "" || isOwn
			})
		})
		if tells && (subject == "" || len(own) < len(values)) {
			subject, values = operand, own
		}
	}
	if subject == "" {
		format := strconv.Quote(action.ReplaceAllString(name, "%v"))
		subject = fmt.Sprintf("(printf %s %s)", format, strings.Join(operands, " "))
		values = g.values(func(m member) string { return yaml.Text(m.root, "metadata", "name") })
	} else if slices.ContainsFunc(values, func(value string) bool { return yaml.String(value).Style != 0 }) {
		subject = "(print " + subject + ")" // it may be a number
	}
	for i, value := range values {
		values[i] = strconv.Quote(value)
	}
	return fmt.Sprintf("eq %s %s", subject, strings.Join(values, " "))
}

func (g group) values(of func(member) string) (values []string) {
	for _, m := range g.members {
		values = append(values, of(m))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// filledIn reads an expression's value off a text of the template that has no other expression.
func filledIn(template, filled *yaml.Node, expression string) (value string) {
	if parts := action.FindAllStringSubmatchIndex(yaml.Text(template), 2); len(parts) == 1 {
		text, at := template.Value, parts[0]
		rest, hasPrefix := strings.CutPrefix(yaml.Text(filled), text[:at[0]])
		if rest, hasSuffix := strings.CutSuffix(rest, text[at[1]:]); hasPrefix && hasSuffix &&
			text[at[2]:at[3]] == expression {
			return rest
		}
	}
	for key, inner := range yaml.Fields(template) {
		value = cmp.Or(value, filledIn(inner, yaml.Get(filled, key), expression))
	}
	if items := yaml.Items(filled); len(items) == len(yaml.Items(template)) {
		for i, item := range items {
			value = cmp.Or(value, filledIn(template.Content[i], item, expression))
		}
	}
	return value
}
