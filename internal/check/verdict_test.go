package check

import (
	"testing"

	"github.com/rehook/rehook/internal/finding"
)

func TestTheStatusFollowsFromTheFindings(t *testing.T) {
	harm := func(name, effect string, fix finding.Fix, options ...finding.Option) finding.Finding {
		return finding.Finding{Message: name, Severity: finding.Error, Harmful: true, Effects: []string{
			effect,
		}, Fix: fix, FixOptions: options}
	}
	guessed := func(f finding.Finding) finding.Finding {
		f.Message, f.Severity, f.Guess = "guess", finding.Warning, true
		return f
	}
	loss, hang := harm("loss", finding.Lost, finding.ByDefault), harm("hang", finding.Stuck, finding.ByDefault)
	skip, exact := harm("skip", finding.Skipped, finding.NoFix),
		harm("exact", finding.Extra, finding.WithFlags, finding.Exact)
	setting, accepted := harm("setting", finding.Lost, finding.NoFix), skip
	setting.Settings.SyncOptions, accepted.Accepted = []string{"PruneLast=true"}, true
	mild := finding.Finding{Severity: finding.Warning, Fix: finding.ByDefault}
	unrendered := finding.Finding{Rule: finding.RuleNotRendered, Message: "unrendered"}

	for name, test := range map[string]struct {
		findings []finding.Finding
		verdict  Verdict
		reason   string
	}{
		"nothing counts":             {[]finding.Finding{mild, accepted, guessed(skip)}, Fine, ""},
		"loss before a hang":         {[]finding.Finding{guessed(hang), hang, loss}, NeedsRehook, "loss"},
		"a guess that rehook mends":  {[]finding.Finding{guessed(hang)}, NeedsRehook, "guess"},
		"what nothing removes":       {[]finding.Finding{loss, exact, skip}, NeedsChange, "skip"},
		"a sure reason for a guess":  {[]finding.Finding{guessed(exact), hang}, NeedsExact, "hang"},
		"a setting":                  {[]finding.Finding{setting}, NeedsSetting, "setting"},
		"a part that is not checked": {[]finding.Finding{mild, unrendered}, Unchecked, "unrendered"},
	} {
		if verdict, reason := decide(test.findings, false); verdict != test.verdict || reason.Message != test.reason {
			t.Errorf("%s: got %q for %q", name, verdict, reason.Message)
		}
	}
}
