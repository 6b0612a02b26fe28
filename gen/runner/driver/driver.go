// Package driver is the program behind duffgen run. Its source is compiled with
// the user's generator, so it imports nothing that package duffgen does not carry.
package driver

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/duffgen/duffgen/runtimelib"
)

// A Program describes the generator to drive.
type Program struct {
	Name string
	// New and Restore are NewX and RestoreX. Restore is nil with snapshot: false.
	New, Restore any
	Params       []Param
}

// A Param is a parameter of NewX.
type Param struct {
	Name string
	Env  bool
}

const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// A usageError is a fault of the command line or of I/O, not of the generator.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

var (
	errInterrupted = errors.New("interrupted")
	errNoMoreInput = errors.New("no more input")
)

// A session is one run of one generator.
type session struct {
	Program
	limit     int64 // negative for none
	fuel      int   // for each step; zero if not given
	statePath string
	lastInput bool // no input for a lexer follows that of this run
	args      map[string]string

	in        *bufio.Reader
	typed     bool // in is a terminal
	linesRead int
	out       *output
	log       io.Writer
	progress  *progress
	// saved is set once this run has written the state file.
	saved bool

	// The flag is for the loop over items, which a select would slow down.
	interrupted atomic.Bool
	interrupt   chan struct{}
}

// Main drives the generator as the command line says, and exits. Its second
// argument is the generator's Next method, from which T is inferred.
func Main[G runtimelib.Generator[T], T any](p Program, _ func(G) (T, error)) {
	s := newSession(p, os.Stdin, os.Stdout, os.Stderr)
	flags := flag.NewFlagSet(p.Name, flag.ExitOnError)
	flags.Int64Var(&s.limit, "n", -1, "")
	flags.IntVar(&s.fuel, "fuel", 0, "")
	flags.StringVar(&s.statePath, "state", "", "")
	flags.BoolVar(&s.lastInput, "end", false, "")
	_ = flags.Parse(os.Args[1:]) // exits on error
	for _, arg := range flags.Args() {
		name, value, _ := strings.Cut(arg, "=")
		s.args[name] = value
	}
	s.typed = isTerminal(os.Stdin)
	if isTerminal(os.Stderr) {
		s.progress.terminal = os.Stderr
	}

	// Asking for SIGPIPE turns a closed pipe into a write error.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		signal.Stop(signals) // a second one ends a body that never yields
		s.stop()
	}()
	os.Exit(s.exitCode(drive[T](s)))
}

func newSession(p Program, in io.Reader, out, log io.Writer) *session {
	line := new(progress)
	return &session{
		Program: p, limit: -1, args: map[string]string{},
		in: bufio.NewReaderSize(in, 64<<10), out: newOutput(sharedScreen{line, out}), log: log, progress: line,
		interrupt: make(chan struct{}),
	}
}

func (s *session) stop() {
	s.interrupted.Store(true)
	close(s.interrupt)
}

func (s *session) notef(format string, args ...any) {
	_, _ = fmt.Fprintf(s.log, "duffgen: "+format+"\n", args...)
}

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // what Windows gives in place of EPIPE
	if runtime.GOOS == "windows" {
		return errors.Is(err, brokenPipe) || errors.Is(err, noData)
	}
	return errors.Is(err, syscall.EPIPE)
}

func (s *session) exitCode(err error) int {
	_ = s.out.flush() // the items before a failure; err is what matters
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errInterrupted):
		return exitInterrupted
	case errors.As(err, new(usageError)) && isClosedPipe(err) && s.statePath == "":
		return 0 // the reader has all that it wants
	}
	s.notef("%v", err)
	if s.saved {
		s.notef("%s holds the last pause, and the next run repeats what came after it", s.statePath)
	} else if s.statePath != "" && s.out.used {
		s.notef("%s was not written, so the next run repeats these items", s.statePath)
	}
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailed
}

func drive[T any](s *session) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%s panicked: %v\n\n%s", s.Name, r, debug.Stack())
		}
	}()
	defer s.out.flushOften()()

	machine, err := s.start()
	if err != nil {
		return err
	}
	g := machine.Interface().(runtimelib.Generator[T])
	input, err := s.newFeeder(g)
	if err != nil {
		return err
	}
	notes, err := printItems(s, g, input)
	if err != nil {
		return err
	}
	if s.statePath == "" {
		if err := s.out.flush(); err != nil {
			return err
		}
		if err := g.Close(); err != nil && !errors.Is(err, runtimelib.ErrYieldOnClose) {
			return fmt.Errorf("%s failed while closing: %w", s.Name, err)
		}
	} else {
		if err := s.save(g.(runtimelib.Savable)); err != nil {
			return err
		}
		g.Release()
	}
	for _, note := range notes {
		s.notef("%s", note)
	}
	if s.interrupted.Load() {
		return errInterrupted
	}
	return nil
}

// printItems runs g until it should be saved, and says why it stopped if the
// user cannot tell.
func printItems[T any](s *session, g runtimelib.Generator[T], input *feeder) (notes []string, err error) {
	steps, err := s.newStepper(g)
	if err != nil {
		return nil, err
	}
	defer s.progress.erase()
	var item T
	itemValue := reflect.ValueOf(&item).Elem()
	send, takesReplies := reflect.TypeOf(g).MethodByName("Send")
	enc := encoder{bytesAsText: input != nil}
	for n := int64(0); n != s.limit && !s.interrupted.Load(); {
		item, err = g.Next()
		if input != nil && runtimelib.StatusOf(err) == runtimelib.ErrNeedInput {
			if more, err := input.feed(); !more {
				return input.waiting(), err
			}
			continue
		}
		for runtimelib.StatusOf(err) == runtimelib.ErrNeedInput && takesReplies {
			reply, readErr := s.readReply(send.Type.In(1))
			switch {
			case errors.Is(readErr, errInterrupted):
				return nil, nil
			case errors.Is(readErr, errNoMoreInput):
				return []string{fmt.Sprintf("%s waits for a reply at %s, and standard input has ended", s.Name, g.Point())}, nil
			case readErr != nil:
				return nil, readErr
			}
			results := send.Func.Call([]reflect.Value{reflect.ValueOf(g), reply})
			itemValue.Set(results[0])
			err, _ = results[1].Interface().(error)
		}
		switch runtimelib.StatusOf(err) {
		case runtimelib.OK:
			n++
			line, err := enc.line(itemValue)
			if err != nil {
				return nil, fmt.Errorf("cannot print item %d as JSON: %w", n, err)
			}
			if err := s.out.write(line); err != nil {
				return nil, err
			}
		case runtimelib.ErrStopIteration:
			return s.finished(reflect.ValueOf(g))
		case runtimelib.ErrPaused:
			if !steps.endsStep(err) {
				return []string{fmt.Sprintf("%s stopped at %s: %v", s.Name, g.Point(), err)}, input.keepRest()
			}
			if err := steps.next(); err != nil {
				return nil, err
			}
		default:
			return nil, fmt.Errorf("%s failed: %w", s.Name, err)
		}
	}
	return nil, input.keepRest()
}

func (s *session) finished(g reflect.Value) (notes []string, err error) {
	if result := g.MethodByName("Result"); result.IsValid() {
		var values []any
		for _, v := range result.Call(nil) {
			values = append(values, v.Interface())
		}
		shown := reflect.ValueOf(&values).Elem()
		if len(values) == 1 {
			shown = shown.Index(0)
		}
		line, err := new(encoder).line(shown)
		if err != nil {
			return nil, fmt.Errorf("cannot print the result as JSON: %w", err)
		}
		notes = append(notes, "result: "+strings.TrimSpace(string(line)))
	}
	if s.statePath != "" {
		notes = append(notes, fmt.Sprintf("%s has finished; remove %s to start again", s.Name, s.statePath))
	}
	return notes, nil
}
