package finding

import "testing"

func TestFinishGradesAndAccepts(t *testing.T) {
	type graded struct {
		severity                  Severity
		harmful, breaks, accepted bool
	}
	job := Object{Kind: "Job", Name: "migrate"}
	of := func(rule string, grade Grade) Difference {
		d := (&Cause{Rule: rule, Grade: grade, Message: "It happens."}).Of()
		d.Object = job
		return d
	}
	older, prevented := of(RuleTTL, Harm), of(RuleTTL, Risk)
	older.FixedIn, prevented.Prevented = "3.0", true
	behind := func(w Wishes) Policy { return Policy{BehindRehook: true, Objects: map[Object]Wishes{job: w}} }
	for name, test := range map[string]struct {
		policy     Policy
		difference Difference
		want       graded // zero if there is no finding
	}{
		"harm":               {Policy{}, of(RuleTTL, Harm), graded{Error, true, false, false}},
		"harm behind rehook": {behind(Wishes{}), of(RuleTTL, Harm), graded{Warning, true, true, false}},
		"a refusal":          {behind(Wishes{}), of(RuleTTL, Stops), graded{Error, true, false, false}},
		"a guess":            {Policy{}, of(RuleTTL, Stops).GuessedIf(true), graded{Warning, true, false, false}},
		"a risk":             {Policy{}, of(RuleTTL, Risk), graded{Warning, true, false, false}},
		"a difference":       {Policy{}, of(RuleTTL, Differs), graded{Warning, false, false, false}},
		"an older version's": {Policy{}, older, graded{Warning, false, false, false}},
		"accepted for all": {
			Policy{Wishes: Wishes{Accept: []string{RuleTTL}}}, of(RuleTTL, Harm), graded{Error, true, false, true},
		},
		"accepted for one": {
			behind(Wishes{Accept: []string{RuleTTL}}), of(RuleTTL, Stops), graded{Error, true, false, true},
		},
		"a rule that is off": {
			behind(Wishes{Disable: []string{RuleTTL}}), of(RuleTTL, Stops), graded{Warning, true, true, false},
		},
		"an ID that is off": {behind(Wishes{Disable: []string{RuleLookup}}), of(RuleLookup, Risk), graded{}},
		"prevented":         {behind(Wishes{}), prevented, graded{}},
		"prevented, yet fails": {
			Policy{BehindRehook: true, Strict: true}, prevented, graded{Error, true, false, false},
		},
	} {
		var got graded
		for _, f := range Finish(test.policy, test.difference) {
			got = graded{f.Severity, f.Harmful, f.Breaks, f.Accepted}
		}
		if got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestEachHostSpellsOptionsInItsOwnWay(t *testing.T) {
	words := Say("100% sure: use %s, %s or %s.", NoWait, Accept(RuleTTL), MinTTL)
	for host, want := range map[Host]string{
		CommandLine: "100% sure: use `--wait=false`, `--accept ttl` or `--min-ttl`.",
		HelmParameters: "100% sure: use the parameter `rehook.wait=false`, the parameter `rehook.accept=ttl` or the " +
			"parameter `rehook.minTTL`.",
		ConfigKeys: "100% sure: use the key `wait: false`, the key `accept: [ttl]` or the key `minTTL`.",
	} {
		if got := words.For(host); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
