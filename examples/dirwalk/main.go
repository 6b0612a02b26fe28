// Command dirwalk prints the next few paths of a directory tree. It keeps its
// place in a file, so the next run goes on where this one stopped.
//
//	dirwalk [-n COUNT] [-state FILE] DIR
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"

	"github.com/duffgen/duffgen/examples/dirwalk/walk"
	"github.com/duffgen/duffgen/internal/atomicfile"
	"github.com/duffgen/duffgen/runtimelib"
)

func main() {
	log.SetFlags(0)
	count := flag.Int("n", 10, "print this `many` paths")
	state := flag.String("state", "dirwalk.state", "keep the place in this `file`; delete it to start again")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: dirwalk [-n COUNT] [-state FILE] DIR")
	}
	if err := advance(os.DirFS(flag.Arg(0)), *state, *count); err != nil {
		log.Fatal(err)
	}
}

func advance(fsys fs.FS, state string, count int) error {
	g, err := load(fsys, state)
	if err != nil {
		return fmt.Errorf("resuming from %s: %w", state, err)
	}
	for range count {
		entry, err := g.Next()
		if errors.Is(err, runtimelib.ErrStopIteration) {
			log.Printf("the walk is finished; delete %s to start again", state)
			break
		}
		if err != nil {
			return err
		}
		fmt.Println(entry.Path)
	}
	snapshot, err := g.MarshalBinary()
	if err != nil {
		return err
	}
	return atomicfile.Write(state, snapshot)
}

// load returns the saved walk, or a new one. The file system is an env param:
// it is not in the snapshot, and each process supplies its own.
func load(fsys fs.FS, state string) (*walk.Tree, error) {
	snapshot, err := os.ReadFile(state)
	if errors.Is(err, fs.ErrNotExist) {
		return walk.NewTree(fsys, "."), nil
	}
	if err != nil {
		return nil, err
	}
	return walk.RestoreTree(fsys, snapshot)
}
