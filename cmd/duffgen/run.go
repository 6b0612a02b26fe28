package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/duffgen/duffgen/gen/runner"
)

func runCommand() *cobra.Command {
	var (
		generator string
		options   runner.Options
	)
	cmd := &cobra.Command{
		Use:   "run SPEC",
		Short: "Print a generator's yields as JSON lines",
		Long: `Build one generator of a spec and print its yields, one JSON value to a line.
Its result, and the reason for an early stop, go to standard error. Replies to a
generator with receives: come from standard input, one JSON value to a line.

The spec may stand alone or in a module. Nothing is written beside it, and the
build is cached.

With --state, a run continues from FILE if that exists, and saves there when it
stops: after -n items, at the end, at a pause, when replies run out, or on
Ctrl-C. A run that fails, or whose output is closed early, leaves FILE as it was.
A continued run keeps its saved arguments; only env parameters are read again.
While one run uses FILE, others are refused.

A generator with preempt: runs in steps, so Ctrl-C stops it between yields too,
and a terminal shows its progress. --fuel sets the size of a step and, with
--state, saves after each, so that even a killed run loses only one. Only a pause
with a cause ends such a run.

A lexer reads standard input. With --state, each run gives it the next part, which
may stop inside a token, and --end marks the last.

--arg takes strings as typed, numbers in decimal, durations as 1m30s, an fs.FS
as a folder, and JSON for the rest.`,
		Example: `  duffgen run fibonacci.duff.yaml -n 10 --state fibonacci.state
  duffgen run orders.duff.yaml -g Checkout --arg cents=1250 --arg 'tags=["gift"]'
  duffgen run queens.duff.yaml --arg n=14 --fuel 10000000 --state queens.state
  duffgen run merge.duff.yaml -g 'Merge[int]' --arg a=[1,4] --arg b=[2,3]`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return errors.New("run takes one spec; give parameters as --arg NAME=VALUE")
			case options.Limit < 0:
				return errors.New("-n cannot be negative")
			case cmd.Flags().Changed("fuel") && options.Fuel <= 0:
				return errors.New("--fuel must be at least 1")
			case cmd.Flags().Changed("state") && options.StatePath == "":
				return errors.New("--state needs a file name")
			}
			return nil
		},
		ValidArgsFunction: completeSpec,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("count") {
				options.Limit = -1
			}
			program, err := runner.Build(cmd.Context(), args[0], generator)
			if err != nil {
				return err
			}
			commandLine, err := program.CommandLine(options)
			if err != nil {
				return err
			}
			if options.StatePath != "" {
				if err := lockState(options.StatePath); err != nil {
					return err
				}
			}
			return become(program.Path, commandLine)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&generator, "generator", "g", "", "the generator's `NAME`, where the spec has several")
	flags.StringArrayVar(&options.Args, "arg", nil, "a parameter, as `NAME=VALUE`; repeat it for each")
	flags.Int64VarP(&options.Limit, "count", "n", 0, "stop after `N` items (default: run to the end)")
	flags.StringVar(&options.StatePath, "state", "", "continue from `FILE`, and save there")
	flags.BoolVar(&options.End, "end", false, "with --state, a lexer's input ends where standard input does")
	flags.IntVar(&options.Fuel, "fuel", 0, "pause after every `N` units of work; with --state, save each time")
	completeFlag(cmd, "generator", completeGenerator)
	completeFlag(cmd, "arg", completeArg)
	completeFlag(cmd, "count", cobra.NoFileCompletions)
	completeFlag(cmd, "fuel", cobra.NoFileCompletions)
	return cmd
}
