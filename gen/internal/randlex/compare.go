package randlex

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing/iotest"

	"github.com/duffgen/duffgen/runtimelib"
)

// A Lexer is what a RuleSet compiles to.
type Lexer interface {
	runtimelib.Lexer[Token]
	runtimelib.Savable
	DuffKeep()
}

// Compare gives inputs to lexers of set in every way, and returns the first
// difference from the reference.
func Compare(set RuleSet, fresh func() Lexer, inputs int) error {
	d, oracle := dice{rand.New(rand.NewPCG(set.Seed, 1))}, newReference(set)
	check := func(input []byte, ways []way) error {
		var want []string
		for _, way := range ways {
			// A batch of none stands for Next.
			for _, batch := range []int{0, 1 + d.IntN(8)} {
				r := &run{Lexer: fresh(), fresh: fresh, input: input, batch: make([]Token, batch), tooLong: -1}
				r.guard(way.run)
				if want == nil {
					want = oracle.lex(input, r.tooLong)
				}
				if !slices.Equal(r.events, want) {
					return fmt.Errorf("%s, in batches of %d, on %q\n got %s\nwant %s\n%s",
						way.name, batch, input, strings.Join(r.events, " "), strings.Join(want, " "), set.YAML())
				}
			}
		}
		return nil
	}
	for range inputs {
		input := d.input(set)
		if err := check(input, ways(d, input)); err != nil {
			return err
		}
	}
	for _, input := range d.brokenRuns(oracle) {
		if err := check(input, ways(d, input)[:1]); err != nil {
			return err
		}
	}
	return nil
}

type way struct {
	name string
	run  func(*run)
}

func ways(d dice, input []byte) []way {
	whole, one, some := func() int { return len(input) }, func() int { return 1 }, func() int { return 1 + d.IntN(1+d.IntN(70)) }
	always, sometimes := func() bool { return true }, func() bool { return d.oneIn(3) }
	list := []way{
		{"whole and ended", func(r *run) { r.feed(len(input)); r.FeedEnd(); r.finish(whole) }},
		{"whole", func(r *run) { r.finish(whole) }},
		{"by bytes", func(r *run) { r.finish(one) }},
		{"by chunks", func(r *run) { r.finish(some) }},
		{"queued", func(r *run) { r.queue(d, some) }},
		{"restored at every byte", func(r *run) { r.restores = always; r.finish(one) }},
		{"restored at every token", func(r *run) { r.restores = always; r.finish(whole) }},
		{"restored, by chunks", func(r *run) { r.restores = sometimes; r.finish(some) }},
		{"restored, queued", func(r *run) { r.restores = sometimes; r.queue(d, some) }},
		{"restored, queued and kept", func(r *run) { r.restores, r.kept = sometimes, true; r.DuffKeep(); r.queue(d, some) }},
		{"read", func(r *run) { r.read(iotest.HalfReader) }},
		{"read by bytes", func(r *run) { r.read(iotest.OneByteReader) }},
		{"read with an early EOF", func(r *run) { r.read(iotest.DataErrReader) }},
		{"read with errors", func(r *run) { r.read(func(in io.Reader) io.Reader { return flaky{in, d, r} }) }},
		{"restored, read", func(r *run) { r.restores = sometimes; r.read(iotest.DataErrReader) }},
		{"restored, read by bytes", func(r *run) { r.restores = sometimes; r.read(iotest.OneByteReader) }},
	}
	for at := range input {
		list = append(list,
			way{fmt.Sprint("split at ", at), func(r *run) { r.feed(at); r.drain(); r.finish(whole) }},
			way{fmt.Sprint("restored at ", at), func(r *run) { r.feed(at); r.drain(); r.restore(); r.finish(whole) }})
	}
	return list
}

// A run is one lexer's pass over an input.
type run struct {
	Lexer
	fresh func() Lexer
	input []byte
	batch []Token
	// restores says whether to go through a snapshot after a step.
	restores func() bool
	kept     bool

	fed int
	// lent are the chunks that the lexer may still refer to.
	lent [][]byte
	// unreported counts the errors of the reader that have yet to come out.
	unreported int

	events  []string
	done    bool
	tooLong int64
}

func (r *run) guard(way func(*run)) {
	defer func() {
		if p := recover(); p != nil {
			r.events = append(r.events, fmt.Sprint("panic: ", p))
		}
	}()
	way(r)
}

func (r *run) feed(n int) {
	chunk := slices.Clone(r.input[r.fed:min(r.fed+n, len(r.input))])
	r.Feed(chunk)
	r.fed, r.lent = r.fed+len(chunk), append(r.lent, chunk)
}

// reclaim overwrites the chunks, as a caller that reuses its buffer does.
func (r *run) reclaim() {
	for _, chunk := range r.lent {
		for i := range chunk {
			chunk[i] ^= 0x55
		}
	}
	r.lent = nil
}

// step takes a token or a batch, and reports whether the lexer needs input.
func (r *run) step() (starved bool) {
	var tokens []Token
	var err error
	if len(r.batch) > 0 {
		var n int
		n, err = r.Fill(r.batch)
		tokens = r.batch[:n]
	} else if token, nextErr := r.Next(); nextErr == nil {
		tokens = []Token{token}
	} else {
		err = nextErr
	}
	for _, token := range tokens {
		r.events = append(r.events, token.String())
	}
	switch {
	case err == nil:
	case errors.Is(err, errFlaky):
		r.unreported--
	case errors.Is(err, runtimelib.ErrNeedInput):
		r.reclaim()
		starved = true
	default:
		r.events, r.done = append(r.events, err.Error()), true
		if size := new(runtimelib.TokenSizeError); errors.As(err, &size) {
			r.tooLong = size.Offset
		}
	}
	if r.restores != nil && r.restores() {
		r.restore()
	}
	return starved
}

func (r *run) drain() {
	for !r.done && !r.step() {
	}
}

func (r *run) restore() {
	if r.done {
		return
	}
	snapshot, err := r.MarshalBinary()
	offset := r.Offset()
	r.reclaim()
	r.Lexer = r.fresh()
	if err := errors.Join(err, r.UnmarshalBinary(snapshot)); err != nil {
		panic(err)
	}
	if r.Offset() != offset || r.kept && offset != int64(r.fed) {
		panic(fmt.Sprintf("Offset is %d before saving and %d after, with %d bytes fed", offset, r.Offset(), r.fed))
	}
	if r.fed = int(offset); r.kept {
		r.DuffKeep()
	}
}

// supply feeds a chunk, or the end if there is none.
func (r *run) supply(size func() int) {
	if r.fed == len(r.input) {
		r.FeedEnd()
	} else {
		r.feed(size())
	}
}

// finish feeds the lexer only when it asks.
func (r *run) finish(size func() int) {
	for r.drain(); !r.done; r.drain() {
		r.supply(size)
	}
}

// queue feeds it whether it has asked or not.
func (r *run) queue(d dice, size func() int) {
	for !r.done {
		if d.oneIn(2) {
			r.supply(size)
		} else {
			r.step()
		}
	}
}

func (r *run) read(wrap func(io.Reader) io.Reader) {
	for reading := Lexer(nil); !r.done; {
		if reading != r.Lexer {
			reading = r.Lexer
			r.From(wrap(bytes.NewReader(r.input[r.fed:])))
		}
		if r.step() {
			panic("it needs input although it has a reader")
		}
	}
	// One that came with the bytes at which lexing failed never has its turn.
	if r.unreported < 0 || r.unreported > 1 {
		panic(fmt.Sprint(r.unreported, " errors of the reader went unreported"))
	}
}

var errFlaky = errors.New("flaky")

// flaky reads little or nothing, and often fails as well.
type flaky struct {
	io.Reader
	dice
	run *run
}

func (f flaky) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p[:f.IntN(12)])
	if err == nil && f.oneIn(2) {
		f.run.unreported++
		return n, errFlaky
	}
	return n, err
}
