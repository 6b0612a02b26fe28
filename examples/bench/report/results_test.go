package main

import (
	"strings"
	"testing"
)

func TestMediansAndRatios(t *testing.T) {
	got := parse(`cpu: Some CPU
BenchmarkWork/Peer-2   	 100	 90.0 ns/op	  0 B/op	 0 allocs/op
BenchmarkWork/10/Ours-2	 100	 5.00 ns/op	 20.00 bytes	 0 B/op	 1 allocs/op
BenchmarkWork/Peer-2   	 100	 900 ns/op	  0 B/op	 0 allocs/op
BenchmarkWork/10/Ours-2	 100	 4.00 ns/op	 20.00 bytes	 0 B/op	 1 allocs/op
BenchmarkWork/Peer-2   	 100	 100 ns/op	  0 B/op	 0 allocs/op
BenchmarkWork/10/Ours-2	 100	 6.00 ns/op	 20.00 bytes	 0 B/op	 1 allocs/op
PASS
`).markdown([]ratio{
		{over: "Work/Peer", under: "Work/10/Ours", atLeast: 15},
		{over: "Work/Peer", under: "Work/10/Ours", atMost: 1.1},
		{over: "Work/Absent", under: "Work/10/Ours"},
	})
	for _, want := range []string{
		"3 interleaved rounds on Some CPU",
		"| Work/Peer | Work/10/Ours | 20.00 | at least 15 |",
		"| 20.00 | at most 1.1: **missed** |",
		"| Work/10/Ours | 5.00 | 1 | 20 |",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if strings.Contains(got, "Absent") {
		t.Errorf("a benchmark that did not run is in:\n%s", got)
	}
}

func TestGeometricMean(t *testing.T) {
	got := parse(`BenchmarkLex/a/Peer 1 80 ns/op
BenchmarkLex/a/Ours 1 10 ns/op
BenchmarkLex/b/Peer 1 10 ns/op
BenchmarkLex/b/Ours 1 20 ns/op
`).rows(ratio{over: "Lex/*/Peer", under: "Lex/*/Ours", atLeast: 1, meanAtLeast: 1.5})
	want := "| Lex/a/Peer | Lex/a/Ours | 8.00 | at least 1 |\n" +
		"| Lex/b/Peer | Lex/b/Ours | 0.50 | at least 1: **missed** |\n" +
		"| Geometric mean: `Lex/*/Peer` | `Lex/*/Ours` | 2.00 | at least 1.5 |\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
