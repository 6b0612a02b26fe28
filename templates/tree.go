package templates

import (
	"strings"
	"text/template/parse"
)

// walk visits n and all that is under it, children first.
func walk(n parse.Node, visit func(parse.Node)) {
	var under []parse.Node
	switch n := n.(type) {
	case *parse.ListNode:
		under = n.Nodes
	case *parse.ActionNode:
		under = append(under, n.Pipe)
	case *parse.TemplateNode:
		if n.Pipe != nil {
			under = append(under, n.Pipe)
		}
	case *parse.PipeNode:
		for _, command := range n.Cmds {
			under = append(under, command)
		}
	case *parse.CommandNode:
		under = n.Args
	case *parse.ChainNode:
		under = append(under, n.Node)
	case *parse.IfNode:
		under = partsOf(n.BranchNode)
	case *parse.RangeNode:
		under = partsOf(n.BranchNode)
	case *parse.WithNode:
		under = partsOf(n.BranchNode)
	}
	for _, child := range under {
		walk(child, visit)
	}
	visit(n)
}

func partsOf(branch parse.BranchNode) []parse.Node {
	if branch.ElseList == nil {
		return []parse.Node{branch.Pipe, branch.List}
	}
	return []parse.Node{branch.Pipe, branch.List, branch.ElseList}
}

// A call is a use of a block. If its name is computed, name is how that starts.
type call struct {
	name     string
	computed bool
	at       parse.Pos
}

func callsIn(tree *parse.Tree) (calls []call) {
	walk(tree.Root, func(n parse.Node) {
		if n, ok := n.(*parse.TemplateNode); ok {
			calls = append(calls, call{name: n.Name, at: n.Pos})
		}
		if name, ok := firstArgument(n, "include"); ok {
			calls = append(calls, included(name))
		}
	})
	return calls
}

func included(name parse.Node) call {
	if text, ok := name.(*parse.StringNode); ok {
		return call{name: text.Text, at: text.Pos}
	}
	if pipe, ok := name.(*parse.PipeNode); ok && len(pipe.Cmds) == 1 {
		if start, ok := firstArgument(pipe.Cmds[0], "print"); ok {
			return call{name: included(start).name, computed: true}
		}
	}
	return call{computed: true}
}

// firstArgument reports whether n is a call of function.
func firstArgument(n parse.Node, function string) (parse.Node, bool) {
	if command, ok := n.(*parse.CommandNode); ok && len(command.Args) > 1 {
		called, ok := command.Args[0].(*parse.IdentifierNode)
		return command.Args[1], ok && called.Ident == function
	}
	return nil, false
}

// visibleStart returns where n starts, after any white space.
func visibleStart(n parse.Node) parse.Pos {
	if text, ok := n.(*parse.TextNode); ok {
		return text.Pos + parse.Pos(len(text.Text)-len(strings.TrimLeft(string(text.Text), " \t\n")))
	}
	return n.Position()
}
