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
	programs, err := build(ctx, dir)
	if err != nil {
		return err
	}
	var all bytes.Buffer
	for round := range rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, rounds)
		for _, program := range programs {
			out, err := exec.CommandContext(ctx, program, "-test.run=^$", "-test.bench="+pattern, "-test.benchmem", "-test.benchtime="+each.String()).CombinedOutput()
			if err != nil {
				return fmt.Errorf("running the benchmarks: %w\n%s", err, out)
			}
			all.Write(out)
		}
	}
	results := parse(all.String())
	if len(results.names) == 0 {
		return fmt.Errorf("no benchmark ran: %d rounds of %q", rounds, pattern)
	}
	fmt.Print(results.markdown(ratios))
	return nil
}

// build compiles the benchmarks into dir, with re2go's lexers if that is installed.
func build(ctx context.Context, dir string) (programs []string, err error) {
	programs = []string{filepath.Join(dir, "bench.exe"), filepath.Join(dir, "lexers.exe")}
	commands, tags := [][]string{{"test", "-c", "-o", programs[0], "."}}, "-tags="
	if _, err := exec.LookPath("re2go"); err == nil {
		tags += "re2go"
		commands = append(commands, []string{"generate", tags, "-run=re2go", "./lexers"})
	} else {
		fmt.Fprintln(os.Stderr, "re2go is not on PATH, so the lexers run without their peer")
	}
	for _, args := range append(commands, []string{"test", tags, "-c", "-o", programs[1], "./lexers"}) {
		if out, err := exec.CommandContext(ctx, "go", args...).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("building the benchmarks: %w\n%s", err, out)
		}
	}
	return programs, nil
}
