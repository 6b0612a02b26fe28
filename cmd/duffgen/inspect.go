package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/gen/inspect"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/runtimelib"
)

func inspectCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "inspect SNAPSHOT [PATH...]",
		Short: "Show a snapshot as JSON",
		Long: `Show the version, the call stack and the variables of a snapshot as JSON. It is
read by the lock files under each PATH (default ./...), which must have its
version and those of the generators that it holds.`,
		Example:           "  duffgen inspect order-17.state ./orders",
		Args:              needsFirst("the file that holds a snapshot"),
		ValidArgsFunction: completeInspect,
		RunE: func(cmd *cobra.Command, args []string) error {
			snapshot, err := os.ReadFile(args[0])
			if err != nil {
				return err
			}
			locks, err := readLocks(args[1:])
			if err != nil {
				return err
			}
			text, err := inspect.JSON(snapshot, locks)
			if errors.Is(err, runtimelib.ErrVersion) {
				return finding(fmt.Sprintf("%s: %v\nlock files read: %d; name the folder of one that has this version", args[0], err, len(locks)))
			}
			if err != nil {
				return finding(fmt.Sprintf("%s: %v", args[0], err))
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
}

func readLocks(paths []string) ([]*lock.File, error) {
	if len(paths) == 0 {
		paths = []string{"./..."}
	}
	found, err := gen.FindLocks(paths)
	if err != nil {
		return nil, err
	}
	locks := make([]*lock.File, len(found))
	for i, path := range found {
		if locks[i], err = lock.Read(path); err != nil {
			return nil, err
		}
	}
	return locks, nil
}
