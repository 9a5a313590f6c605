package previous

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// field is a changing field of one object, through the renders.
type field struct {
	*release.ChangingField
	position int // of its object
	// value is its text in the latest render, and old in the previous output, if hasOld.
	value, old string
	hasOld     bool
	// wasBare is set if the old value is a number or a boolean, and not text.
	wasBare bool
	// sameInputs is set if nothing but chance can have changed it since the previous output.
	sameInputs bool
	// kept is set once the old value, or one that agrees with the old values, is to be written.
	kept bool
	// renewed is set if it gets a new value, and drawn if a random function that has no old result feeds that.
	renewed, drawn bool
	// isRemade is set if it holds a certificate or a key that Helm makes anew at each upgrade.
	isRemade bool
	// expired is set if it holds a certificate that is due for renewal, or belongs with one.
	expired bool
}

// isOpenChecksum reports whether it is a checksum of whose inputs nothing may be recorded.
func (f *field) isOpenChecksum() bool { return f.Checksum && f.Hidden }

func newField(f *release.ChangingField, position int, o, old *object) *field {
	node, _ := f.In(o.Get())
	if !yaml.IsScalar(node) {
		return nil
	}
	this := &field{ChangingField: f, position: position, value: node.Value}
	if old == nil {
		return this
	}
	this.old, this.hasOld = oldText(f.Path, o, old)
	if node := counterpart(o.Get(), old.Get(), f.Path); yaml.IsScalar(node) {
		this.wasBare = !isText(node)
	}
	if f.Hidden && this.hasOld && o.IsInstallOnly() && old.HasAnnotation(release.AnnotationDigest) {
		// The Job is named after its pinned fields, and must not run again.
		f.Pinned = this.oldNode()
	}
	if f.Pinned != nil && this.old == yaml.Text(f.Pinned) {
		// A rule has pinned it, and will again.
		return nil
	}
	if recorded := release.SplitList(old.Annotation(release.AnnotationInputs)); len(recorded) > 0 && f.Inputs != "" &&
		!f.Hidden {
		f.Unsalted = slices.Contains(recorded, f.Inputs)
		this.sameInputs = f.Unsalted || slices.Contains(recorded, f.SaltedInputs(this.old)) ||
			slices.Contains(recorded, f.SaltedInputs(release.DigestKey()))
	} else {
		this.sameInputs = f.Pinned != nil && f.Inputs == "" || !f.Checksum && this.looksTheSame()
	}
	return this
}

func (f *field) oldNode() *yaml.Node {
	node := yaml.String(f.old)
	if f.wasBare {
		node.Tag, node.Style = "", 0
	}
	return node
}

// oldText returns what the previous output has in a field, in the form in which the chart writes it.
func oldText(path []string, o, old *object) (string, bool) {
	if slices.Equal(path, []string{"metadata", "name"}) {
		return chartName(old), true
	}
	if node := counterpart(o.Get(), old.Get(), path); yaml.IsScalar(node) {
		return node.Value, true
	}
	if o.IsSecret() && len(path) == 2 {
		if node := old.Get("data", path[1]); path[0] == "stringData" && yaml.IsScalar(node) {
			plain, err := base64.StdEncoding.DecodeString(node.Value)
			return string(plain), err == nil
		}
		if node := old.Get("stringData", path[1]); path[0] == "data" && yaml.IsScalar(node) {
			return base64.StdEncoding.EncodeToString([]byte(node.Value)), true
		}
	}
	return "", false
}

// looksTheSame serves where no inputs are recorded: each word that chance does not touch must be where it was.
func (f *field) looksTheSame() bool {
	words := func(text string) []string { return volatile.WordsOf(volatile.Decoded(text)) }
	now, before := words(f.value), words(f.old)
	if f.Certificate {
		return strings.HasPrefix(volatile.Decoded(f.value), "-----BEGIN ") &&
			strings.HasPrefix(volatile.Decoded(f.old), "-----BEGIN ")
	}
	if f.Pinned == nil {
		return len(now) == 1 && len(before) == 1
	}
	steady := map[string]bool{}
	for _, word := range words(yaml.Text(f.Pinned)) {
		steady[word] = true
	}
	return slices.EqualFunc(now, before, func(a, b string) bool { return a == b || !steady[a] })
}

// agreeWith puts the old values of kept fields in place of their new ones, and reports whether it found any.
func (f *field) agreeWith(kept []*field) bool {
	const shortest = 8 // a shorter text may be there by accident
	text := volatile.Decoded(f.value)
	agreed := text
	for _, other := range kept {
		// Half of a chain of certificates would not fit the other half.
		if fresh := volatile.Decoded(other.value); len(fresh) >= shortest && (fresh == text || !f.Certificate) {
			agreed = strings.ReplaceAll(agreed, fresh, volatile.Decoded(other.old))
		}
	}
	if agreed == text {
		return false
	}
	if f.old = agreed; text != f.value {
		f.old = base64.StdEncoding.EncodeToString([]byte(agreed))
	}
	return true
}
