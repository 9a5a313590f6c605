package previous

import "github.com/rehook/rehook/internal/yaml"

// noteRenamed marks the generated keys of a new Secret that a vanished Secret had too. The value is
// not carried over, as Helm would not, and since the two may have nothing to do with each other.
func (w *work) noteRenamed(written []*object) {
	remains := map[string]bool{}
	for _, old := range w.olds {
		if old != nil && old.IsSecret() {
			remains[old.Namespace+"/"+chartName(old)] = true
		}
	}
	vanished := map[string]*object{} // by key
	for _, old := range w.Previous.Objects() {
		if !old.IsSecret() || remains[old.Namespace+"/"+chartName(old)] {
			continue
		}
		for _, field := range []string{"data", "stringData"} {
			for key := range yaml.Fields(old.Get(field)) {
				vanished[key] = old
			}
		}
	}
	for _, f := range w.fields {
		o := written[f.position]
		if w.olds[f.position] != nil || !o.IsSecret() || len(f.Path) != 2 || vanished[f.Path[1]] == nil {
			continue
		}
		// The chart may have looked the old one up.
		old := vanished[f.Path[1]]
		now, _ := f.In(o.Get())
		if before, found := oldText(f.Path, o, old); found && f.Path[0] != "metadata" && before != yaml.Text(now) {
			f.LeftIn = chartName(old)
		}
	}
}
