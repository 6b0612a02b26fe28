// Command queens counts the solutions of the n queens puzzle by backtracking, and
// saves the search, call stack and all, after each step. Kill it and run it
// again: it loses one step at most.
//
//	go run ./examples/queens -n 14
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/duffgen/duffgen/runtimelib"
)

func main() {
	n := flag.Int("n", 13, "the `size` of the board")
	fuel := flag.Int("fuel", 10_000_000, "the `units` of work between saves")
	dir := flag.String("dir", ".", "the `folder` for the saved search")
	flag.Parse()
	if *n < 1 || *fuel < 1 {
		log.Fatal("-n and -fuel must be positive")
	}
	if err := search(*n, *fuel, filepath.Join(*dir, fmt.Sprintf("queens%d.state", *n))); err != nil {
		log.Fatal(err)
	}
}

func search(n, fuel int, path string) error {
	g, err := start(n, path)
	if err != nil {
		return err
	}
	for step := 1; ; step++ {
		g.SetFuel(fuel)
		if _, err := g.Next(); errors.Is(err, runtimelib.ErrStopIteration) {
			fmt.Printf("%d queens: %d solutions\n", n, g.Result())
			return os.RemoveAll(path)
		} else if !errors.Is(err, runtimelib.ErrPaused) {
			return err
		}
		snapshot, err := g.MarshalBinary()
		if err != nil {
			return err
		}
		// By way of a rename, so that a kill cannot leave half a file.
		if err := os.WriteFile(path+".new", snapshot, 0o666); err != nil {
			return err
		}
		if err := os.Rename(path+".new", path); err != nil {
			return err
		}
		fmt.Printf("step %d: saved %d bytes\n", step, len(snapshot))
	}
}

func start(n int, path string) (*Search, error) {
	snapshot, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return NewSearch(n), nil
	} else if err != nil {
		return nil, err
	}
	fmt.Println("continuing from", path)
	return RestoreSearch(snapshot)
}
