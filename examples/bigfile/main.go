// Command bigfile counts the lines and words of a large file, and takes its CRC-32.
// Stop it with Ctrl-C, or kill it, and run it again: it goes on from its last save.
//
//	go run ./examples/bigfile FILE
//
// With no file it makes one, interrupts itself half way through, and goes on.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/duffgen/duffgen/runtimelib/checkpoint"
)

func main() {
	log.SetFlags(0)
	dir := flag.String("dir", "bigfile.state", "the `folder` for checkpoints")
	restart := flag.Bool("restart", false, "drop the file's checkpoint, and count from the start")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	var err error
	switch flag.NArg() {
	case 0:
		err = demonstrate(ctx)
	case 1:
		err = report(ctx, *dir, flag.Arg(0), *restart, showProgress)
	default:
		log.Fatal("usage: bigfile [-dir folder] [-restart] [file]")
	}
	switch {
	case errors.Is(err, context.Canceled) && flag.NArg() == 1:
		log.Fatalf("%v\nRun it again to go on.", err)
	case errors.Is(err, errChanged):
		log.Fatalf("%v\nRun it with -restart to count it as it is now.", err)
	case err != nil:
		log.Fatal(err)
	}
}

// report prints the totals of the file at path.
func report(ctx context.Context, dir, path string, restart bool, show func(Position)) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	store, err := checkpoint.OpenDir(dir)
	if err != nil {
		return err
	}
	if restart {
		if err := checkpoint.Delete(ctx, store, path); err != nil {
			return err
		}
	}
	totals, err := count(ctx, store, path, show)
	fmt.Fprintln(os.Stderr) // ends the line of progress
	if err != nil {
		return err
	}
	fmt.Printf("%d lines, %d words, %d bytes, CRC-32 %08x\n", totals.Lines, totals.Words, totals.Bytes, totals.CRC)
	// A finished job would give these totals for ever, even if the file changed.
	return checkpoint.Delete(ctx, store, path)
}

func count(ctx context.Context, store checkpoint.Store, path string, show func(Position)) (Totals, error) {
	g := NewCount(path)
	err := checkpoint.Run(ctx, store, path, g, func(_ uint64, at Position) error {
		show(at)
		return nil
	}, checkpoint.Every(100))
	return g.Result(), err
}

func showProgress(at Position) {
	fmt.Fprintf(os.Stderr, "\r%3d%%  %d of %d MiB", 100*at.Done/at.Size, at.Done>>20, at.Size>>20)
}

func demonstrate(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "bigfile")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	const line, lines = "the quick brown fox jumps over the lazy dog\n", 1_000_000
	path := filepath.Join(dir, "sample.txt")
	if err := os.WriteFile(path, bytes.Repeat([]byte(line), lines), 0o600); err != nil {
		return err
	}
	fmt.Printf("No file was named, so here is one of %d lines of 9 words.\n", lines)

	firstHalf, interrupt := context.WithCancel(ctx)
	defer interrupt()
	err = report(firstHalf, dir, path, false, func(at Position) {
		if showProgress(at); at.Done >= at.Size/2 {
			interrupt()
		}
	})
	if !errors.Is(err, context.Canceled) {
		return err
	}
	fmt.Printf("%v\nGoing on from the checkpoint, with the file opened again.\n", err)
	return report(ctx, dir, path, false, showProgress)
}
