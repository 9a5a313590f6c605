package stream

import "fmt"

// Limits, each far above any real chart. Kubernetes itself refuses an object
// above 3 MiB.
const (
	MaxInputBytes    = 128 << 20
	maxDocumentBytes = 16 << 20
	maxDocuments     = 100_000
	maxNesting       = 500
	maxAliasedNodes  = 500_000
)

// InputTooLarge is the error for input past MaxInputBytes.
func InputTooLarge(name string) error {
	return fmt.Errorf("%s: the input is larger than the limit of %d MiB", name, MaxInputBytes>>20)
}

func (s *Stream) countDocument(place Place) error {
	if s.count++; s.count > maxDocuments {
		return place.Errorf("the input has more than the limit of %d documents", maxDocuments)
	}
	return nil
}

func nestedTooDeeply(place Place) error {
	return place.Errorf("the document is nested deeper than the limit of %d levels", maxNesting)
}
