// Package runner builds, and keeps in the user's cache folder, the program that
// duffgen run starts: one generator linked with package driver. It writes
// nothing beside the spec.
package runner

import (
	"context"
	"errors"
	"fmt"
	"go/parser"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// A Program is a built driver.
type Program struct {
	Path      string
	Generator string
	Params    []string
}

// Options say how to run a Program.
type Options struct {
	// Args are each NAME=VALUE.
	Args []string
	// Limit is the most items to print; negative for no limit.
	Limit int64
	// Fuel is that of each step, for a generator with preempt; zero leaves it to the driver.
	Fuel      int
	StatePath string
	// End says that no input for a lexer follows that of this run.
	End bool
}

// Build returns the program for the named generator of a spec. The name may be
// empty where the spec has only one, and carries the type arguments of a generic one.
func Build(ctx context.Context, specPath, generator string) (*Program, error) {
	info, err := os.Stat(specPath)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(specPath + spec.Suffix); err == nil {
			return nil, fmt.Errorf("%s: %w; did you mean %[1]s%[3]s?", specPath, fs.ErrNotExist, spec.Suffix)
		}
		return nil, fmt.Errorf("%s: %w", specPath, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case info.IsDir() || !strings.HasSuffix(specPath, spec.Suffix):
		return nil, fmt.Errorf("%s is not a spec: name a file that ends in %s", specPath, spec.Suffix)
	}
	if specPath, err = filepath.Abs(specPath); err != nil {
		return nil, err
	}
	e, err := openEntry(specPath, generator)
	if err != nil {
		return nil, err
	}
	if program := e.lookup(); program != nil {
		return program, nil
	}
	return build(ctx, e, specPath, generator)
}

// CommandLine returns the arguments, after its own name, to start p with.
func (p *Program) CommandLine(o Options) ([]string, error) {
	var seen []string
	for _, arg := range o.Args {
		name, _, ok := strings.Cut(arg, "=")
		switch {
		case !ok:
			return nil, fmt.Errorf("--arg %s has no value: write --arg NAME=VALUE", arg)
		case !slices.Contains(p.Params, name):
			return nil, fmt.Errorf("%s has no parameter %q%s", p.Generator, name, choices(name, p.Params))
		case slices.Contains(seen, name):
			return nil, fmt.Errorf("--arg %s is given twice", name)
		}
		seen = append(seen, name)
	}
	return append([]string{"-n", strconv.FormatInt(o.Limit, 10), "-fuel", strconv.Itoa(o.Fuel), "-state", o.StatePath, "-end=" + strconv.FormatBool(o.End), "--"}, o.Args...), nil
}

func choices(written string, names []string) string {
	if len(names) == 0 {
		return "; it has none"
	}
	if name := diag.Suggest(written, names); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return "; it has " + strings.Join(names, ", ")
}

// choose finds the generator that -g names, and its type arguments in brackets.
func choose(generators []gen.Generator, written string) (g gen.Generator, typeArgs string, err error) {
	name := written
	if i := strings.IndexByte(written, '['); i >= 0 {
		name, typeArgs = written[:i], written[i:]
		if _, err := parser.ParseExpr(written); err != nil {
			return g, "", fmt.Errorf("-g %s: %w", written, err)
		}
	}
	var names []string
	for _, g := range generators {
		names = append(names, g.Name)
	}
	i := slices.Index(names, name)
	switch {
	case len(names) == 0:
		return g, "", errors.New("the spec has no generator to run")
	case name == "" && len(names) == 1:
		i = 0
	case name == "":
		return g, "", fmt.Errorf("the spec has several generators; choose one with -g: %s", strings.Join(names, ", "))
	case i < 0:
		return g, "", fmt.Errorf("the spec has no generator %q%s", name, choices(name, names))
	}
	switch g = generators[i]; {
	case g.Generic && typeArgs == "":
		return g, "", fmt.Errorf("%[1]s is generic: give its type arguments, as in -g '%[1]s[int]'", g.Name)
	case !g.Generic && typeArgs != "":
		return g, "", fmt.Errorf("%s takes no type arguments", g.Name)
	}
	return g, typeArgs, nil
}
