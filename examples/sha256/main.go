// Command sha256 hashes a large input in slices of a mebibyte. Between slices it
// saves the paused function, and continues with a copy restored from those bytes.
// The input is env, so a snapshot holds little more than the state of the hash.
//
//	go run ./examples/sha256 [FILE]
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/duffgen/duffgen/runtimelib"
)

const blocksPerSlice = 1 << 20 / blockSize

func main() {
	data, err := input(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	digest, err := sumInSlices(data, blocksPerSlice, func(snapshot []byte) {
		fmt.Printf("paused, and saved in %d bytes\n", len(snapshot))
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x  in slices\n%x  crypto/sha256\n", digest, sha256.Sum256(data))
}

func input(args []string) ([]byte, error) {
	switch len(args) {
	case 0:
		return bytes.Repeat([]byte("duffgen "), 1<<20), nil
	case 1:
		return os.ReadFile(args[0])
	}
	return nil, errors.New("usage: sha256 [FILE]")
}

// sumInSlices shows saved the snapshot that it takes after each slice.
func sumInSlices(data []byte, fuel int, saved func(snapshot []byte)) (digest [32]byte, err error) {
	g := NewSummer(data)
	for {
		g.SetFuel(fuel)
		if _, err := g.Next(); errors.Is(err, runtimelib.ErrStopIteration) {
			return g.Result(), nil
		} else if !errors.Is(err, runtimelib.ErrPaused) {
			return digest, err
		}
		snapshot, err := g.MarshalBinary()
		if err != nil {
			return digest, err
		}
		saved(snapshot)
		if g, err = RestoreSummer(data, snapshot); err != nil {
			return digest, err
		}
	}
}
