package main

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/examples/dirwalk/walk"
	"github.com/duffgen/duffgen/runtimelib"
)

// A Kind says what happened to a path.
type Kind string

// The kinds of change.
const (
	Removed  Kind = "-"
	Added    Kind = "+"
	Modified Kind = "~"
)

// A Change is one difference between two trees.
type Change struct {
	Kind Kind
	Path string
}

// next returns the next entry of a walk, or nil at its end.
func next(tree *walk.Tree) (*walk.Entry, error) {
	entry, err := tree.Next()
	if errors.Is(err, runtimelib.ErrStopIteration) {
		return nil, nil
	}
	return &entry, err
}

// compare orders entries as a walk does, with a/b before a.txt, and nil last.
func compare(a, b *walk.Entry) int {
	switch {
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	return slices.Compare(strings.Split(a.Path, "/"), strings.Split(b.Path, "/"))
}

// sameContent reports whether a and b are both directories, or files of equal bytes.
func sameContent(before, after fs.FS, a, b walk.Entry) (bool, error) {
	if a.IsDir || b.IsDir {
		return a.IsDir == b.IsDir, nil
	}
	was, wasErr := fs.ReadFile(before, a.Path)
	is, isErr := fs.ReadFile(after, b.Path)
	return bytes.Equal(was, is), errors.Join(wasErr, isErr)
}
