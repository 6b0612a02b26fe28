package difftest

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"golang.org/x/tools/imports"
)

//go:embed scratch.tmpl
var templateText string

var scratchTemplates = template.Must(template.New("").Parse(templateText))

func render(name string, data any) ([]byte, error) {
	var out bytes.Buffer
	err := scratchTemplates.ExecuteTemplate(&out, name, data)
	return out.Bytes(), err
}

// A nativeGenerator is the template data of one body run as plain Go.
type nativeGenerator struct {
	*bodyGenerator
	Fragments            []*function
	TypeParams, TypeArgs string
	// Item and Reply are the coroutine's type arguments.
	Item, Reply string
	// Call passes the params on.
	Call string
	// Results are the result types other than a last error.
	Results []string
	Fails   bool
	// NamedResults is the whole result list, and Failure the name of the last.
	NamedResults, Failure string
}

// delegation matches a yieldFrom of a fresh generator, which natively is a call
// of that generator's body on the same coroutine.
var delegation = regexp.MustCompile(`\byieldFrom\(New(\w+(\[[^()]*\])?)\(`)

// nativeFile writes the generators of a spec as plain Go.
func nativeFile(spec *bodySpec, drop func(generator string) bool) ([]byte, error) {
	data := struct {
		Imports      []string
		Declarations string
		Generators   []nativeGenerator
	}{Declarations: spec.Declarations}
	for _, entry := range spec.Imports {
		words := strings.Fields(entry)
		words[len(words)-1] = strconv.Quote(words[len(words)-1])
		data.Imports = append(data.Imports, strings.Join(words, " "))
	}
	for _, g := range spec.Generators {
		if drop(g.Ident()) {
			continue
		}
		native, err := nativeOf(spec, g)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", g.Name, err)
		}
		data.Generators = append(data.Generators, native)
	}
	src, err := render("bodies", data)
	if err != nil {
		return nil, err
	}
	src, err = adaptStatements(delegation.ReplaceAll(src, []byte("(body${1}(co_)(")))
	if err != nil {
		return nil, err
	}
	return imports.Process("native.go", src, nil)
}

func nativeOf(spec *bodySpec, g *bodyGenerator) (nativeGenerator, error) {
	native := nativeGenerator{
		bodyGenerator: g, Fragments: spec.reachedFragments(g), TypeParams: strings.TrimPrefix(g.Name, g.Ident()),
		Item: g.Yields, Reply: g.Receives,
	}
	if native.Reply == "" {
		native.Reply = "struct{}"
	}
	var err error
	if native.Call, err = namesOf(g.ParamList()); err != nil {
		return native, err
	}
	if native.TypeParams != "" {
		names, err := namesOf("(" + native.TypeParams[1:len(native.TypeParams)-1] + ")")
		if err != nil {
			return native, err
		}
		native.TypeArgs = "[" + names + "]"
	}
	results, err := fieldsOf(parenthesised(g.Returns))
	for i, result := range results {
		if native.Failure = result.Name; result.Name == "" || result.Name == "_" {
			native.Failure = "result" + strconv.Itoa(i) + "_"
		}
		native.NamedResults += native.Failure + " " + result.Type + ", "
		if native.Fails = i == len(results)-1 && result.Type == "error"; !native.Fails {
			native.Results = append(native.Results, result.Type)
		}
	}
	return native, err
}

// namesOf turns a parameter list into the arguments that pass it on.
func namesOf(list string) (string, error) {
	fields, err := fieldsOf(list)
	var names []string
	for _, f := range fields {
		if strings.HasPrefix(f.Type, "...") {
			f.Name += "..."
		}
		names = append(names, f.Name)
	}
	return strings.Join(names, ", "), err
}

// adaptStatements makes up for the ways in which a body is not plain Go: a label
// may only name a point, state may go unused, and a yield that stands alone
// waits for no reply.
func adaptStatements(src []byte) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "native.go", src, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	type insertion struct {
		at   token.Pos
		text string
	}
	var insertions []insertion
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.LabeledStmt:
			insertions = append(insertions, insertion{n.Pos(), "if 0 != 0 { goto " + n.Label.Name + " }; "})
		case *ast.DeclStmt:
			for _, spec := range n.Decl.(*ast.GenDecl).Specs {
				if value, ok := spec.(*ast.ValueSpec); ok && n.Decl.(*ast.GenDecl).Tok == token.VAR {
					for _, name := range value.Names {
						if name.Name != "_" {
							insertions = append(insertions, insertion{n.End(), "; _ = " + name.Name})
						}
					}
				}
			}
		}
		if call := discardedCall(n); call != nil {
			if name, ok := call.Fun.(*ast.Ident); ok && name.Name == "yield" {
				insertions = append(insertions, insertion{name.End(), "Alone_"})
			}
		}
		return true
	})
	slices.SortStableFunc(insertions, func(a, b insertion) int { return int(b.at - a.at) })
	for _, in := range insertions {
		src = slices.Insert(src, fset.Position(in.at).Offset, []byte(in.text)...)
	}
	return src, nil
}

func discardedCall(n ast.Node) *ast.CallExpr {
	switch n := n.(type) {
	case *ast.DeferStmt:
		return n.Call
	case *ast.ExprStmt:
		call, _ := n.X.(*ast.CallExpr)
		return call
	}
	return nil
}
