package volatile

import "text/template/parse"

// parseFile returns the trees of a file and of the templates that it defines, by name.
func parseFile(name string, text []byte) (map[string]*parse.Tree, error) {
	parser, trees := parse.New(name), map[string]*parse.Tree{}
	parser.Mode = parse.SkipFuncCheck
	if _, err := parser.Parse(string(text), "", "", trees); err != nil {
		return nil, err
	}
	return trees, nil
}

// walk visits a node, and then those that are below it after the visit.
func walk(node parse.Node, visit func(parse.Node)) {
	var below []parse.Node
	switch n := node.(type) {
	case *parse.ListNode:
		if n == nil {
			return
		}
	case *parse.PipeNode:
		if n == nil {
			return
		}
	}
	visit(node)
	switch n := node.(type) {
	case *parse.ListNode:
		below = n.Nodes
	case *parse.ActionNode:
		below = []parse.Node{n.Pipe}
	case *parse.IfNode:
		below = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.RangeNode:
		below = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.WithNode:
		below = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.TemplateNode:
		below = []parse.Node{n.Pipe}
	case *parse.PipeNode:
		for _, command := range n.Cmds {
			below = append(below, command)
		}
	case *parse.CommandNode:
		below = n.Args
	case *parse.ChainNode:
		below = []parse.Node{n.Node}
	}
	for _, child := range below {
		walk(child, visit)
	}
}

// functionOf returns the function that a command calls, or nothing.
func functionOf(command *parse.CommandNode) string {
	if identifier, ok := command.Args[0].(*parse.IdentifierNode); ok {
		return identifier.Ident
	}
	return ""
}
