package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/gen/scaffold"
	"github.com/duffgen/duffgen/spec"
)

var graphFormats = []string{"mermaid", "dot"}

func graphCommand() *cobra.Command {
	var format string
	cfg := gen.Config{Describe: true, SkipFiles: true}
	cmd := &cobra.Command{
		Use:   "graph SPEC",
		Short: "Draw a generator's points, as Mermaid or DOT",
		Long: `Print a diagram of the points at which the generators of a spec can be suspended,
the transitions between them, and the variables that are saved at each. A dashed
transition takes a Throw, a Close or a panic.`,
		Example: `  duffgen graph orders.duff.yaml -g Checkout
  duffgen graph orders.duff.yaml --format dot | dot -Tsvg > orders.svg`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSpec,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if !slices.Contains(graphFormats, format) {
				return fmt.Errorf("--format %s: the formats are %s", format, strings.Join(graphFormats, " and "))
			}
			if !strings.HasSuffix(paths[0], spec.Suffix) {
				return fmt.Errorf("%s is not a spec: name a file that ends in %s", paths[0], spec.Suffix)
			}
			runtimes, err := scaffold.PlanRuntimes(paths)
			if err != nil {
				return err
			}
			cfg.Paths, cfg.Overlay = paths, runtimes.Contents()
			result, err := gen.Generate(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			if len(result.Descriptions) == 0 || len(result.Descriptions[0].Generators) == 0 {
				var names []string
				for _, g := range result.Generators {
					names = append(names, g.Name)
				}
				return fmt.Errorf("the spec has no generator %q; it has: %s", cfg.Only, listing(names))
			}
			text, err := result.Descriptions[0].Draw(format)
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&cfg.Only, "generator", "g", "", "draw this generator only")
	cmd.Flags().StringVar(&format, "format", graphFormats[0], "mermaid or dot")
	addTemplatesFlag(cmd, &cfg)
	completeFlag(cmd, "generator", completeGenerator)
	completeFlag(cmd, "format", cobra.FixedCompletions(graphFormats, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func addTemplatesFlag(cmd *cobra.Command, cfg *gen.Config) {
	cmd.Flags().StringVar(&cfg.Templates, "templates", "", "render with the templates in `DIR`, in place of those that a spec names")
	completeFlag(cmd, "templates", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
}
