package main

import (
	"github.com/spf13/cobra"

	"github.com/duffgen/duffgen/spec"
)

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the spec's JSON Schema, for editors",
		Long: `Print the JSON Schema of a spec. Editors that use yaml-language-server complete
and check a spec whose first line is

  # yaml-language-server: $schema=duff.schema.json`,
		Example: "  duffgen schema > duff.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(spec.JSONSchema())
			return err
		},
	}
}
