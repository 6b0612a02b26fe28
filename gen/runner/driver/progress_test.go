package driver

import (
	"io"
	"strings"
	"testing"
	"time"
)

// onScreen returns what a terminal shows of text.
func onScreen(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		shown := ""
		for pass := range strings.SplitSeq(line, "\r") {
			shown = pass + shown[min(len(pass), len(shown)):]
		}
		lines = append(lines, strings.TrimRight(shown, " "))
	}
	return strings.Join(lines, "\n")
}

func TestProgressSharesATerminalWithItems(t *testing.T) {
	var terminal strings.Builder
	p := &progress{terminal: &terminal}
	expect := func(want string) {
		t.Helper()
		if got := onScreen(terminal.String()); got != want {
			t.Errorf("the screen shows %q, want %q", got, want)
		}
	}
	start := time.Unix(0, 0)
	p.show(start, "Job", 1, 59*time.Minute)
	p.show(start.Add(time.Millisecond), "Job", 2, 59*time.Minute)
	expect("Job: step 1, 59m0s")
	p.show(start.Add(time.Second), "Job", 3, 0)
	expect("Job: step 3, 0s")
	if _, err := io.WriteString(sharedScreen{p, &terminal}, "7\n"); err != nil {
		t.Fatal(err)
	}
	p.show(start.Add(2*time.Second), "Job", 4, time.Second)
	expect("7\nJob: step 4, 1s")
	p.erase()
	expect("7\n")
}
