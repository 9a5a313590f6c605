package yaml

// Encode writes a tree as one document, in a style in which every value reads back the same.
func Encode(root *Node) ([]byte, error) {
	s := &Stream{mode: ParseAll}
	return s.Append(root).Text()
}
