// Package conformance compiles the programs of Go's own test suite to run on
// fuel, and compares what they do with what they do uncompiled.
//
// Each program becomes a package of one temporary module, so that all of them
// share a run of the compiler and a binary.
package conformance

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Verdict is what became of a program.
type Verdict string

// The verdicts. The last three are faults of the compiler.
const (
	Passed   Verdict = "passed"
	SetApart Verdict = "set apart"
	Refused  Verdict = "refused with a diagnostic"
	Crashed  Verdict = "crashed the compiler"
	Unbuilt  Verdict = "gave output that does not compile"
	Wrong    Verdict = "gave a wrong result"
)

// An Outcome is the verdict on a program.
type Outcome struct {
	Program *Program
	Verdict Verdict
	Detail  string
	// Pauses counts those of a program that passed and returned from main.
	Pauses int
}

const (
	runLimit = 3 * time.Minute
	// The driver brackets a program's output, since the package variables of the
	// others are initialised before it.
	startMark  = "\x00start\n"
	pausesMark = "\x00pauses "
)

// Run returns an outcome for each program, in order. It works in the empty folder dir.
func Run(ctx context.Context, dir string, programs []*Program) ([]*Outcome, error) {
	var outcomes []*Outcome
	for _, p := range programs {
		o := &Outcome{Program: p}
		if p.Apart != "" {
			o.Verdict, o.Detail = SetApart, p.Apart
		}
		outcomes = append(outcomes, o)
	}
	m, err := NewModule(ctx, dir)
	if err != nil {
		return nil, err
	}
	for _, o := range undecided(outcomes) {
		if err := m.addProgram(o.Program); err != nil {
			return nil, err
		}
	}
	if err := m.generatePrograms(ctx, undecided(outcomes)); err != nil {
		return nil, err
	}
	if err := m.buildPrograms(ctx, outcomes); err != nil {
		return nil, err
	}
	for _, o := range undecided(outcomes) {
		if err := m.compare(ctx, o); err != nil {
			return nil, fmt.Errorf("%s: %w", o.Program.Name, err)
		}
	}
	return outcomes, nil
}

func undecided(outcomes []*Outcome) []*Outcome {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o *Outcome) bool { return o.Verdict != "" })
}

// A behaviour is what can be seen of a run from outside.
type behaviour struct {
	output string
	status int
}

func (b behaviour) String() string {
	return fmt.Sprintf("exit status %d, output:\n%.1500s", b.status, b.output)
}

func (m *Module) compare(ctx context.Context, o *Outcome) error {
	native, _, err := m.execute(ctx, o.Program, "native")
	if err != nil {
		return err
	}
	if native != (behaviour{output: o.Program.expected}) {
		o.Verdict, o.Detail = SetApart, failsNatively
		return nil
	}
	compiled, pauses, err := m.execute(ctx, o.Program, "fuel")
	if o.Verdict, o.Pauses = Passed, pauses; compiled != native {
		o.Verdict, o.Detail = Wrong, fmt.Sprintf("compiled: %v\nnative: %v", compiled, native)
	}
	return err
}

// execute gives a run that reaches the time limit the status -1.
func (m *Module) execute(ctx context.Context, p *Program, mode string) (b behaviour, pauses int, err error) {
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, m.binary(), p.Name, mode)
	cmd.Dir = m.Dir
	output, err := cmd.CombinedOutput()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		return b, 0, err
	}
	_, own, started := strings.Cut(string(output), startMark)
	if !started {
		return b, 0, fmt.Errorf("the binary did not start:\n%s", output)
	}
	own, count, counted := strings.Cut(own, pausesMark)
	if counted {
		count, late, _ := strings.Cut(count, "\n")
		own += late
		if pauses, err = strconv.Atoi(count); err != nil {
			return b, 0, err
		}
	}
	return behaviour{own, cmd.ProcessState.ExitCode()}, pauses, nil
}
