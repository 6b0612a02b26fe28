package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/scaffold"
	"github.com/duffgen/duffgen/internal/atomicfile"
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
			_, err = io.WriteString(cmd.OutOrStdout(), written(plan)+nextSteps(plan[0].Path))
			return err
		},
	}
}

// written lists the files beside the spec, and a private runtime as one folder.
func written(plan atomicfile.Plan) (report string) {
	runtime := ""
	for _, change := range plan {
		switch dir := filepath.Dir(change.Path); {
		case filepath.Ext(change.Path) != ".go":
			report += "wrote " + relative(change.Path) + "\n"
		case runtime == "" || len(dir) < len(runtime):
			runtime = dir
		}
	}
	if runtime != "" {
		report += "wrote " + relative(runtime) + ", a private copy of the runtime\n"
	}
	return report
}

func nextSteps(specPath string) string {
	steps := fmt.Sprintf("\nTry it:       duffgen run %s -n 5\nRender to Go: duffgen generate %[1]s\n", relative(specPath))
	dir := filepath.Dir(specPath)
	if m, _ := load.FindModule(dir); m == nil {
		return steps + "\nThis folder is in no Go module, which generate needs: go mod init NAME\n"
	}
	if goFiles, _ := fs.Glob(os.DirFS(dir), "*.go"); len(goFiles) == 0 {
		steps += fmt.Sprintf("\nWith no Go file beside it, the output is package %s. For a program, write main.go first.\n", load.FolderPackageName(dir))
	}
	return steps
}
