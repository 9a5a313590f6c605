package previous

import (
	"maps"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
)

func stop(message, remedy string) *finding.Cause {
	return &finding.Cause{
		Rule: finding.RuleLostValue, Grade: finding.Stops, Effects: []string{finding.Lost},
		Title: "A value that may be in use would be replaced", Message: message, Remedy: finding.Say(remedy),
	}
}

var (
	fileMissing = stop("The previous output lists %s, but that file is missing or no longer holds its object, "+
		"so the old values cannot be kept.",
		"Restore the file. If git ignores it, fetch it from where you keep it.")
	encrypted = stop("It is encrypted or sealed in %s, so its old values cannot be kept.",
		"Give `--previous` a decrypted copy of the output.")
	absent = stop("The value of %s would be new. The previous output does not have it, although %s there uses it.",
		"Add the live object to the previous output, or set the value yourself.")
	elsewhere = stop("The value of %s would be new. The previous output has none, "+
		"but %s does, and this run would replace that.",
		"Give `--previous` the path of the output.")
	emptied = stop("The value of %s would be new. In the previous output the object has no values at all.",
		"Put the live values into the previous output, or set the value yourself.")
	renamed = stop("The value of %s would be new. The previous output has another under %s, "+
		"which the chart no longer renders.",
		"If that was renamed, give it the new name in the previous output, and render again.")
	notFound = stop("The generated part of %s would be new: the text around it, or what it is made from, "+
		"has changed since the previous output.",
		"Set the value yourself, or undo that change.")
	stillUsed = stop("It uses %s, which the chart no longer renders. The chart does not render as an install either, "+
		"so that object cannot be carried over.",
		"Move that object to a file of your own.")
	remade = &finding.Cause{
		Rule: finding.RuleChangingValue, Grade: finding.Differs, Title: "A generated value is new",
		Message: "The generated part of %s is new: what it is made from has changed since the previous output.",
		Remedy:  finding.Say("Check in the diff that it may change. If not, set the value yourself."),
	}
	renewed = &finding.Cause{
		Rule: finding.RuleChangingValue, Grade: finding.Noted, Title: "A certificate is renewed",
		Message: "The value of %s is new, since a certificate had less than a third of its lifetime left.",
		Remedy:  finding.Say("Commit and apply the output before the old certificate expires."),
	}
)

// remark is a difference whose object is yet to be found in the finished render.
type remark struct {
	finding.Difference
	of release.Identity
}

// hides says why the previous output may have had an object that cannot be found in it.
func (out *Output) hides(o *object) (finding.Difference, bool) {
	hider, file := out.sealed[o.Key], out.missing[strings.ToLower(o.Kind)]
	switch {
	case hider != nil:
		return encrypted.Of(hider.Place.File), true
	case out.opaque != nil:
		return encrypted.Of(out.opaque.Place.File), true
	}
	return fileMissing.Of(file), file != ""
}

// remarks says which values are new although the previous output has, or may have had, others.
func (w *work) remarks(written []*object) []remark {
	fields := map[int][]*field{}
	for _, f := range w.fields {
		if !f.kept && !f.Checksum {
			fields[f.position] = append(fields[f.position], f)
		}
	}
	orphans := w.orphans(written)
	var remarks []remark
	for position, o := range written {
		say := func(d finding.Difference) { remarks = append(remarks, remark{d, o.Identity()}) }
		if d, hidden := w.Previous.hides(o); hidden && w.olds[position] == nil && w.printed[position] &&
			(release.HoldsSecretValue(o.Manifest) || o.HoldsData() && len(fields[position]) > 0) {
			say(d)
			continue
		}
		var causes []finding.Difference
		pointers := map[*finding.Cause][]string{}
		for _, f := range fields[position] {
			d := w.fateOf(f, o, orphans[o.Kind])
			if d.Cause != nil && pointers[d.Cause] == nil {
				causes = append(causes, d)
			}
			pointers[d.Cause] = append(pointers[d.Cause], f.pointer(o))
		}
		for _, d := range causes {
			d.Details = append([]string{volatile.List(pointers[d.Cause])}, d.Details...)
			say(d)
		}
	}
	return remarks
}

func (f *field) pointer(o *object) string {
	if o.IsSecret() && f.IsUnder("stringData") {
		return argocd.Pointer("data", f.Path[1])
	}
	return argocd.Pointer(f.Path...)
}

// fateOf returns the zero Difference for a field whose new value takes the place of no other.
func (w *work) fateOf(f *field, o *object, orphan string) finding.Difference {
	// A hash or a time stamp can be made again at no loss, and so can a certificate if Helm would.
	isUnique := o.HoldsData() && !f.IsUnder("metadata") && (f.drawn || f.renewed && f.Certificate)
	old := w.olds[f.position]
	switch {
	case !f.renewed:
	case f.hasOld && f.old != "" && isUnique && !f.isRemade:
		return notFound.Of()
	case f.hasOld && f.expired:
		return renewed.Of()
	case f.hasOld:
		return remade.Of()
	case !isUnique || !o.IsSecret() && !f.Once:
	case w.overwrites(f, o) != "":
		return elsewhere.Of(w.overwrites(f, o))
	case orphan != "":
		return renamed.Of(orphan)
	case old == nil && len(w.Previous.Users(o.Key)) > 0:
		return absent.Of(w.Previous.Users(o.Key)[0].String())
	case old != nil && o.IsSecret() && !release.HoldsSecretValue(old.Manifest):
		return emptied.Of()
	}
	return finding.Difference{}
}

// orphans names, for Secrets and for ConfigMaps, a key of the previous output that is gone, and its value with it.
// The value is not carried over to a new key, as Helm would not, and since the two may be unrelated.
func (w *work) orphans(written []*object) map[string]string {
	nameOf := func(old *object) [3]string { return [3]string{old.Kind, old.Namespace, chartName(old)} }
	successors, remains := map[[3]string]map[string]string{}, map[string]bool{"": true}
	for position, o := range written {
		if !o.IsConfig() {
			continue
		}
		values := maps.Collect(o.Values())
		for _, value := range values {
			remains[value] = true
		}
		if old := w.olds[position]; old != nil {
			maps.Copy(values, successors[nameOf(old)])
			successors[nameOf(old)] = values
		}
	}
	orphans := map[string]string{}
	for _, old := range slices.Backward(w.Previous.Select((*object).IsConfig)) {
		if !w.Previous.wrote(old) || old.IsHelper() || w.carriedOver[old] {
			continue
		}
		for key, value := range old.Values() {
			if _, stays := successors[nameOf(old)][key]; !stays && !remains[value] {
				orphans[old.Kind] = "the key " + key + " of " + old.Kind + "/" + chartName(old)
			}
		}
	}
	return orphans
}
