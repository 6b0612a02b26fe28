// Package c turns laid-out programs into freestanding C99, from the same IR and
// the same saved variables as the Go target. C can jump into a block, so the
// statements stay nested as they were written, inside one switch on the point.
//
// What needs a heap is refused where it is met, with what to use instead.
package c

import (
	"bytes"
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
	"github.com/duffgen/duffgen/templates"
)

// RuntimeHeader is the file that every output includes.
const RuntimeHeader = "duff.h"

// An Output is the C of one spec.
type Output struct {
	data File
	set  *templates.Set
	pkg  *load.Package
	spec *load.Spec
	// globals hands out the names at file scope.
	globals  ir.Names
	declared map[string]bool
	// types, equals and codecs hold the names of what is declared for each type.
	types, equals, codecs typeutil.Map
	// settings are those of the generator whose coders are being declared.
	settings  load.Settings
	errors    map[types.Object]string
	externs   map[*types.Func]string
	held      map[*load.Generator]bool
	added     map[*load.Generator]*generator
	constants []string
	findings  diag.List
	// imageStructs are the structs of frozen versions, and retired the constants
	// of the errors that only those declare.
	imageStructs typeutil.Map
	retired      []string
	// at is where the latest code came from, for findings that have no place.
	at diag.Pos
}

// NewOutput starts the files of s.
func NewOutput(pkg *load.Package, s *load.Spec, set *templates.Set) *Output {
	name := filepath.Base(s.Source.Path)
	o := &Output{set: set, pkg: pkg, spec: s, declared: map[string]bool{}, errors: map[types.Object]string{}, externs: map[*types.Func]string{}}
	o.globals.Taken, o.added, o.held = isReserved, map[*load.Generator]*generator{}, map[*load.Generator]bool{}
	o.data.Spec, o.data.Base = templates.CComment(name), identifier(strings.TrimSuffix(name, spec.Suffix))
	o.data.Guard = strings.ToUpper(o.data.Base) + "_DUFF_H"
	for _, gen := range s.Generators {
		o.declare(identifier(gen.Source.Name.Value), gen.Source.Name.Pos)
	}
	return o
}

// declare reserves a name that firmware uses.
func (o *Output) declare(name string, pos diag.Pos) string {
	if o.declared[name] || isReserved(name) {
		o.findings.Addf(pos, "in C this would be called %s, which is taken", name).Notef("rename it")
	}
	o.declared[name] = true
	o.globals.Reserve(name)
	return name
}

// global returns a new name at file scope.
func (o *Output) global(hint string) string {
	name := o.globals.New(o.data.Base + "_" + identifier(hint))
	o.declared[name] = true
	return name
}

func (o *Output) moveTo(pos token.Pos) {
	if at := o.pkg.Position(pos); at.Line > 0 {
		o.at = at
	}
}

// refuse reports a construct that is outside the subset.
func (o *Output) refuse(construct, instead string) {
	o.findings.Addf(o.at, "the C target does not support %s", construct).Notef("%s", instead)
}

func (o *Output) goType(t types.Type) string { return types.TypeString(t, o.pkg.Qualifier) }

// Files returns the contents of the outputs by their names.
func (o *Output) Files() (map[string][]byte, error) {
	if len(o.findings) > 0 {
		// The rest of a line's findings tend to follow from its first.
		return nil, slices.CompactFunc(o.findings.Sorted(), func(a, b diag.Diagnostic) bool {
			return a.Pos.File == b.Pos.File && a.Pos.Line == b.Pos.Line
		})
	}
	o.finishTables()
	files := map[string][]byte{}
	for _, name := range []string{o.data.Base + ".h", o.data.Base + ".c", RuntimeHeader} {
		text, err := o.set.Render(BlockOf(name), o.data)
		if err != nil {
			return nil, err
		}
		files[name] = tidy([]byte(text), name)
	}
	return files, nil
}

// BlockOf returns the block that renders the output of that name.
func BlockOf(name string) string {
	switch {
	case name == RuntimeHeader:
		return "runtime"
	case filepath.Ext(name) == ".h":
		return "header"
	}
	return "source"
}

// ownLine is the directive with which templates end the lines that came from
// the user's text.
const ownLine = "#line OWN"

// tidy puts directives in the first column, points each ownLine at the output
// itself, and drops repeated blank lines.
func tidy(text []byte, name string) []byte {
	var out bytes.Buffer
	number, blank, borrowed := 1, true, false
	for line := range bytes.Lines(text) {
		switch trimmed := bytes.TrimSpace(line); {
		case string(trimmed) == ownLine && !borrowed, len(trimmed) == 0 && blank:
			continue
		case string(trimmed) == ownLine:
			line, borrowed = fmt.Appendf(nil, "#line %d %s", number+1, templates.CString(name)), false
		case bytes.HasPrefix(trimmed, []byte("#line ")):
			line, borrowed = trimmed, true
		}
		line = bytes.TrimRight(line, " \t\n")
		out.Write(line)
		out.WriteByte('\n')
		number, blank = number+1, len(line) == 0
	}
	return append(bytes.TrimRight(out.Bytes(), "\n"), '\n')
}
