// Package templates renders duffgen's output: from the embedded text/template
// files, a folder to a target, and from those of a user's Folder.
package templates

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"text/template"
	"text/template/parse"
)

//go:embed go/*.tmpl c/*.tmpl graph/*.tmpl
var files embed.FS

// The targets, each of which has a folder of blocks.
const (
	Go    = "go"
	C     = "c"
	Graph = "graph"
)

// builtinPrefix makes the name by which an override calls what it replaces.
const builtinPrefix = "builtin."

// blocks are parsed templates by name. Sets share them, and never change them.
type blocks map[string]*parse.Tree

var builtins = map[string]func() blocks{Go: embedded(Go), C: embedded(C), Graph: embedded(Graph)}

func embedded(target string) func() blocks {
	return sync.OnceValue(func() blocks {
		found := blocks{}
		for _, t := range template.Must(template.New("").Funcs(new(Set).funcs()).ParseFS(files, target+"/*.tmpl")).Templates() {
			if !strings.HasSuffix(t.Name(), suffix) {
				found[t.Name()] = t.Tree
			}
		}
		return found
	})
}

// A Set is the blocks of one target, with the overrides in place. It is not safe
// for concurrent use.
type Set struct {
	// Import adds a package to the output and returns its name there. Where it is
	// nil, a template cannot import.
	Import func(path string) (string, error)

	folder *Folder
	target string
	root   *template.Template
	watch  watch
}

// Set returns the blocks of a target. A nil Folder gives the built-in ones.
func (f *Folder) Set(target string) *Set {
	s := &Set{folder: f, target: target}
	all := maps.Clone(builtins[target]())
	funcs := s.funcs()
	if f != nil {
		for name, tree := range builtins[target]() {
			all[builtinPrefix+name] = tree
		}
		maps.Copy(all, f.blocks[target])
		s.addWatch(funcs)
	}
	s.root = template.New("").Option("missingkey=error").Funcs(funcs)
	for name, tree := range all {
		template.Must(s.root.AddParseTree(name, tree))
	}
	return s
}

// Overrides reports whether the user has replaced a block.
func (s *Set) Overrides(name string) bool {
	return s.folder != nil && s.folder.blocks[s.target][name] != nil
}

// Render executes a block. What goes wrong under a user's template is a diag.List.
func (s *Set) Render(name string, data any) (string, error) {
	s.watch = watch{marks: s.watch.marks}
	text, err := s.include(name, data)
	if err != nil && len(s.watch.stack) > 0 {
		err = s.folder.explain(err, s.watch.stack[len(s.watch.stack)-1])
	}
	return text, err
}

func (s *Set) include(name string, data any) (string, error) {
	if s.root.Lookup(name) == nil {
		return "", fmt.Errorf("there is no block %q", name)
	}
	text := boundedText{unbounded: s.folder == nil}
	err := s.root.ExecuteTemplate(&text, name, data)
	// Only the innermost place matters, and a chain of them could be very long.
	var inner template.ExecError
	if errors.As(err, &inner) && errors.As(inner.Err, &inner) {
		err = inner
	}
	return text.text.String(), err
}

func (s *Set) importPackage(path string) (string, error) {
	if s.Import == nil {
		return "", errors.New("only the blocks of the go target can import")
	}
	return s.Import(path)
}
