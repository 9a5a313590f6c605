package previous

import (
	"slices"
	"sync"
	"time"

	"github.com/rehook/rehook/internal/volatile"
)

// findExpired marks the certificates that Helm would renew, and that are due.
func (w *work) findExpired() {
	// A certificate that a kept authority signs also differs once lookup finds something. Only an upgrade tells.
	upgraded := sync.OnceValue(func() map[*object]*object {
		request := w.Request
		request.IsUpgrade = true
		request.Cluster = volatile.Cluster(w.Previous.Release, w.Previous.Objects(), w.latest.Templates)
		rendered, _ := w.Renderer.Render(w.ctx, request) // a chart that fails renews nothing
		objects, _ := w.objectsOf(rendered.Manifests)
		partners, _ := volatile.Pair(w.objects, objects)
		return partners
	})
	certificates := slices.DeleteFunc(slices.Clone(w.fields), func(f *field) bool {
		return !f.Certificate || !f.hasOld
	})
	mayChange := slices.ContainsFunc(certificates, func(f *field) bool { return !f.sameInputs || f.expiresSoon() })
	for _, f := range certificates {
		o := w.objects[f.position]
		if f.isRemade = !f.Once; f.Once && mayChange && !o.IsInstallOnly() && upgraded()[o] != nil {
			node, _ := f.In(upgraded()[o].Get())
			f.isRemade = node != nil && volatile.Decoded(node.Value) != volatile.Decoded(f.old)
		}
		f.expired = f.isRemade && f.expiresSoon()
	}
}

// expiresSoon reports whether a field holds a certificate with less than a third of its lifetime left.
// Only those count that the chart generates: one that the new text has too was given to it.
func (f *field) expiresSoon() bool {
	given := map[string]bool{}
	for _, certificate := range volatile.Certificates(f.value) {
		given[string(certificate.Raw)] = true
	}
	for _, old := range volatile.Certificates(f.old) {
		if !given[string(old.Raw)] && time.Until(old.NotAfter) <= old.NotAfter.Sub(old.NotBefore)/3 {
			return true
		}
	}
	return false
}
