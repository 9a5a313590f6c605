package pipeline

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// Edit is one rule's change to one object. The texts hold Secrets' values.
type Edit struct {
	// Rule is empty for the tidying up after the last rule.
	Rule   string
	Object finding.Object
	// Before is empty for an object that the rule added, and After for one that it dropped.
	Before, After string
}

// editLog finds edits by comparing each object's text after every rule.
type editLog struct {
	release *release.Release
	notify  func(Edit)
	known   []*release.Object
	texts   map[*release.Object]string
	changes map[*release.Object]func() bool
	err     error
}

func newEditLog(r *release.Release, notify func(Edit)) *editLog {
	log := &editLog{release: r, texts: map[*release.Object]string{}, changes: map[*release.Object]func() bool{}}
	if notify != nil {
		log.notify = func(Edit) {}
		log.err = log.record("")
		log.notify = notify
	}
	return log
}

func (l *editLog) record(rule string) error {
	if l.notify == nil || l.err != nil {
		return l.err
	}
	for _, o := range l.known {
		if o.Removed() {
			l.notify(Edit{Rule: rule, Object: o.Describe(), Before: l.texts[o]})
		}
	}
	l.known = l.release.Objects()
	for _, o := range l.known {
		// Writing a text is slow, and a rule leaves most objects alone. The last record also sees comments and styles.
		if l.changes[o] == nil {
			l.changes[o] = o.Watch()
		} else if !l.changes[o]() && rule != "" {
			continue
		}
		text, err := o.Text()
		if err != nil {
			return err
		}
		if before := l.texts[o]; before != string(text) {
			l.texts[o] = string(text)
			l.notify(Edit{Rule: rule, Object: o.Describe(), Before: before, After: l.texts[o]})
		}
	}
	return nil
}
