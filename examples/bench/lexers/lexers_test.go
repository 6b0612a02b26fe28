package lexers

import (
	"bytes"
	"slices"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

// A digest stands for a sequence of tokens.
type digest struct{ tokens, sum int }

func (d *digest) add(token Token) { d.tokens, d.sum = d.tokens+1, d.sum+len(token.Text)<<token.Kind }

func (in input) newLexer() runtimelib.Lexer[Token] {
	switch in.lexer {
	case "JSON":
		return NewJSON()
	case "GoSource":
		return NewGoSource()
	case "Log":
		return NewLog()
	case "CSV":
		return NewCSV()
	case "HTTP":
		return NewHTTP()
	}
	panic("no lexer " + in.lexer)
}

var batch = make([]Token, 256)

// drain adds the tokens that l has to sum, which is a local here as in every other way.
func drain(l runtimelib.Lexer[Token], sum digest) (_ digest, err error) {
	for n := 0; err == nil; {
		n, err = l.Fill(batch)
		for _, token := range batch[:n] {
			sum.add(token)
		}
	}
	return sum, err
}

func fill(in input, chunkSize int) (sum digest) {
	l := in.newLexer()
	for chunk := range slices.Chunk(in.text, chunkSize) {
		l.Feed(chunk)
		sum, _ = drain(l, sum) // a failure is sticky
	}
	l.FeedEnd()
	sum, err := drain(l, sum)
	runtimelib.MustEnd(err)
	return sum
}

func byChunks(size int) func(input) digest { return func(in input) digest { return fill(in, size) } }

func byReader(in input) (sum digest) {
	l := in.newLexer()
	l.From(bytes.NewReader(in.text))
	sum, err := drain(l, sum)
	runtimelib.MustEnd(err)
	return sum
}

// byNext and byAll spell out each lexer, so that the calls are direct, as a user's are.
func byNext(in input) (sum digest) {
	switch in.lexer {
	case "JSON":
		l := NewJSON()
		l.Feed(in.text)
		l.FeedEnd()
		for token, err := l.Next(); err == nil; token, err = l.Next() {
			sum.add(token)
		}
	case "GoSource":
		l := NewGoSource()
		l.Feed(in.text)
		l.FeedEnd()
		for token, err := l.Next(); err == nil; token, err = l.Next() {
			sum.add(token)
		}
	case "Log":
		l := NewLog()
		l.Feed(in.text)
		l.FeedEnd()
		for token, err := l.Next(); err == nil; token, err = l.Next() {
			sum.add(token)
		}
	case "CSV":
		l := NewCSV()
		l.Feed(in.text)
		l.FeedEnd()
		for token, err := l.Next(); err == nil; token, err = l.Next() {
			sum.add(token)
		}
	case "HTTP":
		l := NewHTTP()
		l.Feed(in.text)
		l.FeedEnd()
		for token, err := l.Next(); err == nil; token, err = l.Next() {
			sum.add(token)
		}
	}
	return sum
}

func byAll(in input) (sum digest) {
	switch in.lexer {
	case "CSV":
		l := NewCSV()
		l.Feed(in.text)
		l.FeedEnd()
		for token, err := range l.All() {
			if err != nil {
				break
			}
			sum.add(token)
		}
	case "HTTP":
		l := NewHTTP()
		l.Feed(in.text)
		l.FeedEnd()
		for token, err := range l.All() {
			if err != nil {
				break
			}
			sum.add(token)
		}
	}
	return sum
}

type way struct {
	name string
	run  func(input) digest
}

// Every input is timed by ways, and the formats by otherWays too.
var (
	ways      = []way{{"Fill", byChunks(1 << 30)}, {"Chunks", byChunks(4 << 10)}, {"Next", byNext}}
	otherWays = []way{{"All", byAll}, {"Reader", byReader}, {"Chunks64", byChunks(64)}, {"Chunks1", byChunks(1)}}
)

func TestEveryWayGivesTheSameTokens(t *testing.T) {
	check := func(inputs []input, ways []way) {
		for _, in := range inputs {
			want := byNext(in)
			for _, way := range ways {
				if got := way.run(in); got != want || got.tokens == 0 {
					t.Errorf("%s by %s: got %v, want %v", in.name, way.name, got, want)
				}
			}
		}
	}
	check(corpora(), ways)
	check(append(formats(), csvLine), slices.Concat(ways, otherWays))
}

func TestNoTokenAllocates(t *testing.T) {
	for _, in := range slices.Concat(corpora(), formats()) {
		for _, way := range ways {
			// The lexer itself, and room for what crosses chunks.
			if got, limit := testing.AllocsPerRun(1, func() { way.run(in) }), 3+len(in.text)/(20<<10); int(got) > limit {
				t.Errorf("%s by %s: %v allocations, want at most %d", in.name, way.name, got, limit)
			}
		}
	}
}

func benchmark(b *testing.B, inputs []input, ways []way) {
	for _, in := range inputs {
		for _, way := range ways {
			b.Run(in.name+"/"+way.name, func(b *testing.B) {
				b.SetBytes(int64(len(in.text)))
				for b.Loop() {
					way.run(in)
				}
			})
		}
	}
}

func BenchmarkLex(b *testing.B) { benchmark(b, corpora(), ways) }

func BenchmarkLexHeldOut(b *testing.B) {
	benchmark(b, append(formats(), csvLine), slices.Concat(ways, otherWays))
}
