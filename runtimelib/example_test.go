package runtimelib_test

import (
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/duffgen/duffgen/examples/dirwalk/walk"
	"github.com/duffgen/duffgen/runtimelib"
)

// The examples step walk.Tree, a generated walk over these files.
var exampleFiles = fstest.MapFS{"a/b": {}, "c": {}}

func ExampleGenerator() {
	var g runtimelib.Generator[walk.Entry] = walk.NewTree(exampleFiles, ".")
	for {
		entry, err := g.Next()
		if errors.Is(err, runtimelib.ErrStopIteration) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(entry.Path)
	}
	// Output:
	// a
	// a/b
	// c
}

func ExampleProducer() {
	var g runtimelib.Producer[walk.Entry] = walk.NewTree(exampleFiles, ".")
	batch := make([]walk.Entry, 2)
	for range 2 {
		n, err := g.Fill(batch)
		fmt.Println(batch[:n], err)
	}
	// Output:
	// [{a true} {a/b false}] <nil>
	// [{c false}] stop iteration
}

func ExampleSavable() {
	g := walk.NewTree(exampleFiles, ".")
	fmt.Println(g.Next())
	snapshot, err := g.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}

	// A snapshot holds no env, so the files are given again.
	if g, err = walk.RestoreTree(exampleFiles, snapshot); err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Next())

	err = g.UnmarshalBinary(snapshot[:len(snapshot)-1])
	fmt.Println(errors.Is(err, runtimelib.ErrCorrupt))
	// Output:
	// {a true} <nil>
	// {a/b false} <nil>
	// true
}

func ExampleStatusOf() {
	_, err := walk.NewTree(exampleFiles, "missing").Next()
	switch runtimelib.StatusOf(err) {
	case runtimelib.OK:
		fmt.Println("an item")
	case runtimelib.ErrStopIteration:
		fmt.Println("the end")
	case runtimelib.Failed:
		fmt.Println("the body's own error:", err)
	}
	// Output: the body's own error: open missing: file does not exist
}
