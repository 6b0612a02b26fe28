// Package golang turns laid-out programs into the data of the Go templates, and
// renders them. It makes the decisions and prints expressions; the templates own
// the shape of the output.
package golang

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"github.com/duffgen/duffgen/gen/golang/upgrade"
	"github.com/duffgen/duffgen/gen/gosrc"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// An Output is the Go file of one spec.
type Output struct {
	pkg       *load.Package
	spec      *load.Spec
	file      *gosrc.File
	templates *template.Template
	bodies    []string
	upgrades  map[*load.Generator]*upgrade.Data
	findings  diag.List
	err       error
}

// NewOutput starts the file of s.
func NewOutput(pkg *load.Package, s *load.Spec, templates *template.Template) *Output {
	o := &Output{pkg: pkg, spec: s, file: gosrc.NewFile(pkg.Types, s.Runtime), templates: templates, upgrades: map[*load.Generator]*upgrade.Data{}}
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
	for _, other := range pkg.Specs {
		for _, gen := range other.Generators {
			for _, kept := range pkg.KeptTypes(gen) {
				o.file.Reserve(kept.Name())
			}
		}
	}
	if text := s.Declarations.Text; text.IsSet() {
		o.bodies = append(o.bodies, o.render("declarations", withLineDirectives(text)))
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
	var text strings.Builder
	o.note(o.templates.ExecuteTemplate(&text, name, data))
	return text.String()
}

// Bytes returns the formatted file.
func (o *Output) Bytes() ([]byte, error) {
	specPath := o.spec.Source.Path
	data := File{Spec: filepath.Base(specPath), Package: o.pkg.Types.Name(), Bodies: o.bodies}
	if len(o.spec.Generators) > 0 {
		data.Runtime = o.file.Runtime("")
	}
	data.Imports = o.file.Imports()
	text := o.render("file", data)
	if o.err != nil {
		return nil, o.err
	}
	if len(o.findings) > 0 {
		return nil, o.findings
	}
	formatted, err := format.Source([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("the Go rendered from %s does not parse: %w", data.Spec, err)
	}
	return resolveOwnLines(formatted, filepath.Base(load.OutputPath(specPath))), nil
}

// ownLine is the directive with which templates end the lines that came from
// the user's text.
const ownLine = "//line :own:1"

// resolveOwnLines points each ownLine at the next line of the output itself,
// and drops those that would change nothing.
func resolveOwnLines(text []byte, name string) []byte {
	var out bytes.Buffer
	number, borrowed, blank := 1, false, false
	for line := range bytes.Lines(text) {
		if string(bytes.TrimSpace(line)) != ownLine {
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
		line = strings.Map(func(r rune) rune {
			if r != '\t' && !unicode.IsGraphic(r) {
				return ' '
			}
			return r
		}, line)
		// gofmt would take a line of this form for a build constraint.
		if strings.HasPrefix(strings.TrimSpace(line), "+build") {
			line = strings.Replace(line, "+build", `"+build"`, 1)
		}
		lines = append(lines, strings.TrimRight(line, " \t"))
	}
	return lines
}
