package main

import "fmt"

type generator interface {
	Next() (int32, error)
	MarshalBinary() ([]byte, error)
}

// show prints each item with the snapshot after it, and goes on from that.
func show[G generator](g G, restore func([]byte) (G, error)) {
	for item, err := g.Next(); err == nil; item, err = g.Next() {
		snapshot, err := g.MarshalBinary()
		if err != nil {
			panic(err)
		}
		fmt.Printf("%d %x\n", item, snapshot)
		if g, err = restore(snapshot); err != nil {
			panic(err)
		}
	}
}

func main() {
	show(NewHolder(), RestoreHolder)
	show(NewKeeps(), RestoreKeeps)
	show(NewForgets(), RestoreForgets)
}
