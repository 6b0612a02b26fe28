// Package difftest runs the same Go natively and as a generated machine, and
// compares items, errors, results, panics and side effects.
//
// # Cases
//
// A case is a function or a generator whose name starts with Case. In a Go file
// of package cases it is an iterator, compiled through func: and compared with
// iter.Pull. In a spec it is a body, compared with the same text run as a func
// literal on a goroutine; other generators there are helpers. Either kind calls
// trace(values...) to make a side effect visible. Items are compared as fmt
// prints them, so they hold no addresses. A case does not write to its env or
// to package variables.
//
// The comment above a case may hold directives:
//
//	difftest:args 3, "a"       the constructor's arguments
//	difftest:types int         its type arguments
//	difftest:replies "a", "b"  what Send passes, in turn
//	difftest:maxbytes 64       a bound on the size of every snapshot
//	difftest:inprocess         snapshot: false, for a Go iterator
//	difftest:preempt loops     preempt: for Go, which may then be a plain function with one result
//	difftest:refused WORDS     generation must fail with these words
//	difftest:mayrefuse WORDS   it may; otherwise the case must pass
//
// # What is compared
//
// Each machine is stepped plainly, and restored, unmarshalled in place and
// cloned at every suspension. It is closed at every step, and a body has an
// error thrown in at every step, with and without restoring. Fill, All and XSeq
// are compared with the same run. A machine with preempt is also run on little
// fuel, and restored at every pause; such a case does not call pause itself.
// All of this is done with optimisations on and off, the two must give the same
// snapshots, and the output must pass go vet. Each move from one Point to the
// next must be a transition of the generator's graph.
//
// # Debugging
//
// go test -run 'TestDifferential/ranges/String$' builds only that case, and -v
// shows its native run. DIFFTEST_KEEP=1 keeps the scratch modules and prints
// their path; in one, go run . ranges/String repeats the comparison.
package difftest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/duffgen/duffgen/gen"
)

// Run makes a subtest of each case, and builds together those that -run selects.
func Run(t *testing.T, sources ...Source) {
	t.Helper()
	cases, err := casesOf(sources)
	if err != nil {
		t.Fatal(err)
	}
	var selected []*testCase
	var verdicts map[*testCase]verdict
	for _, c := range cases {
		t.Run(c.ID(), func(t *testing.T) {
			selected = append(selected, c)
			t.Parallel() // waits until the calling test returns, after the build
			if v := verdicts[c]; v.err != nil {
				t.Error(v.err)
			} else {
				t.Log(v.summary)
			}
		})
	}
	if len(selected) == 0 {
		return
	}
	if verdicts, err = judgeAll(t.Context(), scratchDir(t), gen.Generate, selected); err != nil {
		t.Error(err)
	}
}

func casesOf(sources []Source) ([]*testCase, error) {
	var all []*testCase
	seen := map[string]bool{}
	for i := range sources {
		cases, err := sources[i].cases()
		if err != nil {
			return nil, err
		}
		if len(cases) == 0 || seen[sources[i].stem()] {
			return nil, fmt.Errorf("%s holds no case, or has the name of another source", sources[i].Name)
		}
		seen[sources[i].stem()] = true
		all = append(all, cases...)
	}
	return all, nil
}

func scratchDir(t *testing.T) string {
	t.Helper()
	if os.Getenv("DIFFTEST_KEEP") == "" {
		return t.TempDir()
	}
	dir, err := os.MkdirTemp("", "difftest") //nolint:usetesting // it is to outlive the test
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(os.Stderr, "difftest: the scratch modules are kept in", dir)
	return dir
}

// A verdict is the last word on a case: an error, or what it was seen to do.
type verdict struct {
	summary string
	err     error
}

// judgeAll has two modules of one path, so that they are the same to the compiler.
// Its error is one that belongs to no single case.
func judgeAll(ctx context.Context, dir string, generate generateFunc, cases []*testCase) (map[*testCase]verdict, error) {
	optimised := scratch{ctx: ctx, dir: filepath.Join(dir, "optimised"), generate: generate}
	unoptimised := scratch{ctx: ctx, dir: filepath.Join(dir, "unoptimised"), generate: generate, unoptimised: true}
	var optimisedErr, unoptimisedErr error
	var both sync.WaitGroup
	both.Go(func() { optimisedErr = optimised.run(cases) })
	both.Go(func() { unoptimisedErr = unoptimised.run(cases) })
	both.Wait()

	verdicts := map[*testCase]verdict{}
	for _, c := range cases {
		o := optimised.outcomes[c]
		verdicts[c] = verdict{summary: o.refusal + strings.Join(o.Native, "; "), err: c.judgeBoth(o, unoptimised.outcomes[c])}
	}
	if optimisedErr == nil && unoptimisedErr != nil {
		return verdicts, fmt.Errorf("unoptimised: %w", unoptimisedErr)
	}
	return verdicts, optimisedErr
}

func (c *testCase) judgeBoth(optimised, unoptimised *outcome) error {
	optimisedErr, unoptimisedErr := c.judge(optimised), c.judge(unoptimised)
	switch {
	case optimisedErr != nil && unoptimisedErr != nil:
		return optimisedErr
	case optimisedErr != nil:
		return fmt.Errorf("only with optimisations: %w", optimisedErr)
	case unoptimisedErr != nil:
		return fmt.Errorf("only without optimisations: %w", unoptimisedErr)
	case (optimised.refusal == "") != (unoptimised.refusal == ""):
		return errors.New("optimisations decide whether the case is refused")
	case len(optimised.Snapshots) != len(unoptimised.Snapshots):
		return fmt.Errorf("it suspends %d times with optimisations and %d without", len(optimised.Snapshots), len(unoptimised.Snapshots))
	case !slices.Equal(optimised.FuelLeft, unoptimised.FuelLeft):
		return fmt.Errorf("optimisations change the fuel left:\n\twith:    %v\n\twithout: %v", optimised.FuelLeft, unoptimised.FuelLeft)
	}
	for i, with := range optimised.Snapshots {
		if without := unoptimised.Snapshots[i]; !bytes.Equal(with, without) {
			return fmt.Errorf("optimisations change the snapshot after %d steps:\n\twith:    %x\n\twithout: %x", i, with, without)
		}
	}
	return nil
}

func (c *testCase) judge(o *outcome) error {
	switch {
	case o.failure != "":
		return errors.New(o.failure)
	case o.refusal != "" && c.refusal == "":
		return fmt.Errorf("refused:\n%s", o.refusal)
	case o.refusal != "" && !strings.Contains(o.refusal, c.refusal):
		return fmt.Errorf("refused without the words %q:\n%s", c.refusal, o.refusal)
	case o.refusal != "":
		return nil
	case c.refusal != "" && !c.mayRefuse:
		return fmt.Errorf("compiled, but must be refused with the words %q", c.refusal)
	case o.Native == nil:
		return errors.New("never ran")
	case o.Difference != "":
		return errors.New(o.Difference)
	}
	for i, snapshot := range o.Snapshots {
		if c.maxBytes > 0 && len(snapshot) > c.maxBytes {
			return fmt.Errorf("the snapshot after %d steps takes %d bytes, more than %d", i, len(snapshot), c.maxBytes)
		}
	}
	return c.checkGraph(o)
}
