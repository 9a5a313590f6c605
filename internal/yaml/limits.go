package yaml

import (
	"fmt"
)

// Limits, each far above any real chart. Kubernetes itself refuses an object
// above 3 MiB.
const (
	MaxInputBytes    = 64 << 20
	maxDocumentBytes = 8 << 20
	maxDocuments     = 50_000
	maxEntries       = 1_000_000
	maxEntriesEach   = 300_000 // in one document, which an edit holds in memory several times
	maxNesting       = 500
	maxAliasedNodes  = 250_000
	maxAliasedBytes  = 8 << 20
)

// InputTooLarge is the error for input past MaxInputBytes.
func InputTooLarge(name string) error {
	return fmt.Errorf("%s: the input is larger than the limit of %d MiB", name, MaxInputBytes>>20)
}

// budget is what a stream has used of the limits.
type budget struct {
	documents    int // and list items
	entries      int
	aliasedNodes int
	aliasedBytes int
}

func (b *budget) addDocument(place Place, size int) error {
	if size > maxDocumentBytes {
		return place.Errorf("the document is larger than the limit of %d MiB", maxDocumentBytes>>20)
	}
	if b.documents++; b.documents > maxDocuments {
		return place.Errorf("the input has more than the limit of %d documents", maxDocuments)
	}
	return nil
}

// addEntries accounts for text before it is parsed, since the parser cannot be
// stopped and takes a hundred times the memory of dense text. It counts the
// punctuation that can start an entry, also inside scalars.
func (b *budget) addEntries(place Place, text []byte) error {
	entries := 0
	for i, c := range text {
		switch c {
		case ',', '[', '{':
			entries++
		case ':', '-', '?':
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' {
				entries++
			}
		}
	}
	if entries > maxEntriesEach {
		return place.Errorf("the document has more than the limit of %d keys and list items", maxEntriesEach)
	}
	if b.entries += entries; b.entries > maxEntries {
		return place.Errorf("the input has more than the limit of %d keys and list items to parse", maxEntries)
	}
	return nil
}

// expand returns a copy of a value that the text mentions without repeating it.
func (b *budget) expand(place Place, value *Node) (*Node, error) {
	Walk(value, func(n *Node) {
		b.aliasedNodes++
		b.aliasedBytes += len(n.Value) + len(n.Tag)
	})
	if b.aliasedNodes > maxAliasedNodes || b.aliasedBytes > maxAliasedBytes {
		return nil, place.Errorf("aliases expand to more than the limit of %d nodes or %d MiB", maxAliasedNodes,
			maxAliasedBytes>>20)
	}
	return Detach(value), nil
}

func nestedTooDeeply(place Place) error {
	return place.Errorf("the document is nested deeper than the limit of %d levels", maxNesting)
}
