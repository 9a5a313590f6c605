package yaml

import (
	"bytes"
	"slices"

	"go.yaml.in/yaml/v3"
)

// lostComments returns the comments that the old lines have and the new ones
// lack. The nodes, parsed from the old lines, tell comments from a # in a value.
func lostComments(old, replacement [][]byte, nodes ...*Node) [][]byte {
	known := map[string]int{}
	for _, comment := range Comments(nodes...) {
		known[comment]++
	}
	// take finds the comment that a line ends with, and strikes it off.
	take := func(line []byte) []byte {
		line = bytes.TrimSpace(line)
		for i := max(len(line)-maxCommentBytes, 0); i < len(line); i++ {
			if line[i] == '#' && known[string(line[i:])] > 0 {
				known[string(line[i:])]--
				return line[i:]
			}
		}
		return nil
	}
	for _, line := range replacement {
		take(line)
	}
	var lost [][]byte
	for _, line := range old {
		if comment := take(line); comment != nil {
			lost = append(lost, comment)
		}
	}
	return lost
}

// maxCommentBytes keeps the search linear in a long line that is full of #.
const maxCommentBytes = 4 << 10

// withLostComments ends a rewritten document with the comments that found no other place.
func withLostComments(text, old []byte, root *Node) []byte {
	if len(Comments(root)) == 0 {
		return text
	}
	for _, comment := range lostComments(slices.Collect(bytes.Lines(old)), slices.Collect(bytes.Lines(text)), root) {
		text = append(append(text, comment...), lineEnd(old)...)
	}
	return text
}

// liftLineComments moves a comment from a block collection to its key, since the encoder misplaces it there.
func liftLineComments(n *Node) {
	for _, e := range entries(n) {
		if e.value.LineComment == "" || len(e.value.Content) == 0 || e.value.Style&yaml.FlowStyle != 0 {
			continue
		}
		if e.key != nil && e.key.LineComment == "" {
			e.key.LineComment = e.value.LineComment
		} else {
			e.first().HeadComment = JoinComments(e.first().HeadComment, e.value.LineComment)
		}
		e.value.LineComment = ""
	}
}
