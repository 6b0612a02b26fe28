package lexers

import (
	"fmt"
	"go/build"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
)

// An input is text for one of the lexers. A NUL follows it, within its capacity.
type input struct {
	name, lexer string
	text        []byte
}

func newInput(name, lexer string, text []byte) input {
	return input{name, lexer, append(text, 0)[:len(text)]}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// corpora are the JSON corpora and some of the source that ship with Go, and a
// made-up log.
func corpora() (all []input) {
	add := func(name, lexer string, text []byte) { all = append(all, newInput(name, lexer, text)) }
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

// formats are made-up inputs for the lexers that the compiler was not tuned on.
func formats() []input {
	return []input{newInput("csv", "CSV", csvRows(10_000)), newInput("http", "HTTP", requests(3_000))}
}

// csvLine is so short that making the lexer counts.
var csvLine = newInput("line", "CSV", []byte(`1042,Oslo,"Hansen, Kari",19.95,shipped`+"\r\n"))

// newDice returns seeded numbers, and a choice among the parts of a list.
func newDice() (random *rand.Rand, pick func(list string) string) {
	random = rand.New(rand.NewPCG(1, 2))
	return random, func(list string) string { words := strings.Split(list, "|"); return words[random.IntN(len(words))] }
}

func logLines(n int) (text []byte) {
	random, pick := newDice()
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

func csvRows(n int) (text []byte) {
	random, pick := newDice()
	for row := range n {
		text = fmt.Appendf(text, "%d,2026-%02d-%02d,%s,%s,%d,%.2f,%s,%s\r\n", row, 1+random.IntN(12), 1+random.IntN(28),
			pick("Oslo|São Paulo|Kraków|New York|Nairobi|東京"), pick(`"Hansen, Kari"|Li Wei|"O'Neil, Pat"|Amara Okafor`),
			random.IntN(40), 300*random.NormFloat64(), pick("shipped|shipped|returned|open"),
			pick(`|||leave at the door|"the ""large"" one, in blue"|221B Baker Street`))
	}
	return text
}

func requests(n int) (text []byte) {
	random, pick := newDice()
	for range n {
		text = fmt.Appendf(text, "%s %s%d HTTP/1.1\r\nHost: %s\r\n", pick("GET|GET|GET|POST|PUT"),
			pick("/v1/orders/|/static/img/product-|/search?q=red+shoes&page="), random.IntN(100_000), pick("example.com|api.example.org"))
		for range 3 + random.IntN(7) {
			text = fmt.Appendf(text, "%s\r\n", pick("User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0|"+
				"Accept: */*|Accept-Encoding: gzip, deflate, br|Accept-Language: en-GB,en;q=0.7|Connection: keep-alive|Cache-Control: no-cache|"+
				"content-type: application/json|Content-Length: 348|Cookie: theme=dark; visit=8f14e45fceea167a|X-Request-Id: 7d793037|Referer: https://example.com/"))
		}
		text = append(text, "\r\n"...)
	}
	return text
}
