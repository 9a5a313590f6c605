package rules

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

// definitions works out which Jobs need the CRDs that Helm installs from crds/ before any hook.
type definitions struct {
	*Pass
	unused []*object
	asked  map[release.Key]bool
}

func (p *Pass) chartDefinitions() *definitions {
	// Where no source comment tells, any CRD may be from crds/.
	return &definitions{Pass: p, asked: map[release.Key]bool{}, unused: p.Select(func(o *object) bool {
		return o.IsCRD() && o.IsOrdinary() && (o.Helm.Declared || !isFromTemplates(o))
	})}
}

// usedBy returns the CRDs that a pre-install Job may use and no earlier one did.
// A Job that can create CRDs is taken to bring its own.
func (p *definitions) usedBy(job *object) []*object {
	account, hasPods := job.Account()
	if !job.Events.Has(release.PreInstall) || !hasPods || p.asked[account] || len(p.unused) == 0 {
		return nil
	}
	p.asked[account] = true
	var permissions []release.Permission
	// The rights of an account from outside the release are unknown.
	anyGroup := account.Name != release.DefaultAccount && len(p.Named(account)) == 0
	for _, binding := range p.Bindings(account) {
		if role := p.Resolve(binding.Role(), release.Pre); role != nil {
			permissions = append(permissions, p.Permissions(role)...)
		} else {
			anyGroup = anyGroup || slices.Contains([]string{"cluster-admin", "admin", "edit"}, binding.Role().Name)
		}
	}
	var used []*object
	p.unused = slices.DeleteFunc(p.unused, func(crd *object) bool {
		if !anyGroup && !usesDefinition(permissions, crd) {
			return false
		}
		used = append(used, crd)
		return true
	})
	p.plan.unreferenced[job] = used
	return used
}

func usesDefinition(permissions []release.Permission, crd *object) bool {
	touches, creates := false, false
	for _, permission := range permissions {
		if slices.Contains(permission.Groups, crd.DefinedGroup()) || slices.Contains(permission.Groups, "*") {
			return true
		}
		if slices.Contains(permission.Resources, "customresourcedefinitions") || slices.Contains(permission.Groups, crd.Group) {
			creates = creates || slices.Contains(permission.Verbs, "create") || slices.Contains(permission.Verbs, "*")
			touches = touches || len(permission.Names) == 0 || slices.Contains(permission.Names, crd.Name)
		}
	}
	return touches && !creates
}

func isFromTemplates(o *object) bool { return strings.Contains("/"+o.Place.Template, "/templates/") }
