package lexing

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/duffgen/duffgen/runtimelib"
)

func drain[T any](g runtimelib.Generator[T]) (items []T, err error) {
	for {
		item, err := g.Next()
		if err != nil {
			return items, err
		}
		items = append(items, item)
	}
}

func expect[T comparable](t *testing.T, g runtimelib.Generator[T], wantErr error, want ...T) {
	t.Helper()
	if got, err := drain(g); !slices.Equal(got, want) || !errors.Is(err, wantErr) {
		t.Fatalf("got %v, %v; want %v, %v", got, err, want, wantErr)
	}
}

// lexChunks feeds input in chunks of a size, and ends it.
func lexChunks[T any](l runtimelib.Lexer[T], input []byte, size int) (all []T, err error) {
	for chunk := range slices.Chunk(input, size) {
		l.Feed(chunk)
		items, err := drain(l)
		if all = append(all, items...); err != runtimelib.ErrNeedInput {
			return all, err
		}
	}
	l.FeedEnd()
	items, err := drain(l)
	return append(all, items...), err
}

// reloading goes through a snapshot before every step.
type reloading[T any] struct {
	runtimelib.Generator[T]
	fresh func() runtimelib.Generator[T]
}

func (r *reloading[T]) Next() (item T, err error) {
	data, err := r.Generator.(runtimelib.Savable).MarshalBinary()
	r.Generator = r.fresh()
	if err := errors.Join(err, r.Generator.(runtimelib.Savable).UnmarshalBinary(data)); err != nil {
		return item, err
	}
	return r.Generator.Next()
}

func TestTokenThatCannotGrowArrivesAtOnce(t *testing.T) {
	l := NewStatements()
	for _, step := range [][]string{{";", ";"}, {"ab;", "ab", ";"}, {"a"}, {"b;", "ab", ";"}, {"<--"}, {">", "<-->"}} {
		l.Feed([]byte(step[0]))
		expect(t, l, runtimelib.ErrNeedInput, step[1:]...)
	}

	read := NewStatements()
	read.From(io.MultiReader(strings.NewReader(";"), iotest.ErrReader(errors.New("it read on"))))
	if token, err := read.Next(); token != ";" || err != nil {
		t.Errorf("got %q, %v", token, err)
	}
}

// Scanning to the end for each token would take 5e11 steps.
func TestBacktrackingIsLinear(t *testing.T) {
	input := bytes.Repeat([]byte("a"), 1<<20)
	for _, size := range []int{len(input), 4096, 1} {
		got, err := lexChunks(NewBacktracker(), input, size)
		if len(got) != len(input) || err != runtimelib.ErrStopIteration {
			t.Errorf("in chunks of %d: %d tokens, %v", size, len(got), err)
		}
		got, err = lexChunks(NewBacktracker(), append(input, 'b'), size)
		if !slices.Equal(got, []int{len(input) + 1}) || err != runtimelib.ErrStopIteration {
			t.Errorf("one token in chunks of %d: %d tokens, %v", size, len(got), err)
		}
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryIsBounded(t *testing.T) {
	const total, allowed = 8 << 20, 256 << 10
	// Every chunk ends inside a token.
	chunk := []byte("end " + strings.Repeat("x", 90) + "; start")
	for name, step := range map[string]func(*Statements){
		"drained": func(l *Statements) { _, _ = drain(l) },
		// Only the tokens of one chunk are taken, so the lexer never runs dry.
		"kept ahead": func(l *Statements) {
			for range 3 {
				_, _ = l.Next()
			}
		},
	} {
		l, before := NewStatements(), liveHeap()
		l.Feed(chunk)
		for range total / len(chunk) {
			l.Feed(chunk)
			step(l)
		}
		grown := liveHeap() - before
		if data, err := l.MarshalBinary(); grown > allowed || len(data) > 500 || err != nil || l.Offset() < total-1000 {
			t.Errorf("%s: holds %d bytes and saves %d at offset %d, %v", name, grown, len(data), l.Offset(), err)
		}
	}
}

func TestMaxTokenDoesNotDependOnChunks(t *testing.T) {
	const tooLong = "the token at offset 2 is longer than maxToken, 100 bytes"
	x, dashes := strings.Repeat("x", 100), strings.Repeat("-", 99)
	for input, want := range map[string]string{
		"; " + x:                        runtimelib.ErrStopIteration.Error(),
		"; " + x + " " + x + ";":        runtimelib.ErrStopIteration.Error(),
		"; " + x + "x":                  tooLong,
		"; <" + dashes[1:] + ">":        runtimelib.ErrStopIteration.Error(),
		"; <" + dashes + ">":            tooLong,
		"; <" + dashes + ";":            `no rule matches "-" at offset 3`,
		"; <" + dashes + "-;":           tooLong,
		";;" + strings.Repeat(" ", 101): tooLong,
	} {
		for size := 1; size <= len(input); size++ {
			if _, err := lexChunks(NewStatements(), []byte(input), size); err.Error() != want {
				t.Fatalf("%q in chunks of %d: got %v, want %s", input, size, err, want)
			}
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// failingOnce gives "one tw", then err, then "o;".
func failingOnce(err error) io.Reader {
	return io.MultiReader(strings.NewReader("one tw"), readerFunc(func([]byte) (int, error) {
		now := err
		err = io.EOF
		return 0, now
	}), strings.NewReader("o;"))
}

func TestLexingContinuesAfterReadError(t *testing.T) {
	l := NewStatements()
	l.From(failingOnce(io.ErrClosedPipe))
	expect(t, l, io.ErrClosedPipe, "one")
	expect(t, l, runtimelib.ErrStopIteration, "two", ";")

	l = NewStatements()
	l.From(failingOnce(io.ErrClosedPipe))
	var got []string
	for range 2 {
		for token, err := range l.All() {
			got = append(got, fmt.Sprint(token, err))
		}
	}
	if want := []string{"one<nil>", io.ErrClosedPipe.Error(), "two<nil>", ";<nil>"}; !slices.Equal(got, want) {
		t.Errorf("All gave %q, want %q", got, want)
	}
}

func TestReadErrorIsNeverTakenForTheEnd(t *testing.T) {
	for _, cause := range []error{runtimelib.ErrStopIteration, runtimelib.ErrNeedInput, runtimelib.ErrPaused} {
		l := NewStatements()
		l.From(failingOnce(cause))
		if _, err := drain(l); runtimelib.StatusOf(err) == cause {
			t.Errorf("the reader's %v passes for the lexer's own", cause)
		}
		expect(t, l, runtimelib.ErrStopIteration, "two", ";")
	}
	l := NewStatements()
	l.From(readerFunc(func([]byte) (int, error) { return 0, nil }))
	expect(t, l, io.ErrNoProgress)
}

func TestIteratorsAsInput(t *testing.T) {
	input := []byte("one two;")
	for _, r := range []io.ReadCloser{
		runtimelib.ReadBytes(slices.Values(input)),
		runtimelib.ReadChunks(slices.Values([][]byte{nil, input[:5], {}, input[5:]})),
	} {
		l := NewStatements()
		l.From(r)
		expect(t, l, runtimelib.ErrStopIteration, "one", "two", ";")
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestSyntaxErrorIsSticky(t *testing.T) {
	l := NewStatements()
	l.Feed([]byte("ab é"))
	_, err := drain(l)
	if fault := new(runtimelib.SyntaxError); !errors.As(err, &fault) || *fault != (runtimelib.SyntaxError{Offset: 3, Text: "é"}) {
		t.Fatalf("got %v", err)
	}
	expect(t, l, err)
}

func TestParamsStateEnvFragmentsAndEnd(t *testing.T) {
	for _, c := range []struct{ input, want, log string }{
		{"é b\n\"c d\"\n", "[#1:é #1:b #2:c d #3:end at 11 0] " + runtimelib.ErrStopIteration.Error(), "é@0 b@3 "},
		{"", "[#1:end at 0 0] " + runtimelib.ErrStopIteration.Error(), ""},
		{`a "b`, "[#1:a] the quote is not closed", "a@0 "},
		{"a.b", "[#1:a] " + runtimelib.ErrStopIteration.Error(), "a@0 "},
	} {
		var log strings.Builder
		l := NewScript(&log, "#")
		l.DuffKeep()
		l.Feed([]byte(c.input))
		l.FeedEnd()
		got, err := drain(&reloading[string]{l, func() runtimelib.Generator[string] { return NewScript(&log, "") }})
		if fmt.Sprint(got, err) != c.want || log.String() != c.log {
			t.Errorf("%q: got %v %v and the log %q", c.input, got, err, &log)
		}
	}
}

func TestCloneHasTheUnreadInput(t *testing.T) {
	l := NewStatements()
	l.Feed([]byte("one tw"))
	expect(t, l, runtimelib.ErrNeedInput, "one")
	l.Feed([]byte("i"))
	twin, err := l.Clone()
	if err != nil {
		t.Fatal(err)
	}
	l.Feed([]byte("g;"))
	twin.Feed([]byte("n;"))
	expect(t, twin, runtimelib.ErrNeedInput, "twin", ";")
	expect(t, l, runtimelib.ErrNeedInput, "twig", ";")
}

func TestParserIsSavedWithTheUnreadInput(t *testing.T) {
	counts := NewCounts([]string{"a b; c; d e", "f g;;"})
	expect(t, &reloading[int]{counts, func() runtimelib.Generator[int] { return new(Counts) }}, runtimelib.ErrStopIteration, 2, 1, 3, 0)

	expect(t, &reloading[string]{NewDelegate("a b;c"), func() runtimelib.Generator[string] { return new(Delegate) }},
		runtimelib.ErrStopIteration, "a", "b", ";", "c")

	words := NewStatements()
	words.Feed([]byte("a b;c"))
	words.FeedEnd()
	expect(t, &reloading[string]{NewRelay(words), func() runtimelib.Generator[string] { return new(Relay) }},
		runtimelib.ErrStopIteration, "a", "b", ";", "c")
}

func TestOwnSnapshotLeavesOutTheCallersChunk(t *testing.T) {
	l := NewStatements()
	l.Feed(bytes.Repeat([]byte("ab;"), 1000))
	if _, err := l.Next(); err != nil {
		t.Fatal(err)
	}
	_, cloneErr := l.Clone()
	data, err := l.MarshalBinary()
	if len(data) > 50 || l.Offset() != 2 || errors.Join(cloneErr, err) != nil {
		t.Errorf("%d bytes at offset %d, %v, %v", len(data), l.Offset(), cloneErr, err)
	}
}
