package behaviour

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen/internal/behaviour/far"
	"github.com/duffgen/duffgen/runtimelib"
)

var (
	errThrown = errors.New("thrown")
	errFailed = errors.New("failed")
)

var (
	states  = []string{"fresh", "suspended", "waiting", "paused", "running", "finished", "failed", "closed", "panicked"}
	methods = []string{"Next", "Send", "Throw", "Close", "Release", "Save"}
)

// errorsInTable gives the error that each wording in the table stands for.
var errorsInTable = map[string]error{
	"`nil`": nil, "nothing": nil, "a snapshot": nil, "the thrown error": errThrown, "its failure": errFailed,
	"`ErrNotWaiting`": runtimelib.ErrNotWaiting, "`ErrNeedInput`": runtimelib.ErrNeedInput,
	"`ErrRunning`": runtimelib.ErrRunning, "`ErrNotSuspended`": runtimelib.ErrNotSuspended,
	"`ErrStopIteration`": runtimelib.ErrStopIteration,
}

// An outcome is what a call gives, and leaves behind.
type outcome struct {
	item   string
	err    error
	defers int
	state  string
}

// resumed is where the body of Plain goes from each state.
var resumed = map[string]outcome{
	"fresh":     {item: "tell", state: "suspended"},
	"suspended": {item: "ask", state: "waiting"},
	"waiting":   {err: runtimelib.ErrPaused, state: "paused"},
	"paused":    {err: runtimelib.ErrStopIteration, defers: 1, state: "finished"},
}

// documented returns the cells of the row of the lifecycle table that starts with head.
func documented(t *testing.T, head string) []string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/lifecycle.md")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(page)) {
		if cells := strings.Split(strings.Trim(line, "| \r\n"), " | "); cells[0] == head && len(cells) == 1+len(methods) {
			return cells[1:]
		}
	}
	t.Fatalf("the table has no row for %q", head)
	return nil
}

func parseCell(t *testing.T, state, cell string) outcome {
	t.Helper()
	if cell == "resumes" {
		return resumed[state]
	}
	want := outcome{state: state}
	if result, next, moves := strings.Cut(cell, " → "); moves {
		cell, want.state = result, next
	}
	if result, unwinds := strings.CutSuffix(cell, ", after defers"); unwinds {
		cell, want.defers = result, 1
	}
	var known bool
	if want.err, known = errorsInTable[cell]; !known {
		t.Fatalf("the table says %q, which the test does not know", cell)
	}
	return want
}

type conversation interface {
	runtimelib.Coroutine[string, string]
	runtimelib.Savable
	Result() string
}

func call(g conversation, method, reply string) (item string, err error) {
	switch method {
	case "Next":
		return g.Next()
	case "Send":
		return g.Send(reply)
	case "Throw":
		return g.Throw(errThrown)
	case "Close":
		err = g.Close()
	case "Release":
		g.Release()
	case "Save":
		_, err = g.MarshalBinary()
	}
	return "", err
}

// A subject is a Plain or a Deferring, with its env.
type subject struct {
	conversation
	log  far.Log
	hook func() error
}

func newSubject(deferring bool) *subject {
	s := &subject{hook: func() error { return nil }}
	hook := func() error { return s.hook() }
	if s.conversation = NewPlain(hook); deferring {
		s.conversation = NewDeferring(&s.log, hook)
	}
	return s
}

// in takes the subject to a state, and calls visit there.
func (s *subject) in(state string, visit func()) {
	route := []string{"Next", "Next", "Send", "Next"}
	switch state {
	case "running":
		s.hook = func() error { visit(); return nil }
	case "failed":
		s.hook = func() error { return errFailed }
	case "panicked":
		s.hook = func() error { panic("boom") }
	case "closed":
		route = []string{"Next", "Close"}
	case "fresh", "suspended", "waiting", "paused":
		route = route[:slices.Index(states, state)]
	}
	for _, method := range route {
		catch(func() { _, _ = call(s, method, "reply") })
	}
	if state != "running" {
		visit()
	}
}

// state tells the state from the outside. It cannot tell running from panicked.
func (s *subject) state() string {
	_, saveErr := s.MarshalBinary()
	_, status := s.Throw(nil)
	switch {
	case status == runtimelib.ErrNilThrow && s.Point() == "(start)":
		return "fresh"
	case status == runtimelib.ErrNilThrow:
		return s.Point() // the labels are the names of the states
	case status == runtimelib.ErrRunning:
		return "running"
	case status != runtimelib.ErrStopIteration:
		return "failed"
	case saveErr == nil:
		return "finished"
	}
	return "closed"
}

func catch(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func TestLifecycleTable(t *testing.T) {
	if got := documented(t, "In state"); !slices.Equal(got, methods) {
		t.Fatalf("the columns are %v, want %v", got, methods)
	}
	for _, state := range states {
		for column, cell := range documented(t, state) {
			for _, deferring := range []bool{false, true} {
				checkCell(t, state, methods[column], deferring, parseCell(t, state, cell))
			}
		}
	}
}

func checkCell(t *testing.T, state, method string, deferring bool, want outcome) {
	t.Helper()
	if !deferring {
		want.defers = 0
	}
	if want.state == "panicked" {
		want.state = "running"
	}
	var got outcome
	s := newSubject(deferring)
	s.in(state, func() {
		before := len(s.log.Lines)
		got.item, got.err = call(s, method, "reply")
		got.state = s.state()
		got.defers = len(s.log.Lines) - before
	})
	if got != want {
		t.Errorf("%s when %s, deferring %v: got %+v, want %+v", method, state, deferring, got, want)
	}
	if (state == "running" || state == "finished") && (s.state() != "finished" || s.Result() != "reply") {
		t.Errorf("%s when %s, deferring %v: left it %s with the result %q", method, state, deferring, s.state(), s.Result())
	}
	if _ = s.Close(); len(s.log.Lines) > 1 {
		t.Errorf("%s when %s: the defer ran %d times", method, state, len(s.log.Lines))
	}
}

func TestRestoreKeepsTheState(t *testing.T) {
	for _, state := range []string{"fresh", "suspended", "waiting", "paused", "finished"} {
		for _, into := range []string{"fresh", "waiting", "finished", "failed", "closed"} {
			from, to := newSubject(true), newSubject(true)
			from.in(state, func() {})
			to.in(into, func() {})
			if err := to.UnmarshalBinary(save(t, from)); err != nil || to.state() != state || to.Result() != from.Result() {
				t.Errorf("%s into %s: got %s with the result %q, %v", state, into, to.state(), to.Result(), err)
			}
		}
	}
}

func save(t *testing.T, g runtimelib.Savable) []byte {
	t.Helper()
	data, err := g.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestYieldUnderClose(t *testing.T) {
	var log far.Log
	g := NewYieldInDefer(&log, nil)
	_, _ = g.Next()
	if first, second := g.Close(), g.Close(); first != runtimelib.ErrYieldOnClose || second != nil {
		t.Errorf("Close gave %v, then %v", first, second)
	}
	wantLines(t, log.Lines, "outer")
}

func TestPointsAndExportedState(t *testing.T) {
	g := NewCheckout()
	g.Region += "-west"
	item, err := g.Next()
	var got []string
	for _, accepted := range []bool{false, true, true} {
		got = append(got, g.Point()+": "+item)
		if g, err = RestoreCheckout(save(t, g)); err != nil {
			t.Fatal(err)
		}
		item, err = g.Send(accepted)
	}
	wantLines(t, got, "charge/retry#1: charge eu-west", "charge/retry#1: charge eu-west", "ship/retry#1: ship eu-west")
	if g.Point() != "done" || err != nil {
		t.Errorf("at %s, %v", g.Point(), err)
	}
	if _, _ = g.Next(); g.Attempts != 3 || g.Region != "eu-west" {
		t.Errorf("after the end, the state is %d, %q", g.Attempts, g.Region)
	}
}
