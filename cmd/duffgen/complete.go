package main

import (
	"go/ast"
	"go/parser"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/spec"
)

// Completion never reports an error: what cannot be read offers nothing.

// completeFlag panics if cmd has no such flag.
func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err)
	}
}

func offer(words []string, typed string) ([]string, cobra.ShellCompDirective) {
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) })
	directive := cobra.ShellCompDirectiveNoFileComp
	// A folder or a NAME= is only the start of a word.
	if slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, "/") || strings.HasSuffix(word, "=") }) {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return slices.Compact(slices.Sorted(slices.Values(words))), directive
}

// completePaths offers specs and folders.
func completePaths(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	dir, _ := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Clean(dir))
	var paths []string
	for _, entry := range entries {
		path := dir + entry.Name()
		switch info, err := os.Stat(path); {
		case err != nil || strings.HasPrefix(entry.Name(), "."):
		case info.IsDir():
			paths = append(paths, path+"/")
		case strings.HasSuffix(path, spec.Suffix):
			paths = append(paths, path)
		}
	}
	return offer(paths, typed)
}

// completeSpec is for a command that takes one spec.
func completeSpec(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return offer(nil, typed)
	}
	return completePaths(cmd, args, typed)
}

// generatorsIn reads the spec that args name or, before that is typed, those of the current folder.
func generatorsIn(args []string) (generators []*spec.Generator) {
	if len(args) == 0 {
		args, _ = gen.FindSpecs([]string{"."})
	}
	for _, path := range args {
		data, _ := os.ReadFile(path)
		if file, err := spec.Parse(path, data); err == nil {
			generators = append(generators, file.Generators...)
		}
	}
	return generators
}

func completeGenerator(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, g := range generatorsIn(args) {
		names = append(names, g.Name.Value)
	}
	return offer(names, typed)
}

// completeArg offers the params that the spec lists, which leaves out those of a func.
func completeArg(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	chosen, _, _ := strings.Cut(cmd.Flag("generator").Value.String(), "[")
	var names []string
	for _, g := range generatorsIn(args) {
		if chosen != "" && chosen != g.Name.Value {
			continue
		}
		var list []string
		for _, piece := range g.Params {
			list = append(list, piece.Value)
		}
		expr, _ := parser.ParseExpr("func(" + strings.Join(list, ",") + ")")
		if signature, ok := expr.(*ast.FuncType); ok {
			for _, param := range signature.Params.List {
				for _, name := range param.Names {
					names = append(names, name.Name+"=")
				}
			}
		}
	}
	return offer(names, typed)
}

// lockedIn reads the lock files under the paths that follow the name in args.
func lockedIn(args []string) (generators []*lock.Generator) {
	files, _ := readLocks(args[min(1, len(args)):])
	for _, file := range files {
		generators = append(generators, file.Generators...)
	}
	return generators
}

func completeLocked(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	for _, g := range lockedIn(args) {
		names = append(names, g.Name)
	}
	return offer(names, typed)
}

// complete offers the versions that can be dropped, and then paths.
func (f *freezer) complete(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return completePaths(cmd, args, typed)
	}
	var names []string
	for _, g := range lockedIn(args) {
		if !f.drop || f.generator != "" && f.generator != g.Name {
			continue
		}
		if names = append(names, g.FrozenNames()...); g.Unfrozen() != "" {
			names = append(names, lock.CurrentName)
		}
	}
	return offer(names, typed)
}

func completeInspect(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return completePaths(cmd, args, typed)
}
