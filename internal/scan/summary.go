package scan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
)

// summary returns the sentences with which a report ends.
func (r *Report) summary() []string {
	sentences := slices.Concat(r.reach(), r.tally(), r.timing(), r.gaps(), r.waived())
	for _, reading := range r.Read {
		topic := string(reading.Topic)
		sentences = append(sentences, fmt.Sprintf("Read %s from %s.", topic, output.Names(reading.Files)))
	}
	isFixable := func(row *Row) bool { return !row.wanted().IsZero() }
	if len(r.Steps) == 0 && slices.ContainsFunc(r.Rows, isFixable) {
		sentences = append(sentences, "--diff shows the edits that mend them, and --fix makes them.")
	}
	return sentences
}

func (r *Report) reach() []string {
	if r.Since == nil {
		return nil
	}
	sentences := []string{fmt.Sprintf("The change since %s (%.7s) reaches %d of %s.",
		r.Since.Revision, r.Since.Commit, len(r.Rows), applications(len(r.Rows)+r.Since.Unreached))}
	var better []string
	for _, row := range r.Rows {
		if row.Change == Better {
			better = append(better, row.Name)
		}
	}
	say := func(start string, names []string) {
		if len(names) > 0 {
			sentences = append(sentences, start+" "+output.Names(names)+".")
		}
	}
	say("It improves", better)
	say("It removes", r.Since.Removed)
	say("Before you merge, scan these without the change, since their deletion does harm:", r.Since.HarmedByRemoval)
	say("Not checked before or after it, and not touched by it:", r.Since.NotChecked)
	return sentences
}

func (r *Report) tally() []string {
	var statuses, parts []string
	count := map[string]int{}
	for _, row := range r.Rows {
		if count[row.Status]++; count[row.Status] == 1 {
			statuses = append(statuses, row.Status)
		}
	}
	for _, status := range statuses {
		parts = append(parts, counted(count[status], status, strings.Replace(status, "needs", "need", 1)))
	}
	switch {
	case len(parts) > 0:
		return []string{strings.Join(parts, ", ") + "."}
	case r.Since != nil:
		return nil
	}
	return []string{"Nothing was judged."}
}

// timing says nothing if all harm is now.
func (r *Report) timing() []string {
	count := map[Time]int{}
	for _, row := range r.Rows {
		count[row.When]++
	}
	if count[OnFreshCluster]+count[AtDeletion] == 0 {
		return nil
	}
	text := fmt.Sprintf("Broken now: %d.", count[Now])
	for _, later := range times[1:] {
		if count[later] > 0 {
			text += fmt.Sprintf(" Only %s: %d.", later, count[later])
		}
	}
	return []string{text}
}

// waived names the rules that the scan was told to accept, and that had something to say.
func (r *Report) waived() []string {
	var rules []string
	for _, row := range r.Rows {
		for _, f := range row.actual() {
			if f.Accepted && slices.Contains(row.accepted, f.Rule) {
				rules = append(rules, f.Rule)
			}
		}
		if row.Error != "" && !row.isGap() {
			rules = append(rules, finding.RuleNotRendered)
		}
	}
	if slices.Sort(rules); len(rules) == 0 {
		return nil
	}
	return []string{"Accepted: " + strings.Join(slices.Compact(rules), ", ") + "."}
}

// reason returns Why for a table. It starts with whether the harm is new, and with when it shows unless that is now.
func (r *Row) reason() string {
	why, when, marks := r.Why, r.When, []string(nil)
	switch f, at := r.soonest(r.New); {
	case r.Change == "" || r.Error != "":
	case at != "":
		why, when, marks = strings.TrimPrefix(f.Object.String()+": ", "/: ")+f.Message, at, []string{"new"}
	case r.fails():
		marks = []string{"as before"}
	}
	if when != "" && when != Now && r.Error == "" {
		marks = append(marks, "only "+string(when))
	}
	if len(marks) > 0 {
		why = strings.Join(marks, ", ") + ": " + why
	}
	return why
}
