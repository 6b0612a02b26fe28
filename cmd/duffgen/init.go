package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/duffgen/duffgen/gen/scaffold"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [NAME]",
		Short: "Start a working spec",
		Long: `Write NAME.duff.yaml (squares.duff.yaml by default), and duff.schema.json beside
it for editors. NAME may start with a folder.

Where the module cannot import the runtime, init also writes a private copy to
internal/runtimelib and points the spec's runtime: at it. It overwrites nothing.`,
		Example: "  duffgen init orders/checkout",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := "squares"
			if len(args) == 1 {
				name = args[0]
			}
			plan, err := scaffold.Init(cmd.Context(), name)
			if err != nil {
				return err
			}
			if err := plan.Apply(); err != nil {
				return err
			}
			report := ""
			for _, change := range plan {
				report += "wrote " + relative(change.Path) + "\n"
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nTry it:       duffgen run %s -n 5\nRender to Go: duffgen generate %[2]s\n", report, relative(plan[0].Path))
			return err
		},
	}
}
