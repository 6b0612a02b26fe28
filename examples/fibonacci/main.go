// Command fibonacci prints ten Fibonacci numbers, the last five from a copy of
// the generator that was restored from a snapshot.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"fmt"
	"log"
)

func main() {
	g := NewFibonacci()
	printFive(g)

	snapshot, err := g.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	restored, err := RestoreFibonacci(snapshot)
	if err != nil {
		log.Fatal(err)
	}
	printFive(restored)
}

func printFive(g *Fibonacci) {
	var batch [5]uint64
	n, err := g.Fill(batch[:])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(batch[:n])
}
