// With the argument save, this prints a snapshot of each point of each generator.
// Without, it restores each line of its input, as main.c does. A line has a
// generator, how many steps to take after the restore, and a snapshot.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"github.com/duffgen/duffgen/runtimelib"
)

type machine interface {
	Next() (int64, error)
	MarshalBinary() ([]byte, error)
	UnmarshalBinary([]byte) error
}

func machines() []machine {
	words := NewWords()
	words.Feed([]byte("one three unfinish"))
	return []machine{NewMeter(), NewTree(), NewBill(), NewFaults(), words}
}

func saved(g machine) []byte {
	data, err := g.MarshalBinary()
	if err != nil {
		panic(err)
	}
	return data
}

func main() {
	if len(os.Args) > 1 {
		for i, g := range machines() {
			for err := error(nil); err == nil; _, err = g.Next() {
				fmt.Printf("%d 50 %x\n", i, saved(g))
			}
			fmt.Printf("%d 50 %x\n", i, saved(g))
		}
		return
	}
	for input := bufio.NewReader(os.Stdin); ; {
		var i, steps int
		var data []byte
		if _, err := fmt.Fscanf(input, "%d %d %x\n", &i, &steps, &data); err != nil {
			return
		}
		g := machines()[i]
		switch err := g.UnmarshalBinary(data); {
		case errors.Is(err, runtimelib.ErrVersion):
			fmt.Println("version")
		case err != nil:
			fmt.Println("corrupt")
		default:
			fmt.Printf("%x", saved(g))
			for range steps {
				if item, err := g.Next(); err == nil {
					fmt.Print(" ", item)
				}
			}
			fmt.Println()
		}
	}
}
