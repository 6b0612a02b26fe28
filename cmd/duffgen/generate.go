package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/gen/scaffold"
	"github.com/duffgen/duffgen/internal/atomicfile"
	"github.com/duffgen/duffgen/spec/diag"
)

func generateCommand() *cobra.Command {
	var checkOnly, verbose bool
	cfg := gen.Config{Locks: true}
	cmd := &cobra.Command{
		Use:   "generate [PATH...]",
		Short: "Render specs to Go and C",
		Long: `Render each NAME.duff.yaml to NAME_duff.go beside it, and record the versions of
its generators in NAME.duff.lock. A PATH is a spec, a folder, or a pattern such
as ./...; the default is the current folder.

Output whose spec is gone is removed, and a private copy of the runtime is kept
current. No file changes unless everything succeeds. Success prints nothing,
but for a line for each version that is replaced without having been frozen.`,
		Example: `  duffgen generate ./...
  duffgen generate --check ./...`,
		ValidArgsFunction: completePaths,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"."}
			}
			if cfg.Paths = paths; cfg.COut != "" {
				var err error
				if cfg.COut, err = filepath.Abs(cfg.COut); err != nil {
					return err
				}
			}
			changes, result, err := planChanges(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			if verbose {
				for _, call := range result.Overruns {
					call.Pos.File = relative(call.Pos.File)
					fmt.Fprintln(os.Stderr, diag.List{call})
				}
			}
			if checkOnly {
				return check(cmd.OutOrStdout(), changes)
			}
			if err := changes.Apply(); err != nil {
				return err
			}
			for _, notice := range result.Notices {
				fmt.Fprintln(os.Stderr, "duffgen:", notice)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&checkOnly, "check", false, "write nothing; print a diff and exit 1 if any output is stale, missing or orphaned")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "list the calls during which a generator with preempt cannot pause")
	cmd.Flags().StringVar(&cfg.COut, "c-out", "", "write the C target to `DIR`, rather than to c beside each spec")
	addTemplatesFlag(cmd, &cfg)
	return cmd
}

func check(out io.Writer, changes atomicfile.Plan) error {
	for _, c := range changes {
		name := filepath.ToSlash(relative(c.Path))
		from, to := name, name
		if c.Old == nil {
			from = "/dev/null"
		}
		if c.New == nil {
			to = "/dev/null"
		}
		if _, err := io.WriteString(out, udiff.Unified(from, to, string(c.Old), string(c.New))); err != nil {
			return err
		}
	}
	if len(changes) > 0 {
		return finding("generated files are out of date: run duffgen generate")
	}
	return nil
}

func planChanges(ctx context.Context, cfg gen.Config) (plan atomicfile.Plan, result *gen.Result, err error) {
	if plan, err = scaffold.PlanRuntimes(cfg.Paths); err != nil {
		return nil, nil, err
	}
	cfg.Overlay = plan.Contents()
	result, err = gen.Generate(ctx, cfg)
	if err != nil {
		return nil, nil, err
	}
	for _, file := range result.Files {
		err = errors.Join(err, plan.Set(file.Path, file.Content))
	}
	for _, path := range result.Orphans {
		err = errors.Join(err, plan.Set(path, nil))
	}
	return slices.DeleteFunc(plan, onlyLineEnds), result, err
}

// onlyLineEnds holds for current output that Git has checked out with CRLF.
func onlyLineEnds(c atomicfile.Change) bool {
	return c.Old != nil && c.New != nil && bytes.Equal(bytes.ReplaceAll(c.Old, []byte("\r\n"), []byte("\n")), c.New)
}
