package main

import (
	"math"
	"strings"
	"testing"
)

const output = `pkg: example.com/work
cpu: Some CPU
BenchmarkLex/a/Peer-2   	 100	 70.0 ns/op	  0 B/op	 0 allocs/op
BenchmarkLex/a/Peer-2   	 100	 900 ns/op	  0 B/op	 0 allocs/op
BenchmarkLex/a/Peer-2   	 100	 80 ns/op	  0 B/op	 0 allocs/op
BenchmarkLex/a/Ours-2	 100	 7.00 ns/op	 20.00 bytes
BenchmarkLex/a/Ours-2	 100	 112.5 ns/op	 20.00 bytes
BenchmarkLex/a/Ours-2	 100	 40.00 ns/op	 20.00 bytes
BenchmarkLex/b/Peer 1 10 ns/op
BenchmarkLex/b/Ours 1 20 ns/op
pkg: example.com/other
BenchmarkLex/a/Ours 1 1 ns/op
PASS
`

func TestMediansOfRatios(t *testing.T) {
	r := parse(output)
	for _, c := range []struct {
		over, under string
		want        float64
	}{
		{"work.Lex/a/Peer", "work.Lex/a/Ours", 8}, // of 10, 8 and 2
		{"work.Lex/a/Peer", "other.Lex/a/Ours", 70},
		{"work.Lex/*/Peer", "work.Lex/*/Ours", 2}, // of 8 and a half
	} {
		if got, err := r.ratio(c.over, c.under); err != nil || math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s over %s: got %v, %v; want %v", c.over, c.under, got, err, c.want)
		}
	}
	if got, err := r.median("work.Lex/a/Ours", "bytes"); got != 20 || r.cpu != "Some CPU" {
		t.Errorf("got %v bytes on %q, %v", got, r.cpu, err)
	}
}

func TestThePageIsNotWrittenWithAFigureMissing(t *testing.T) {
	if _, err := render(parse(output)); err == nil || !strings.Contains(err.Error(), "no benchmark") {
		t.Errorf("got %v", err)
	}
}

func TestFigures(t *testing.T) {
	for ns, want := range map[float64]string{0.684: "0.68 ns", 7.94: "7.9 ns", 336_400: "336 µs", 999_700: "1.00 ms", 21e9: "21 s"} {
		if got := duration(ns); got != want {
			t.Errorf("%v: got %q, want %q", ns, got, want)
		}
	}
}
