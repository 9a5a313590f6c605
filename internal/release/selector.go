package release

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

var (
	qualifiedName = Pattern(`^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$`)
	labelValue    = Pattern(`^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$`)
)

// IsQualifiedName reports whether Kubernetes takes the text as the key of a label or an annotation.
func IsQualifiedName(key string) bool { return qualifiedName().MatchString(key) }

// IsLabelValue reports whether Kubernetes takes the text as a label's value.
func IsLabelValue(value string) bool { return labelValue().MatchString(value) }

// Selector chooses objects by their labels. All its requirements must hold.
type Selector []requirement

type requirement struct {
	key, value        string
	hasValue, negated bool
}

// ParseSelector reads KEY=VALUE, KEY!=VALUE, KEY and !KEY between commas, as kubectl --selector does.
func ParseSelector(text string) (Selector, error) {
	var s Selector
	for _, term := range SplitList(text) {
		var r requirement
		var isNot bool
		if r.key, r.value, r.hasValue = strings.Cut(strings.Replace(term, "==", "=", 1), "="); r.hasValue {
			r.key, isNot = strings.CutSuffix(r.key, "!")
		} else {
			r.key, isNot = strings.CutPrefix(r.key, "!")
		}
		r.key, r.value, r.negated = strings.TrimSpace(r.key), strings.TrimSpace(r.value), isNot
		if !IsQualifiedName(r.key) || !IsLabelValue(r.value) {
			return nil, fmt.Errorf("%q is not a label as KEY=VALUE, KEY!=VALUE, KEY or !KEY", term)
		}
		s = append(s, r)
	}
	return s, nil
}

// Matches reports whether the object's labels fit.
func (s Selector) Matches(o *Object) bool {
	return !slices.ContainsFunc(s, func(r requirement) bool {
		label := o.Get("metadata", "labels", r.key)
		return r.negated == (label != nil && (!r.hasValue || yaml.Text(label) == r.value))
	})
}
