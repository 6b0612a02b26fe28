package build

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
)

// sourceText collects the compiled source in a form that comments, layout and
// the spelling of constants do not change.
type sourceText struct {
	strings.Builder
	pkg   *load.Package
	roots []ast.Node
	// userOnly leaves out the nodes that the compiler wrote: a lexer's states.
	userOnly bool
}

func (t *sourceText) add(root ast.Node) {
	if slices.Contains(t.roots, root) || t.pkg.InPrelude(root.Pos()) {
		return
	}
	t.roots = append(t.roots, root)
	var open []bool
	ast.Inspect(root, func(n ast.Node) bool {
		switch n.(type) {
		case nil:
			if open[len(open)-1] {
				t.WriteByte(')')
			}
			open = open[:len(open)-1]
			return false
		case *ast.CommentGroup, *ast.EmptyStmt:
			return false
		}
		_, paren := n.(*ast.ParenExpr)
		counts := !paren && (!t.userOnly || t.pkg.Position(n.Pos()).Line > 0)
		if open = append(open, counts); counts {
			fmt.Fprintf(&t.Builder, "(%s %s", strings.TrimPrefix(fmt.Sprintf("%T", n), "*ast."), t.detail(n))
		}
		return true
	})
}

func (t *sourceText) addRules(lexer *spec.Lexer) {
	if t.userOnly = lexer != nil; lexer == nil {
		return
	}
	for _, d := range lexer.Define {
		fmt.Fprintf(&t.Builder, "(define %s %q)", d.Name.Value, d.Pattern.Value)
	}
	for _, rule := range lexer.Rules {
		fmt.Fprintf(&t.Builder, "(rule %q %q %t %t", rule.Match.Value, rule.Literal.Value, rule.End, rule.Body.IsSet())
		for _, mode := range rule.In {
			t.WriteString(" " + mode.Value)
		}
		t.WriteByte(')')
	}
}

// detail returns what the children of n do not show.
func (t *sourceText) detail(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Ident:
		// Another package's constants may differ by architecture or release.
		if c, ok := t.pkg.Info.Uses[n].(*types.Const); ok && c.Pkg() == t.pkg.Types {
			return n.Name + "=" + c.Val().ExactString()
		}
		return n.Name
	case *ast.BasicLit:
		if value := t.pkg.Info.Types[n].Value; value != nil {
			return value.ExactString()
		}
		return n.Value
	case *ast.UnaryExpr:
		return n.Op.String()
	case *ast.BinaryExpr:
		return n.Op.String()
	case *ast.AssignStmt:
		return fmt.Sprint(n.Tok, len(n.Lhs))
	case *ast.IncDecStmt:
		return n.Tok.String()
	case *ast.BranchStmt:
		return n.Tok.String()
	case *ast.GenDecl:
		return n.Tok.String()
	case *ast.ValueSpec:
		return fmt.Sprint(len(n.Names), len(n.Values))
	case *ast.RangeStmt:
		return n.Tok.String()
	case *ast.ForStmt:
		return fmt.Sprint(n.Init != nil, n.Cond != nil)
	case *ast.SliceExpr:
		return fmt.Sprint(n.Low != nil, n.High != nil)
	case *ast.CallExpr:
		return fmt.Sprint(n.Ellipsis.IsValid())
	case *ast.ChanType:
		return fmt.Sprint(n.Dir)
	}
	return ""
}
