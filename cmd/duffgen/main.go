// Command duffgen compiles Go with yield in it into state machines that can be
// saved and resumed.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/duffgen/duffgen/gen/runner"
	"github.com/duffgen/duffgen/spec/diag"
)

const (
	exitFindings    = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// A finding is an error that is the input's, not one of usage or I/O.
type finding string

func (f finding) Error() string { return string(f) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx))
}

func execute(ctx context.Context) int {
	started := false
	root := &cobra.Command{
		Use:   "duffgen",
		Short: "Compile Go with yield in it into state machines that can be saved and resumed",
		Long: `duffgen compiles straight-line Go with yield in it, written in NAME.duff.yaml,
into a plain struct with a Next method. The struct can be saved at any yield
and resumed in another process.

Exit status: 0 fine, 1 findings, 2 usage or I/O, 130 interrupted.`,
		Example: `  duffgen init squares
  duffgen run squares.duff.yaml -n 4 --state squares.state
  duffgen generate`,
		Version:          version(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	root.AddCommand(generateCommand(), freezeCommand(), runCommand(), initCommand(), inspectCommand(), graphCommand(), schemaCommand(), versionCommand())

	cmd, err := root.ExecuteContextC(ctx)
	var findings diag.List
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.As(err, &findings):
		dir, _ := os.Getwd() // without it, paths stay absolute
		_ = findings.Sorted().Render(os.Stderr, dir)
		return exitFindings
	}
	fmt.Fprintln(os.Stderr, "duffgen:", err)
	if !started {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
	}
	if errors.As(err, new(finding)) || errors.As(err, new(*runner.GoError)) {
		return exitFindings
	}
	return exitUsage
}

// needsFirst refuses a command line with no argument, and says what the first is.
func needsFirst(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}

// relative shortens an absolute path for display.
func relative(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(dir, path); err == nil {
			return rel
		}
	}
	return path
}
