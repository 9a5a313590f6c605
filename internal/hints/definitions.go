package hints

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// Definitions works out which Jobs need the CRDs that Helm installs from crds/ before any hook.
type Definitions struct {
	*release.Release
	unused []*object
	asked  map[release.Key]bool
}

// ChartDefinitions starts with all CRDs unused.
func ChartDefinitions(r *release.Release) *Definitions {
	// Where no source comment tells, any CRD may be from crds/.
	return &Definitions{Release: r, asked: map[release.Key]bool{}, unused: r.Select(func(o *object) bool {
		return o.IsCRD() && o.IsOrdinary() && (o.Hook.Declared || !o.IsFromTemplates())
	})}
}

// UsedBy returns the CRDs that a pre-install Job may use and no earlier one did.
// A Job that can create CRDs is taken to bring its own.
func (d *Definitions) UsedBy(job *object) []*object {
	account, hasPods := job.Account()
	if !job.Events.Has(release.PreInstall) || !hasPods || d.asked[account] || len(d.unused) == 0 {
		return nil
	}
	d.asked[account] = true
	var permissions []release.Permission
	// The rights of an account from outside the release are unknown.
	anyGroup := account.Name != release.DefaultAccount && len(d.Named(account)) == 0
	for _, binding := range d.Bindings(account) {
		if role := d.Resolve(binding.Role(), release.Pre); role != nil {
			permissions = append(permissions, d.Permissions(role)...)
		} else {
			anyGroup = anyGroup || slices.Contains([]string{"cluster-admin", "admin", "edit"}, binding.Role().Name)
		}
	}
	var used []*object
	d.unused = slices.DeleteFunc(d.unused, func(crd *object) bool {
		if !anyGroup && !usesDefinition(permissions, crd) {
			return false
		}
		used = append(used, crd)
		return true
	})
	return used
}

func usesDefinition(permissions []release.Permission, crd *object) bool {
	touches, creates := false, false
	for _, permission := range permissions {
		if slices.Contains(permission.Groups, crd.DefinedGroup()) || slices.Contains(permission.Groups, "*") {
			return true
		}
		if slices.Contains(permission.Resources, "customresourcedefinitions") ||
			slices.Contains(permission.Groups, crd.Group) {
			creates = creates || slices.Contains(permission.Verbs, "create") || slices.Contains(permission.Verbs, "*")
			touches = touches || len(permission.Names) == 0 || slices.Contains(permission.Names, crd.Name)
		}
	}
	return touches && !creates
}
