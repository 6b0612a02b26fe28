package lexers

import (
	"fmt"
	"go/build"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/duffgen/duffgen/runtimelib"
)

// An input is text for one of the lexers. A NUL follows it, within its capacity.
type input struct {
	name, lexer string
	text        []byte
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// inputs are the JSON corpora and some of the source that ship with Go, and a
// made-up log.
func inputs() (all []input) {
	add := func(name, lexer string, text []byte) {
		all = append(all, input{name, lexer, append(text, 0)[:len(text)]})
	}
	source := filepath.Join(build.Default.GOROOT, "src")
	decoder := must(zstd.NewReader(nil))
	defer decoder.Close()
	for _, path := range must(filepath.Glob(filepath.Join(source, "encoding/json/internal/jsontest/testdata/*.zst"))) {
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		add(name, "JSON", must(decoder.DecodeAll(must(os.ReadFile(path)), nil)))
	}
	for _, pkg := range []string{"go/types", "net/http"} {
		var text []byte
		for _, path := range must(filepath.Glob(filepath.Join(source, pkg, "*.go"))) {
			text = append(text, must(os.ReadFile(path))...)
		}
		add(strings.ReplaceAll(pkg, "/", "_"), "GoSource", text)
	}
	add("log", "Log", logLines(10_000))
	return all
}

func logLines(n int) (text []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(list string) string { words := strings.Split(list, "|"); return words[random.IntN(len(words))] }
	at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for range n {
		at = at.Add(time.Duration(random.IntN(5000)) * time.Millisecond)
		text = fmt.Appendf(text, "%s %s [%s] client=%d.%d.%d.%d method=%s path=%s/%d status=%s took=%.3f msg=%q\n",
			at.Format("2006-01-02T15:04:05.000Z"), pick("INFO|INFO|INFO|DEBUG|WARN|ERROR"), pick("api|billing-worker|auth|edge.cache"),
			random.IntN(256), random.IntN(256), random.IntN(256), random.IntN(256), pick("GET|GET|POST|DELETE"),
			pick("/v1/orders|/v1/users/profile|/static/app.js|/healthz"), random.IntN(100_000), pick("200|200|204|404|503"), random.ExpFloat64(),
			pick("ok|request served from cache|upstream timed out after 3 attempts|user \"root\" is not allowed here"))
	}
	return text
}

// A digest stands for a sequence of tokens.
type digest struct{ tokens, sum int }

func (d *digest) add(token Token) { d.tokens, d.sum = d.tokens+1, d.sum+len(token.Text)<<token.Kind }

func (in input) newLexer() runtimelib.Lexer[Token] {
	switch in.lexer {
	case "JSON":
		return NewJSON()
	case "GoSource":
		return NewGoSource()
	}
	return NewLog()
}

func fed[L runtimelib.Lexer[Token]](l L, in input) L {
	l.Feed(in.text)
	l.FeedEnd()
	return l
}

var batch = make([]Token, 256)

func fill(in input, chunkSize int) (sum digest) {
	l := in.newLexer()
	drain := func() (err error) {
		for n := 0; err == nil; {
			n, err = l.Fill(batch)
			for _, token := range batch[:n] {
				sum.add(token)
			}
		}
		return err
	}
	for chunk := range slices.Chunk(in.text, chunkSize) {
		l.Feed(chunk)
		_ = drain() // a failure is sticky
	}
	l.FeedEnd()
	runtimelib.MustEnd(drain())
	return sum
}

type way struct {
	name string
	run  func(input) digest
}

var ways = []way{
	{"Fill", func(in input) digest { return fill(in, len(in.text)) }},
	{"Chunks", func(in input) digest { return fill(in, 4<<10) }},
	{"Next", func(in input) (sum digest) {
		switch in.lexer {
		case "JSON":
			l := fed(NewJSON(), in)
			for token, err := l.Next(); err == nil; token, err = l.Next() {
				sum.add(token)
			}
		case "GoSource":
			l := fed(NewGoSource(), in)
			for token, err := l.Next(); err == nil; token, err = l.Next() {
				sum.add(token)
			}
		default:
			l := fed(NewLog(), in)
			for token, err := l.Next(); err == nil; token, err = l.Next() {
				sum.add(token)
			}
		}
		return sum
	}},
}

func TestEveryWayGivesTheSameTokens(t *testing.T) {
	for _, in := range inputs() {
		want := ways[0].run(in)
		for _, way := range ways {
			var got digest
			allocations := testing.AllocsPerRun(1, func() { got = way.run(in) })
			if got != want || got.tokens == 0 {
				t.Errorf("%s by %s: got %v, want %v", in.name, way.name, got, want)
			}
			// The lexer itself, and room for what crosses chunks.
			if limit := 3 + len(in.text)/(20<<10); int(allocations) > limit {
				t.Errorf("%s by %s: %v allocations for %d tokens", in.name, way.name, allocations, got.tokens)
			}
		}
	}
}

func BenchmarkLex(b *testing.B) {
	for _, in := range inputs() {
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
