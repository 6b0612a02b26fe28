package ir

import (
	"fmt"
	"strings"
)

var opNames = strings.Fields(`literal zero _ var global func type unary binary addr deref receive index slice
	field method methodexpr convert assert composite keyed call builtin intrinsic recordof`)

var kindNames = strings.Fields(`declare assign eval send go defer rescue return block if loop range switch
	typeswitch select label goto break continue call suspend`)

// String returns e as an S-expression.
func (e *Expr) String() string {
	head := opNames[e.Op]
	switch {
	case e.Var != nil:
		head = e.Var.Name
	case e.Text != "":
		head = e.Text
	case e.Tok != 0:
		head = e.Tok.String()
	case e.Func != nil:
		head += ":" + e.Func.Name
	case e.Obj != nil:
		head += ":" + e.Obj.Name()
	}
	if len(e.Args) == 0 {
		return head
	}
	return "(" + head + " " + strings.Trim(fmt.Sprint(e.Args), "[]") + ")"
}

func (v *Var) String() string { return v.Name }

// String returns f as an indented tree.
func (f *Func) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "func %s%v %v\n", f.Name, f.Params, f.Results)
	printList(&text, f.Body, "\t")
	return text.String()
}

func printList(text *strings.Builder, list []*Stmt, indent string) {
	for _, s := range list {
		text.WriteString(indent + kindNames[s.Kind])
		for _, part := range []string{s.Name, fmt.Sprint(s.Vars), fmt.Sprint(s.Lhs), fmt.Sprint(s.Args)} {
			if part != "" && part != "[]" {
				text.WriteString(" " + part)
			}
		}
		if s.Target != nil {
			text.WriteString(" -> " + s.Target.Name)
		}
		if s.Func != nil {
			text.WriteString(" of " + s.Func.Name)
		}
		text.WriteString("\n")
		printList(text, s.Body, indent+"\t")
		for i, list := range [][]*Stmt{s.Else, s.Post} {
			if len(list) > 0 {
				text.WriteString(indent + [...]string{"else\n", "post\n"}[i])
				printList(text, list, indent+"\t")
			}
		}
		for _, c := range s.Cases {
			fmt.Fprintf(text, "%scase %v\n", indent, c.Args)
			printList(text, c.Bind, indent+"\t")
			printList(text, c.Body, indent+"\t")
		}
	}
}
