// Command report runs the benchmarks of the module in the working directory,
// and prints their medians and ratios as Markdown.
//
// Each round runs every benchmark once, so that a busy spell of the machine
// falls on all of them alike.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

func main() {
	rounds := flag.Int("rounds", 7, "how often to run each benchmark")
	each := flag.Duration("time", 100*time.Millisecond, "how long one run of one benchmark takes")
	pattern := flag.String("bench", ".", "which benchmarks to run, as for go test")
	flag.Parse()
	if err := run(context.Background(), *rounds, *each, *pattern); err != nil {
		fmt.Fprintln(os.Stderr, "report:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, rounds int, each time.Duration, pattern string) error {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program := filepath.Join(dir, "bench.exe")
	if out, err := exec.CommandContext(ctx, "go", "test", "-c", "-o", program, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("building the benchmarks: %w\n%s", err, out)
	}
	var all bytes.Buffer
	for round := range rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, rounds)
		out, err := exec.CommandContext(ctx, program, "-test.run=^$", "-test.bench="+pattern, "-test.benchmem", "-test.benchtime="+each.String()).CombinedOutput()
		if err != nil {
			return fmt.Errorf("running the benchmarks: %w\n%s", err, out)
		}
		all.Write(out)
	}
	results := parse(all.String())
	if len(results.names) == 0 {
		return fmt.Errorf("no benchmark ran: %d rounds of %q", rounds, pattern)
	}
	fmt.Print(results.markdown(ratios))
	return nil
}
