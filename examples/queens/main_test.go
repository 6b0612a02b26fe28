package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

const asProgram = "QUEENS_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

func TestKnownCountsWhenRestoredAtEveryUnit(t *testing.T) {
	for n, want := range []int{1, 1, 0, 0, 2, 10, 4, 40, 92} {
		g := NewSearch(n)
		var err error = runtimelib.ErrPaused
		for errors.Is(err, runtimelib.ErrPaused) {
			if g, err = g.Clone(); err != nil {
				t.Fatal(err)
			}
			g.SetFuel(1)
			_, err = g.Next()
		}
		if !errors.Is(err, runtimelib.ErrStopIteration) || g.Result() != want {
			t.Errorf("%d queens: got %d, %v; want %d", n, g.Result(), err, want)
		}
	}
}

func TestAKilledSearchIsResumed(t *testing.T) {
	t.Setenv(asProgram, "1")
	dir := t.TempDir()
	queens := func(fuel string) *exec.Cmd { return exec.Command(os.Args[0], "-n", "10", "-dir", dir, "-fuel", fuel) }
	for range 3 {
		// On this little fuel it would fill the pipe, and wait, long before its end.
		cmd := queens("5")
		out, err := cmd.StdoutPipe()
		if err := errors.Join(err, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if strings.HasPrefix(lines.Text(), "step 10:") {
				break
			}
		}
		if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
			t.Fatalf("the search was not killed: %v", err)
		}
	}
	out, err := queens("100000").CombinedOutput()
	if text := string(out); err != nil || !strings.HasPrefix(text, "continuing from") || !strings.HasSuffix(text, "10 queens: 724 solutions\n") {
		t.Errorf("%v\n%s", err, out)
	}
}
