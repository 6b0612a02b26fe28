// Package golang turns laid-out programs into the data of the Go templates, and
// renders them. It makes the decisions and prints expressions; the templates own
// the shape of the output.
package golang

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/duffgen/duffgen/gen/golang/snapshot"
	"github.com/duffgen/duffgen/gen/golang/upgrade"
	"github.com/duffgen/duffgen/gen/gosrc"
	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
	"github.com/duffgen/duffgen/templates"
)

// An Output is the Go file of one spec.
type Output struct {
	pkg      *load.Package
	spec     *load.Spec
	file     *gosrc.File
	set      *templates.Set
	parts    []part
	upgrades map[*load.Generator]*upgrade.Data
	// copies are the local types that the file declares under their own names.
	copies map[ir.ShownType]bool
	// checked are the saved types whose shapes the file asserts.
	checked  map[snapshot.Shape]bool
	findings diag.List
	err      error
}

// A part is a block of the file's body, with its data and its text.
type part struct {
	block, text string
	data        any
}

// NewOutput starts the file of s.
func NewOutput(pkg *load.Package, s *load.Spec, set *templates.Set) *Output {
	o := &Output{
		pkg: pkg, spec: s, file: gosrc.NewFile(pkg.Types, s.Runtime), set: set,
		upgrades: map[*load.Generator]*upgrade.Data{}, copies: map[ir.ShownType]bool{}, checked: map[snapshot.Shape]bool{},
	}
	set.Import = o.file.Import
	for _, imported := range s.Declarations.Imports {
		o.file.ImportAs(imported.Name, imported.Package)
		if imported.Name == "." {
			for _, name := range imported.Package.Scope().Names() {
				o.file.Reserve(name)
			}
		}
	}
	for _, gen := range s.Generators {
		for _, param := range gen.TypeParams {
			o.file.Reserve(param.Obj().Name())
		}
	}
	for shown := range pkg.ShownTypes() {
		o.file.Reserve(shown.Name())
	}
	if text := s.Declarations.Text; text.IsSet() {
		o.addPart("declarations", withLineDirectives(text))
	}
	return o
}

// Namer returns a function that makes package-level names for gen.
func (o *Output) Namer(gen *load.Generator) func(hint string) string {
	return func(hint string) string { return o.file.Name(gosrc.Prefix(gen.Source.Name.Value) + hint) }
}

// note keeps err, which may be a diag.List, for Bytes to return.
func (o *Output) note(err error) {
	var findings diag.List
	if errors.As(err, &findings) {
		o.findings = append(o.findings, findings...)
	} else if o.err == nil {
		o.err = err
	}
}

func (o *Output) render(name string, data any) string {
	text, err := o.set.Render(name, data)
	o.note(err)
	return text
}

func (o *Output) addPart(block string, data any) {
	o.parts = append(o.parts, part{block, o.render(block, data), data})
}

// renderFile returns the file with the text of each part in it.
func (o *Output) renderFile(textOf func(part) string) string {
	data := File{Spec: filepath.Base(o.spec.Source.Path), Package: o.pkg.Types.Name()}
	for _, p := range o.parts {
		data.Bodies = append(data.Bodies, textOf(p))
	}
	if len(o.spec.Generators) > 0 {
		data.Runtime = o.file.Runtime("")
	}
	data.Imports = o.file.Imports()
	text := o.render("file", data)
	if imports := o.file.Imports(); len(imports) > len(data.Imports) {
		// An override of the file itself has imported something.
		data.Imports = imports
		return o.render("file", data)
	}
	return text
}

// Bytes returns the formatted file.
func (o *Output) Bytes() ([]byte, error) {
	text := o.renderFile(func(p part) string { return p.text })
	if o.err != nil {
		return nil, o.err
	}
	if len(o.findings) > 0 {
		return nil, o.findings
	}
	formatted, err := format.Source([]byte(text))
	if err != nil {
		again := func() string { return o.renderFile(func(p part) string { return o.render(p.block, p.data) }) }
		return nil, cmp.Or(o.set.BlameGo(again), fmt.Errorf("the Go rendered from %s does not parse: %w", filepath.Base(o.spec.Source.Path), err))
	}
	return resolveOwnLines(formatted, filepath.Base(load.OutputPath(o.spec.Source.Path))), nil
}

// ownLine is the directive with which templates end the lines that came from
// the user's text.
const ownLine = "//line :own:1"

// resolveOwnLines points each ownLine at the next line of the output itself,
// and drops those that would change nothing.
func resolveOwnLines(text []byte, name string) []byte {
	var out bytes.Buffer
	verbatim := linesInRawStrings(text)
	read, number, borrowed, blank := 0, 1, false, false
	for line := range bytes.Lines(text) {
		if read++; verbatim[read] {
			blank = false
		} else if string(bytes.TrimSpace(line)) != ownLine {
			borrowed = borrowed || bytes.HasPrefix(line, []byte("//line "))
		} else if borrowed {
			line, borrowed = fmt.Appendf(nil, "//line %s:%d\n", name, number+1), false
		} else {
			continue
		}
		if wasBlank := blank; len(line) == 1 && wasBlank {
			continue
		}
		blank = len(line) == 1
		out.Write(line)
		number++
	}
	return append(bytes.TrimRight(out.Bytes(), "\n"), '\n')
}

// linesInRawStrings returns the numbers of the lines that start inside one.
func linesInRawStrings(text []byte) map[int]bool {
	lines := map[int]bool{}
	text = text[:bytes.LastIndexByte(text, '`')+1]
	file := token.NewFileSet().AddFile("", -1, len(text))
	var tokens scanner.Scanner
	tokens.Init(file, text, nil, 0)
	for pos, kind, literal := tokens.Scan(); kind != token.EOF; pos, kind, literal = tokens.Scan() {
		if kind != token.STRING {
			continue
		}
		for i := range strings.Count(literal, "\n") {
			lines[file.PositionFor(pos, false).Line+1+i] = true
		}
	}
	return lines
}

// withLineDirectives returns Go declarations with a //line directive before
// each line that starts a declaration or a statement. gofmt moves the others.
func withLineDirectives(text spec.Text) string {
	const header = "package p;"
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", header+text.Value, parser.SkipObjectResolution)
	if err != nil {
		return text.Value // the loader has parsed it already
	}
	var starts []int
	ast.Inspect(file, func(n ast.Node) bool {
		switch n.(type) {
		case ast.Decl, ast.Stmt:
			offset := fset.PositionFor(n.Pos(), false).Offset - len(header)
			start := strings.LastIndexByte(text.Value[:offset], '\n') + 1
			if strings.TrimSpace(text.Value[start:offset]) == "" {
				starts = append(starts, start)
			}
		}
		return true
	})
	slices.Sort(starts)
	var out strings.Builder
	done := 0
	for _, start := range slices.Compact(starts) {
		at := text.At(start)
		out.WriteString(text.Value[done:start] + "//line " + filepath.Base(at.File) + ":" + strconv.Itoa(at.Line) + "\n")
		done = start
	}
	return out.String() + text.Value[done:]
}

// commentLines returns text as lines that are harmless after "// ".
func commentLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, templates.GoComment(line))
	}
	return lines
}
