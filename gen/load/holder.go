package load

// A body is type-checked inside a function that declares the intrinsics, so
// that its params and locals can shadow them:
//
//	func duffgen_holder_Name[T any]() {
//		var yield func(T)
//		...
//		_ = func(params) (results) {
//			var (state)
//			var fragment func(params) (results)
//			fragment = func(params) (results) { ... }
//			body
//		}
//	}

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/duffgen/duffgen/spec"
)

const yieldFrom = "yieldFrom"

// A function is the pieces of a body or a fragment.
type function struct {
	name, results, body piece
	params, state       []piece
	// free lists the names that it uses and does not declare.
	free []string
	// given lists the names of its params, results and state.
	given []string
	// A lexer has a prologue before its fragments, and parts in place of body.
	prologue string
	parts    []bodyPart
}

type bodyPart struct {
	filler string
	body   piece
}

func (c cutter) function(name piece, params, state []spec.Text, results, body spec.Text) *function {
	f := &function{name: name, params: c.params(params), results: c.results(results), body: c.statements(body)}
	for _, text := range state {
		f.state = append(f.state, c.variables(text))
	}
	file := c.parse(func(s *source) {
		s.fill("var _ = ")
		f.open(s)
		f.close(s)
	})
	if file == nil {
		return f
	}
	for _, id := range freeNames(file) {
		f.free = append(f.free, id.Name)
	}
	literal := file.Decls[0].(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0].(*ast.FuncLit)
	for _, id := range slices.Concat(fieldNames(literal.Type.Params), fieldNames(literal.Type.Results), stateNames(f.stateDecls(literal))) {
		f.given = append(f.given, id.Name)
	}
	return f
}

// fragments adds a list of fragments to those of an outer scope.
func (c cutter) fragments(outer []*function, list []*spec.Fragment) []*function {
	all := slices.Clone(outer)
	for _, f := range list {
		all = append(all, c.function(c.name(f.Name, "a fragment"), f.Params, nil, f.Returns, f.Body))
	}
	return all
}

func (f *function) signature(s *source) {
	s.fill("func(")
	s.list(f.params)
	s.write(") (%s)", f.results)
}

func (f *function) open(s *source) {
	f.signature(s)
	s.fill(" {\n")
	for _, state := range f.state {
		s.write("var (%s\n)\n", state)
	}
}

func (f *function) close(s *source) {
	for _, part := range f.parts {
		s.fill("%s", part.filler)
		s.write("%s", part.body)
	}
	s.write("%s\n}\n", f.body)
}

func (f *function) stateDecls(literal *ast.FuncLit) []*ast.DeclStmt {
	decls := make([]*ast.DeclStmt, len(f.state))
	for i := range decls {
		decls[i] = literal.Body.List[i].(*ast.DeclStmt)
	}
	return decls
}

// reached returns the fragments that f can call, in the order of the spec. Of
// two with one name the later counts, and f's params and state hide both.
func (f *function) reached(fragments []*function) []*function {
	visible := map[string]*function{}
	for _, fragment := range fragments {
		visible[fragment.name.code] = fragment
	}
	for _, name := range f.given {
		delete(visible, name)
	}
	seen := map[*function]bool{}
	for work := []*function{f}; len(work) > 0; work = work[1:] {
		for _, name := range work[0].free {
			if callee := visible[name]; callee != nil && !seen[callee] {
				seen[callee] = true
				work = append(work, callee)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(fragments), func(fragment *function) bool { return !seen[fragment] })
}

// writeHolder writes the holder of a body: generator.
func (c cutter) writeHolder(s *source, g *spec.Generator, shared []*function) *function {
	fragments := c.fragments(shared, g.Fragments)
	var f *function
	if g.Lexer != nil {
		f = c.lexer(g, fragments)
	} else {
		f = c.function(piece{text: g.Name, code: g.Name.Value}, g.Params, g.State, g.Returns, g.Body)
	}
	fragments = f.reached(fragments)

	s.anchor(g.Name)
	s.fill("func %sholder_%s", reserved, g.Name.Value)
	if typeParams := c.typeParams(g.TypeParams); typeParams.code != "" {
		s.write("[%s]", typeParams)
	}
	s.fill("() {\n")
	writeIntrinsics(s, c.typ(g.Yields), c.typ(g.Receives), g.Preempt)
	s.fill("_ = ")
	f.open(s)
	s.fill("%s", f.prologue)
	for _, fragment := range fragments {
		s.write("var %s ", fragment.name)
		fragment.signature(s)
		s.fill("\n")
	}
	for _, fragment := range fragments {
		s.write("%s = ", fragment.name)
		fragment.open(s)
		fragment.close(s)
	}
	f.close(s)
	s.fill("}\n")
	return f
}

// A holder is the parsed form of what writeHolder wrote.
type holder struct {
	decl       *ast.FuncDecl
	intrinsics []*ast.Ident
	literal    *ast.FuncLit
	state      []*ast.DeclStmt
}

func newHolder(decl *ast.FuncDecl, f *function) *holder {
	statements := decl.Body.List
	literal := statements[len(statements)-1].(*ast.AssignStmt).Rhs[0].(*ast.FuncLit)
	nameBlanks(decl, "T", decl.Type.TypeParams)
	nameBlanks(decl, "arg", literal.Type.Params)
	return &holder{
		decl:       decl,
		intrinsics: statements[0].(*ast.DeclStmt).Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Names,
		literal:    literal,
		state:      f.stateDecls(literal),
	}
}

// rewriteDelegations turns each yieldFrom(x) into (x).Outcome().
func (h *holder) rewriteDelegations(delegations map[*ast.CallExpr]bool) {
	for node := range ast.Preorder(h.literal) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) != 1 || call.Ellipsis.IsValid() {
			continue
		}
		if id, ok := ast.Unparen(call.Fun).(*ast.Ident); ok && id.Name == yieldFrom && isFree(id) {
			call.Fun = &ast.SelectorExpr{
				X:   &ast.ParenExpr{Lparen: call.Pos(), X: call.Args[0], Rparen: call.Rparen},
				Sel: &ast.Ident{NamePos: call.Lparen, Name: "Outcome"},
			}
			call.Args = nil
			delegations[call] = true
		}
	}
}

// Delegate returns the x of a call that was written yieldFrom(x).
func Delegate(call *ast.CallExpr) ast.Expr {
	return call.Fun.(*ast.SelectorExpr).X.(*ast.ParenExpr).X
}

func fieldNames(list *ast.FieldList) []*ast.Ident {
	var names []*ast.Ident
	if list != nil {
		for _, field := range list.List {
			names = append(names, field.Names...)
		}
	}
	return names
}

func stateNames(decls []*ast.DeclStmt) []*ast.Ident {
	var names []*ast.Ident
	for _, decl := range decls {
		names = append(names, declaredNames(decl.Decl)...)
	}
	return names
}

// declaredNames returns what decl adds to its scope.
func declaredNames(decl ast.Decl) []*ast.Ident {
	var names []*ast.Ident
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			names = append(names, decl.Name)
		}
	case *ast.GenDecl:
		for _, s := range decl.Specs {
			switch s := s.(type) {
			case *ast.ValueSpec:
				names = append(names, s.Names...)
			case *ast.TypeSpec:
				names = append(names, s.Name)
			}
		}
	}
	return slices.DeleteFunc(names, func(id *ast.Ident) bool { return id.Name == "_" })
}

// nameBlanks names the blank and unnamed entries of a list, which generated
// code has to pass on.
func nameBlanks(decl *ast.FuncDecl, hint string, list *ast.FieldList) {
	if list == nil {
		return
	}
	for _, field := range list.List {
		if len(field.Names) == 0 {
			field.Names = []*ast.Ident{{NamePos: field.Pos(), Name: "_"}}
		}
	}
	rename(decl, hint, fieldNames(list))
}

// rename gives the blanks among ids names that decl does not mention.
func rename(decl *ast.FuncDecl, hint string, ids []*ast.Ident) {
	for i, id := range ids {
		if id.Name != "_" {
			continue
		}
		name := hint + strconv.Itoa(i+1)
		for mentions(decl, name) {
			name += "_"
		}
		id.Name = name
	}
}

func mentions(root ast.Node, name string) bool {
	for node := range ast.Preorder(root) {
		if id, ok := node.(*ast.Ident); ok && id.Name == name {
			return true
		}
	}
	return false
}

func contains(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }
