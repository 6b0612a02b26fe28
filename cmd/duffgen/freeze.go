package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/internal/atomicfile"
)

// A freezer is one run of duffgen freeze.
type freezer struct {
	name, generator string
	drop            bool

	changes atomicfile.Plan
	report  []string
	// generators and versions are the names that it has come across.
	generators, versions []string
}

func freezeCommand() *cobra.Command {
	var f freezer
	cmd := &cobra.Command{
		Use:   "freeze NAME [PATH...]",
		Short: "Keep the snapshots of the current versions readable",
		Long: `Give a NAME to the version of each generator that was last generated, as its
lock file records it. From then on, generate carries its snapshots forward, or
fails and says what is missing. A PATH is as for generate.

--drop gives up the version NAME; "current" is the one that is not frozen yet.
With the name of an error, it gives up the snapshots that hold that error.`,
		Example: `  duffgen freeze v1 ./...
  duffgen freeze --drop v1 ./...
  duffgen freeze --drop current -g Checkout`,
		Args:              needsFirst("a name for the version, as in duffgen freeze v1"),
		ValidArgsFunction: f.complete,
		RunE: func(cmd *cobra.Command, args []string) error {
			paths := args[1:]
			if f.name = args[0]; len(paths) == 0 {
				paths = []string{"."}
			}
			if err := f.run(paths); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(f.report, "\n"))
			return err
		},
	}
	cmd.Flags().BoolVar(&f.drop, "drop", false, "give up the snapshots of version NAME")
	cmd.Flags().StringVarP(&f.generator, "generator", "g", "", "act on this generator only")
	completeFlag(cmd, "generator", completeLocked)
	return cmd
}

func (f *freezer) run(paths []string) error {
	if err := lock.CheckName(f.name); err != nil && !f.drop {
		return err
	}
	if _, err := os.Stat(f.name); err == nil && strings.Contains(f.name, ".duff.") {
		return fmt.Errorf("%s is a file: the name of the version comes first, as in duffgen freeze v1 %[1]s", f.name)
	}
	locks, err := gen.FindLocks(paths)
	if err != nil {
		return err
	}
	for _, path := range locks {
		if err := f.edit(path); err != nil {
			return err
		}
	}
	switch {
	case len(f.report) > 0:
		return f.changes.Apply()
	case len(f.generators) == 0:
		return fmt.Errorf("no *%s in %s: duffgen generate writes them", lock.Suffix, strings.Join(paths, " "))
	case f.generator != "" && !slices.Contains(f.generators, f.generator):
		return fmt.Errorf("no generator %s in the lock files, which have: %s", f.generator, listing(f.generators))
	case f.name == lock.CurrentName:
		return errors.New("there is no current version that is not frozen")
	}
	return fmt.Errorf("no version is frozen as %s; frozen are: %s", f.name, listing(f.versions))
}

func listing(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}

func (f *freezer) edit(path string) error {
	file, err := lock.Read(path)
	if err != nil {
		return err
	}
	before := len(f.report)
	for _, g := range file.Generators {
		if f.generators = append(f.generators, g.Name); f.generator != "" && f.generator != g.Name {
			continue
		}
		f.versions = append(f.versions, g.FrozenNames()...)
		outcome, err := f.apply(g)
		if err != nil {
			return finding(relative(path) + ": " + err.Error())
		}
		if outcome != "" {
			f.report = append(f.report, fmt.Sprintf("%s: %s %s", relative(path), g.Name, outcome))
		}
	}
	if len(f.report) == before {
		return nil
	}
	text, err := file.Bytes()
	return errors.Join(err, f.changes.Set(path, text))
}

// apply says what it did to g, if anything.
func (f *freezer) apply(g *lock.Generator) (outcome string, err error) {
	if !f.drop {
		id, err := g.Freeze(f.name)
		return id + " is frozen as " + f.name, err
	}
	if g.Named(f.name) < 0 && g.DropSentinel(f.name) {
		return "no longer needs the error " + f.name, nil
	}
	id, err := g.Drop(f.name)
	switch {
	case id == "":
		return "", err
	case g.Index(id) >= 0:
		return id + " is no longer frozen as " + f.name, nil
	}
	return id + " is dropped", nil
}
