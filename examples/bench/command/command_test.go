// Package command times duffgen run from start to exit, with its program already built,
// beside a program written by hand.
package command

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

var generators = []string{"Ints", "Rows", "Replies", "Words"}

// A program prints the first n items of a generator.
type program func(generator string, n int, out io.Writer)

func programs(tb testing.TB) (duffgen, byHand program) {
	dir := tb.TempDir()
	run := func(stdin string, out io.Writer, args ...string) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), out, os.Stderr
		if err := cmd.Run(); err != nil {
			tb.Fatal(args, err)
		}
	}
	own, peer := filepath.Join(dir, "duffgen.exe"), filepath.Join(dir, "peer.exe")
	run("", nil, "go", "-C", "../../..", "build", "-o", own, "./cmd/duffgen")
	run("", nil, "go", "build", "-o", peer, "./peer")
	input := func(generator string, n int) string {
		return strings.Repeat(map[string]string{"Replies": "123\n", "Words": "word "}[generator], n)
	}
	duffgen = func(generator string, n int, out io.Writer) {
		run(input(generator, n), out, own, "run", "testdata/items.duff.yaml", "-g", generator, "-n", strconv.Itoa(n))
	}
	return duffgen, func(generator string, n int, out io.Writer) {
		run(input(generator, n), out, peer, generator, strconv.Itoa(n))
	}
}

func TestBothPrintTheSame(t *testing.T) {
	duffgen, byHand := programs(t)
	for _, generator := range generators {
		var got, want bytes.Buffer
		duffgen(generator, 100, &got)
		if byHand(generator, 100, &want); got.String() != want.String() {
			t.Errorf("%s: got\n%s\nwant\n%s", generator, &got, &want)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	duffgen, byHand := programs(b)
	for _, generator := range generators {
		duffgen(generator, 1, nil) // builds it
		for _, n := range []int{10, 1_000_000} {
			for i, run := range []program{duffgen, byHand} {
				b.Run(generator+"/"+strconv.Itoa(n)+"/"+[]string{"Command", "ByHand"}[i], func(b *testing.B) {
					for b.Loop() {
						run(generator, n, nil)
					}
				})
			}
		}
	}
}
