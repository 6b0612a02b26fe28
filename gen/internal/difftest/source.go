package difftest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Source is a Go file of package cases, or a spec, that holds cases.
type Source struct {
	// Name is a file name that ends in .go or .yaml.
	Name string
	Text string
	// Group puts sources into one package, which builds faster. Their top-level
	// names must differ. Empty means a package of the source's own.
	Group string
	// Unvetted is for a source that go vet would itself object to.
	Unvetted bool
}

// ReadSources reads the files that match a glob.
func ReadSources(pattern string) ([]Source, error) {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s", pattern)
	}
	var sources []Source
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, Source{Name: filepath.Base(path), Text: string(text)})
	}
	return sources, nil
}

func (s *Source) stem() string {
	stem, _, _ := strings.Cut(s.Name, ".")
	return stem
}

// A testCase is one generator to compare. Templates read its exported fields.
type testCase struct {
	source *Source
	// spec is nil for a Go iterator.
	spec *bodySpec

	// Func names a Go iterator; Generator is the name of the machine.
	Func, Generator     string
	Args, Replies       string
	TypeArgs, Preempt   string
	Env                 []int
	InProcess, Receives bool

	// refusal is part of the diagnostic that must, or may, refuse the case.
	refusal   string
	mayRefuse bool
	// maxBytes, unless zero, bounds every snapshot.
	maxBytes int
}

const casePrefix = "Case"

// ID names the case's subtest.
func (c *testCase) ID() string {
	name := c.Func
	if c.spec != nil {
		name = c.Generator
	}
	return c.source.stem() + "/" + strings.TrimPrefix(name, casePrefix)
}

// applyDirectives reads the lines of a comment that start with difftest:.
func (c *testCase) applyDirectives(comment string) error {
	for line := range strings.Lines(comment) {
		directive, ok := strings.CutPrefix(strings.Trim(line, "/# \n"), "difftest:")
		if !ok {
			continue
		}
		switch name, value, _ := strings.Cut(directive, " "); name {
		case "args":
			c.Args = value
		case "replies":
			c.Replies = value
		case "types":
			c.TypeArgs = "[" + value + "]"
		case "preempt":
			c.Preempt = value
		case "maxbytes":
			var err error
			if c.maxBytes, err = strconv.Atoi(value); err != nil {
				return fmt.Errorf("%s: %w", c.ID(), err)
			}
		case "inprocess":
			c.InProcess = true
		case "refused", "mayrefuse":
			if value == "" {
				return fmt.Errorf("%s: %s needs words of the diagnostic", c.ID(), name)
			}
			c.refusal, c.mayRefuse = value, name == "mayrefuse"
		default:
			return fmt.Errorf("%s: unknown directive %q", c.ID(), name)
		}
	}
	return nil
}

func (s *Source) cases() ([]*testCase, error) {
	if filepath.Ext(s.Name) != ".go" {
		return s.bodyCases()
	}
	file, err := parser.ParseFile(token.NewFileSet(), s.Name, s.Text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var cases []*testCase
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Recv != nil || !strings.HasPrefix(fn.Name.Name, casePrefix) {
			continue
		}
		c := &testCase{source: s, Func: fn.Name.Name, Generator: "Gen" + strings.TrimPrefix(fn.Name.Name, casePrefix)}
		if fn.Doc != nil {
			for _, line := range fn.Doc.List {
				if err := c.applyDirectives(line.Text); err != nil {
					return nil, err
				}
			}
		}
		cases = append(cases, c)
	}
	return cases, nil
}
