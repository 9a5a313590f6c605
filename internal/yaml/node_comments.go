package yaml

import "strings"

// Comments returns the comment lines of the nodes and of all below them.
func Comments(nodes ...*Node) []string {
	var lines []string
	for _, root := range nodes {
		Walk(root, func(n *Node) {
			for line := range strings.Lines(JoinComments(n.HeadComment, n.LineComment, n.FootComment)) {
				if line = strings.TrimSpace(line); line != "" {
					lines = append(lines, line)
				}
			}
		})
	}
	return lines
}

// JoinComments puts comments on lines of their own.
func JoinComments(comments ...string) string {
	var joined strings.Builder
	for _, comment := range comments {
		if joined.Len() > 0 && comment != "" {
			joined.WriteByte('\n')
		}
		joined.WriteString(comment)
	}
	return joined.String()
}
