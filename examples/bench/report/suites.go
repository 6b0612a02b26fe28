package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// A suite is a package of benchmarks.
type suite struct {
	dir string
	// time is how long one run of one benchmark takes.
	time string
	// slow suites run in every third round.
	slow bool
	// peer is the program that generates the suite's peer, and its build tag.
	peer string
}

var suites = []suite{
	{dir: ".", time: "50ms"},
	{dir: "features", time: "20ms"},
	{dir: "saved", time: "50ms"},
	{dir: "lexers", time: "50ms", peer: "re2go"},
	{dir: "../../runtimelib/token", time: "50ms"},
	{dir: "firmware", time: "1x", slow: true},
	{dir: "command", time: "200ms", slow: true},
	{dir: "generate", time: "1x", slow: true},
	{dir: "../../runtimelib/checkpoint", time: "300ms", slow: true},
	{dir: "../../runtimelib/cluster", time: "3200x", slow: true},
}

// runSuites returns the output of all rounds. Each round runs every benchmark once,
// so that a busy spell of the machine falls on all of them alike.
func runSuites(ctx context.Context, rounds int, pattern string) (output []byte, err error) {
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	program := func(i int) string { return filepath.Join(scratch, strconv.Itoa(i)+".exe") }
	for i, s := range suites {
		if err := s.build(ctx, program(i)); err != nil {
			return nil, err
		}
		if s.peer != "" {
			version, err := s.run(ctx, s.peer, "--version")
			if err != nil {
				return nil, err
			}
			output = append(append(output, "peer: "...), version...)
		}
	}
	for round := range rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, rounds)
		for i, s := range suites {
			if s.slow && round%3 != 0 {
				continue
			}
			out, err := s.run(ctx, program(i), "-test.run=^$", "-test.bench="+cmp.Or(pattern, "."), "-test.benchmem", "-test.benchtime="+s.time)
			if err != nil {
				return nil, err
			}
			output = append(output, out...)
		}
	}
	return output, nil
}

func (s suite) build(ctx context.Context, program string) error {
	if s.peer != "" {
		if _, err := s.run(ctx, "go", "generate", "-tags="+s.peer, "-run="+s.peer); err != nil {
			return err
		}
	}
	_, err := s.run(ctx, "go", "test", "-tags="+s.peer, "-c", "-o", program)
	return err
}

func (s suite) run(ctx context.Context, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = s.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("in %s: %s: %w\n%s", s.dir, cmd, err, out)
	}
	return out, nil
}
