package volatile

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// A chart's checksum over a Secret tells nothing of a password as long as a random value goes into it too. Pinned,
// it would confirm a guess. So outside a Secret, a pinned value keeps only what the real render shows as well.

// holdsGuessableSecret reports whether a Secret of a pinned render has a value that is not purely random.
func holdsGuessableSecret(pinned *release.Release) bool {
	for _, secret := range pinned.Select((*object).IsSecret) {
		for _, value := range secret.Values() {
			if !IsFiller(value) && !IsFiller(Decoded(value)) && !pinnedPEM().MatchString(value) {
				return true
			}
		}
	}
	return false
}

var (
	pinnedPEM = release.Pattern(`^-----BEGIN [A-Z ]+-----\n[0-9a-f]{64}\n-----END [A-Z ]+-----\n?$`)
	// pinnedText matches what the pinned random functions and the pinned clock put into a longer word.
	pinnedText = release.Pattern(`[xX]{3,}|1{3,}|0{3,}|(20)?010203(T?04(05(06)?)?)?|200102|040506|03T04|981173106|` +
		`February|Saturday`)
	base64Run = release.Pattern(`[A-Za-z0-9+/=]+`)
	bcrypt    = release.Pattern(`\$2[aby]\$\d\d\$`)
)

// hideHashes puts zeros in the place of each hash in a field's pinned value.
func hideHashes(f *release.ChangingField, o *object) {
	node, _ := f.In(o.Get())
	shown := ""
	yaml.Walk(node, func(n *yaml.Node) { shown += n.Value + "\n" + Decoded(n.Value) + "\n" })
	// A certificate shows what it was made from, and a bcrypt hash is there to confirm a guess.
	if o.IsSecret() && f.IsData() || f.Certificate || bcrypt().MatchString(shown) {
		return
	}
	f.Pinned = yaml.Clone(f.Pinned)
	yaml.Walk(f.Pinned, func(n *yaml.Node) {
		text, encoded := n.Value, false
		if plain := Decoded(text); plain != text && isPlainText(plain) {
			text, encoded = plain, true
		}
		hidden := base64Run().ReplaceAllStringFunc(text, func(run string) string {
			if slices.ContainsFunc(WordsOf(pinnedText().ReplaceAllString(run, " ")), func(word string) bool {
				const shortestHash = 5 // a shorter word may be part of a date
				return len(word) >= shortestHash && !strings.Contains(shown, word)
			}) {
				return strings.Repeat("0", len(run))
			}
			return run
		})
		if hidden == text {
			return
		}
		if f.Hidden = true; encoded {
			hidden = base64.StdEncoding.EncodeToString([]byte(hidden))
		}
		yaml.SetText(n, hidden)
	})
	if f.Inputs = inputsOf(f.Path, f.Pinned); f.Hidden && f.Checksum {
		f.Inputs = ""
	}
}

// isPlainText tells text from a short hash that happens to be base64 as well.
func isPlainText(text string) bool {
	const shortest = 9
	return IsFiller(text) || len(text) >= shortest && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsPrint(r) && !unicode.IsSpace(r) || r > unicode.MaxASCII && len(text) < 8*shortest
	})
}
