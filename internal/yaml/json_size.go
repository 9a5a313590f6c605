package yaml

// JSONSize returns the length of n as compact JSON, which is how a client-side
// apply stores it. Numbers and booleans count as they were written.
func JSONSize(n *Node) int {
	switch {
	case IsNull(n):
		return len("null")
	case IsMap(n) || IsList(n):
		// The brackets, and a colon or comma between any two.
		size := 2 + max(len(n.Content)-1, 0)
		for i, child := range n.Content {
			if IsMap(n) && i%2 == 0 {
				size += quotedSize(child.Value)
			} else {
				size += JSONSize(child)
			}
		}
		return size
	}
	switch n.ShortTag() {
	case "!!int", "!!float", "!!bool":
		return len(n.Value)
	}
	return quotedSize(n.Value)
}

// quotedSize is the length that encoding/json gives a string.
func quotedSize(text string) int {
	size := len(text) + 2
	for _, r := range text {
		switch {
		case r == '"', r == '\\', r == '\n', r == '\r', r == '\t', r == '\b', r == '\f':
			size++
		case r < ' ', r == '<', r == '>', r == '&':
			size += len(`\u003c`) - 1
		case r == '\u2028', r == '\u2029':
			size += len(`\u2028`) - len("\u2028")
		}
	}
	return size
}
