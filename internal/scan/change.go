package scan

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
)

// Change says what a change does to an application that it reaches.
type Change string

// The changes. They go by the findings that keep an application from being fine.
const (
	Added  Change = "added"
	Worse  Change = "worse"
	Same   Change = "same"
	Better Change = "better"
)

// compare finds what is new in the row. Without an earlier row, all is.
func (r *Row) compare(before *Row, isAdded bool) {
	var old []finding.Finding
	if before != nil {
		old = before.actual()
		if !before.stopsRehook() && r.stopsRehook() {
			old = slices.DeleteFunc(old, func(f finding.Finding) bool { return f.Fails(false) })
		}
	}
	r.New, old = withoutPairs(r.actual(), old)
	r.New = slices.DeleteFunc(r.New, func(f finding.Finding) bool { return f.Accepted || f.IsEdit })
	switch {
	case isAdded:
		// Its first sync comes with the merge.
		r.Change, r.awaitsInstall = Added, true
		_, r.When = r.soonest(r.actual())
	case slices.ContainsFunc(r.New, check.Counts) || r.isGap():
		r.Change = Worse
	case slices.ContainsFunc(old, check.Counts) && r.Error == "":
		r.Change = Better
	default:
		r.Change = Same
	}
}

// stopsRehook holds if the application has rehook, and rehook gives it no manifests.
func (r *Row) stopsRehook() bool {
	return slices.ContainsFunc(r.sources, func(j judgedSource) bool {
		return j.source.Rehook != nil &&
			slices.ContainsFunc(j.Remaining, func(f finding.Finding) bool { return f.Fails(j.options.Strict) })
	})
}

// withoutPairs returns the findings that only one side has. Objects are known by their names or, since
// a name may hold a version or a digest, by their templates and by what is left of the name without those.
func withoutPairs(now, before []finding.Finding) (onlyNow, onlyBefore []finding.Finding) {
	type key struct {
		cause                  *finding.Cause
		rule, kind, whose, who string
	}
	for _, identify := range []func(finding.Object) (whose, who string){
		func(o finding.Object) (string, string) { return o.Namespace, o.Name },
		func(o finding.Object) (string, string) { return o.Template, stemOf(o.Name) },
	} {
		keyOf := func(f finding.Finding) key {
			whose, who := identify(f.Object)
			return key{f.Cause, f.Rule, f.Object.Kind, whose, who}
		}
		waiting, isPaired := map[key][]int{}, map[int]bool{}
		for i, f := range before {
			waiting[keyOf(f)] = append(waiting[keyOf(f)], i)
		}
		onlyNow, onlyBefore = nil, nil
		for _, f := range now {
			candidates := waiting[keyOf(f)]
			at := slices.IndexFunc(candidates, func(i int) bool { return !isPaired[i] && isNoWorse(f, before[i]) })
			if at < 0 {
				onlyNow = append(onlyNow, f)
			} else {
				isPaired[candidates[at]] = true
			}
		}
		for i, f := range before {
			if !isPaired[i] {
				onlyBefore = append(onlyBefore, f)
			}
		}
		now, before = onlyNow, onlyBefore
	}
	return onlyNow, onlyBefore
}

// stemOf drops the last part of a name, and each other part with a digit.
func stemOf(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' })
	hasDigit := func(part string) bool { return strings.ContainsAny(part, "0123456789") }
	if len(parts) > 1 {
		parts = slices.DeleteFunc(parts[:len(parts)-1], hasDigit)
	}
	return strings.Join(parts, "-")
}

func isNoWorse(now, before finding.Finding) bool {
	return now.When&^before.When == 0 && finding.CompareHarm(now, before) >= 0 && (now.Accepted || !before.Accepted) &&
		(before.Settings.IsZero() || ignoredFields(now) <= ignoredFields(before))
}

func ignoredFields(f finding.Finding) (count int) {
	for _, entry := range f.Settings.IgnoreDifferences {
		count += len(entry.JSONPointers)
	}
	return count
}

// asBefore returns the findings that a change has not brought.
func (r *Row) asBefore() []finding.Finding {
	if r.Change == "" {
		return nil
	}
	old, _ := withoutPairs(r.actual(), r.New)
	return old
}
