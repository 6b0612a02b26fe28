package upgrade

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/load"
)

// A Body is a migrate body, with the variables that it uses.
type Body struct {
	// In is the function that it runs for, and empty for the root.
	In string
	// Frame names the parameter, and Old and New the structs that hold the variables.
	Frame, Old, New string
	// UsesOld is set if it mentions old, and UsesPoint if it may read old.Point.
	UsesOld, UsesPoint bool
	Before, After      []Variable
	Code               string
	// Checked is the source, in which OldObject is old. The C target compiles it.
	Checked   *load.Statements
	OldObject *types.Var
}

// A Variable is a field of Body.Old or Body.New.
type Variable struct {
	Name, Type, View string
	// Saved are its names in the schema.
	Saved []string
	State bool
	// Object is what Body.Checked has for it, and Opaque says that it holds a migrate.Opaque.
	Object *types.Var
	Opaque bool
}

// An edit replaces the bytes of a body from start to end.
type edit struct {
	start, end int
	text       string
}

func (m *migration) print(b *body) Body {
	declared := map[string]bool{}
	for id := range b.Info.Defs {
		declared[id.Name] = true
		m.file.Claim(id.Name)
	}
	local := func(hint string) string {
		for declared[m.file.Local(hint)] {
			hint += "_"
		}
		return m.file.Local(hint)
	}
	out := Body{In: b.in, Frame: local("frame"), Old: local("old"), New: local("next"), Checked: b.Statements, OldObject: b.old}
	before, after := map[*variable]bool{}, map[*variable]bool{}
	var edits []edit
	selected, throughOld := map[*ast.Ident]bool{}, map[ast.Expr]bool{}
	for node := range ast.Preorder(b.Block) {
		switch node := node.(type) {
		case ast.Stmt:
			edits = append(edits, b.lineDirective(node)...)
		case *ast.SelectorExpr:
			selected[node.Sel], throughOld[node.X] = true, true
		case *ast.Ident:
			text := node.Name
			switch obj := b.Info.Uses[node]; {
			case obj == nil:
			case obj == b.old:
				if text, out.UsesOld = out.Old, true; !throughOld[node] {
					out.UsesPoint = true
					for _, v := range b.before {
						before[v] = true
					}
				}
			case obj == b.point:
				out.UsesPoint = true
			case b.before[obj] != nil:
				before[b.before[obj]] = true
			case b.after[obj] != nil:
				text, after[b.after[obj]] = out.New+"."+text, true
				if b.in != "" && b.after[obj].state { // a pointer, as all the frames share it
					text = "(*" + text + ")"
				}
			case !selected[node]:
				text = m.spell(b, obj)
			}
			edits = append(edits, edit{b.Offset(node.Pos()), b.Offset(node.End()), text})
		}
	}
	out.Before, out.After, out.Code = m.printVariables(before), m.printVariables(after), applyEdits(b.Code, edits)
	return out
}

// spell returns the name, in the generated file, of something that is no saved variable.
func (m *migration) spell(b *body, obj types.Object) string {
	if standIn := b.standIns[obj]; standIn != nil {
		if constant, ok := obj.(*types.Const); ok {
			return m.typeText(standIn) + "(" + constant.Val().ExactString() + ")"
		}
		return m.typeText(standIn)
	}
	if name, ok := obj.(*types.PkgName); ok {
		return m.file.Qualifier(name.Imported())
	}
	if obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope() {
		return m.file.Object(obj)
	}
	return obj.Name()
}

// lineDirective makes a panic in a statement that starts a line name the spec.
func (b *body) lineDirective(stmt ast.Stmt) []edit {
	offset := b.Offset(stmt.Pos())
	if _, block := stmt.(*ast.BlockStmt); block {
		return nil
	}
	start := strings.LastIndexByte(b.Code[:offset], '\n') + 1
	if strings.TrimSpace(b.Code[start:offset]) != "" {
		return nil
	}
	at := b.At(offset)
	return []edit{{start, start, fmt.Sprintf("//line %s:%d\n", filepath.Base(at.File), at.Line)}}
}

func applyEdits(code string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out strings.Builder
	done := 0
	for _, e := range slices.Compact(edits) {
		out.WriteString(code[done:e.start] + e.text)
		done = e.end
	}
	return out.String() + code[done:]
}

func (m *migration) printVariables(used map[*variable]bool) (printed []Variable) {
	for _, v := range slices.SortedFunc(maps.Keys(used), byVariableName) {
		printed = append(printed, Variable{
			v.name, m.typeText(v.form), m.viewText(v.form), v.saved, v.state,
			v.object, v.form.opaque || !isViewed(v.form.savedType, map[int]bool{}),
		})
	}
	return printed
}
