// Command report runs the project's benchmarks, and writes docs/performance.md and
// its chart. Run it in the folder above this one.
//
// With -bench it runs only some, and prints their medians instead.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

const docs = "../../docs"

func main() {
	rounds := flag.Int("rounds", 7, "how often to run each quick benchmark")
	pattern := flag.String("bench", "", "print the medians of the benchmarks that match, as for go test")
	keep := flag.String("keep", "", "also write the benchmarks' own output to this `file`")
	from := flag.String("from", "", "run nothing, and read a `file` that -keep wrote")
	flag.Parse()
	if err := report(context.Background(), max(*rounds, 1), *pattern, *keep, *from); err != nil {
		fmt.Fprintln(os.Stderr, "report:", err)
		os.Exit(1)
	}
}

func report(ctx context.Context, rounds int, pattern, keep, from string) (err error) {
	var output []byte
	if from != "" {
		output, err = os.ReadFile(from)
	} else {
		output, err = runSuites(ctx, rounds, pattern)
	}
	if err == nil && keep != "" {
		err = os.WriteFile(keep, output, 0o644)
	}
	if err != nil {
		return err
	}
	measured := parse(string(output))
	if pattern != "" {
		fmt.Print(measured.table())
		return nil
	}
	files, err := render(measured)
	if err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(docs, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
