package predict

import (
	"strconv"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
)

var (
	frozenCertificate = frozen(finding.Differs, "the certificate in %s. It is never renewed, and will expire %s.")
	frozenChecksum    = frozen(finding.Differs, "the checksum %s, so that it no longer restarts pods.")
	replacedChecksum  = frozen(finding.Noted,
		"the checksum %s. Pods restart only when the chart's values change it, through "+release.AnnotationInputs+".")
	frozenValue = frozen(finding.Differs, "%s, which Helm would renew at each upgrade.")
	frozenText  = frozen(finding.Differs,
		"the whole of %s, so that a change to the rest of its text does not arrive.")
)

var unfollowedSecret = &cause{
	Rule: finding.RuleChangingValue, Grade: finding.Differs, OnlyWith: argocd.RespectIgnoreDifferences,
	Title: "Pods keep the old value of a Secret",
	Message: argocd.RespectIgnoreDifferences + " also freezes the checksum %s. Where rehook runs without " +
		release.DigestKeyVariable + ", a new value in a Secret does not restart the pods.",
	Remedy: say("Set that variable to a secret text on the repo server, unless it is set there already."),
}

func frozen(grade finding.Grade, what string) *cause {
	return &cause{
		Rule: finding.RuleChangingValue, Grade: grade, OnlyWith: argocd.RespectIgnoreDifferences,
		Title: "A value no longer changes", Message: argocd.RespectIgnoreDifferences + " also freezes " + what,
		Remedy: say("Set the kept values yourself, so that the option is not needed. " +
			"Or, to renew this one, delete it and all that repeats it, and sync."),
	}
}

// checkFrozen says what else RespectIgnoreDifferences stops, since it holds for the whole Application.
func (c *cluster) checkFrozen(o *object, escapes func(*object) bool) {
	hasInputs := o.Get("spec", "template", "metadata", "annotations", release.AnnotationInputs) != nil
	causeOf := func(f release.ChangingField) *cause {
		switch {
		case f.Structural, f.Certificate && f.Once:
		case f.Certificate:
			return frozenCertificate
		case f.Checksum && hasInputs && volatile.IsMark(f) && f.Hidden && escapes(o):
			return unfollowedSecret
		case f.Checksum && hasInputs && volatile.IsMark(f):
			return replacedChecksum
		case f.Checksum:
			return frozenChecksum
		case !f.Once:
			return frozenValue
		case f.HasFixedText && !c.original(o).IsInstallOnly():
			return frozenText
		}
		return nil
	}
	for _, why := range []*cause{
		frozenCertificate, unfollowedSecret, replacedChecksum, frozenChecksum, frozenValue, frozenText,
	} {
		if pointers := volatile.Pointers(o, func(f release.ChangingField) bool {
			return causeOf(f) == why
		}); len(pointers) > 0 {
			d := why.Of(volatile.List(pointers))
			if why == frozenCertificate {
				d.Details = append(d.Details, expiry(o))
			}
			c.reportAt(finding.Upgrade, o, d)
		}
	}
}

// expiry says when the first of the certificates that Helm would renew runs out.
func expiry(o *object) string {
	days := 0
	for _, f := range o.Changing() {
		if f.Days > 0 && !f.Once && (days == 0 || f.Days < days) {
			days = f.Days
		}
	}
	if days == 0 {
		return "in time"
	}
	return strconv.Itoa(days) + " days after it was first applied"
}
