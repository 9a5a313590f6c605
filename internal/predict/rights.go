package predict

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

var lostRights = &cause{
	Rule: finding.RuleNeeds, Effects: fewerRights,
	Message: "It runs with fewer rights than under Helm: a binding or its role is not there at that time.",
	Remedy:  say("Make the binding and the role hooks of the same event, with a lower weight."),
}

// rights is what an account may do at one time. Runs share it until a role or a binding changes.
type rights struct {
	*grants
	bindings []*object
}

// grants is what a list of bindings gives. Accounts that are bound to the same roles share it.
type grants struct {
	by map[right]int // the position of the binding that gives it
	// lostIn is findLost, asked once for each other.
	lostIn func(other *grants) []int
}

func (g *grants) allow(namespace, permission string) bool {
	_, found := g.by[right{namespace, permission}]
	return found
}

// right is a rule of a role, or the name of a role outside the release. The namespace is empty for the whole cluster.
type right struct{ namespace, permission string }

// lostBindings holds, for the rights under Helm and those under the engine, the bindings that make the difference.
type lostBindings map[[2]*rights][]finding.Object

// rightsOf returns what the object's account may do now.
func (c *cluster) rightsOf(o *object) *rights {
	account, hasPods := o.Account()
	if !hasPods {
		return &rights{grants: c.grantsOf(nil)}
	}
	if known := c.rights[account]; known != nil {
		return known
	}
	now := &rights{}
	if c.rights == nil {
		c.rights = map[release.Key]*rights{}
	}
	c.rights[account] = now
	for _, binding := range c.applied.Bindings(account) {
		live := c.live[binding.Key]
		if live != nil && live.object == binding &&
			(c.live[binding.Role()] != nil || c.expected(binding.Role()) == nil) {
			now.bindings = append(now.bindings, binding)
		}
	}
	now.grants = c.grantsOf(now.bindings)
	return now
}

// grantsOf takes bindings whose roles are live, or outside the release.
func (c *cluster) grantsOf(bindings []*object) *grants {
	roles := make([]*object, len(bindings))
	var key []byte
	for i, binding := range bindings {
		if role := c.live[binding.Role()]; role != nil {
			roles[i] = role.object
		}
		key = fmt.Appendf(key, "%q%q%p", binding.Namespace, binding.Role().Name, roles[i])
	}
	if known := c.grants[string(key)]; known != nil {
		return known
	}
	g := &grants{by: map[right]int{}}
	g.lostIn = release.Memo(g.findLost)
	c.grants[string(key)] = g
	for i, binding := range bindings {
		permissions := []string{binding.Role().Name}
		if roles[i] != nil {
			permissions = c.permissionsOf(roles[i])
		}
		for _, permission := range permissions {
			g.by[right{binding.Namespace, permission}] = i
		}
	}
	return g
}

// findLost returns the positions of the bindings whose rights the other lacks.
func (g *grants) findLost(other *grants) (gone []int) {
	for r, position := range g.by {
		if !other.allow(r.namespace, r.permission) && !other.allow("", r.permission) {
			gone = append(gone, position)
		}
	}
	slices.Sort(gone)
	return slices.Compact(gone)
}

// permissionsOf leaves out resourceNames, which grow with each copy.
func (c *cluster) permissionsOf(role *object) []string {
	if _, known := c.permissions[role]; !known {
		c.permissions[role] = nil
		for _, p := range c.applied.Permissions(role) {
			c.permissions[role] = append(c.permissions[role],
				strings.Join(slices.Concat(p.Groups, p.Resources, p.Verbs), ","))
		}
	}
	return c.permissions[role]
}

// bindingsLost returns the chart's bindings whose rights one run had and the other lacks.
func (c *cluster) bindingsLost(had, has *rights) []finding.Object {
	bindings, known := c.lost[[2]*rights{had, has}]
	if known || has.allow("", "cluster-admin") {
		return bindings
	}
	var gone []*object
	for _, position := range had.lostIn(has.grants) {
		gone = append(gone, had.bindings[position])
	}
	bindings = release.Describe(slices.SortedFunc(slices.Values(gone), func(a, b *object) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Place.Line, b.Place.Line))
	}))
	c.lost[[2]*rights{had, has}] = bindings
	return bindings
}

func (c *cluster) compareRights(expected, run Run, grade finding.Grade) {
	if c.blocked[during{c.operation, run.Object}] || isEnginesOwn(run.Object) && !c.chart.hasHelmHooks {
		return
	}
	d := c.unmetNeed(lostRights).As(grade)
	if c.operation == Delete && !c.behindRehook() {
		d.Rule = finding.RuleDeleteNeeds
	}
	if d.Related = c.bindingsLost(expected.rights, run.rights); len(d.Related) > 0 {
		c.report(run.Object, d)
	}
}
