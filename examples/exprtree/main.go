// Command exprtree prints an expression in prefix, infix and postfix notation,
// by three recursive generators.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"fmt"
	"log"
	"slices"
)

// An Expr is an operator with two operands, or a number with none.
type Expr struct {
	Token       string
	Left, Right *Expr
}

func main() {
	sum := &Expr{"+", &Expr{Token: "1"}, &Expr{Token: "2"}}
	product := &Expr{"*", sum, &Expr{Token: "3"}}

	fmt.Println("prefix: ", slices.Collect(PreOrderSeq(product)))
	fmt.Println("infix:  ", slices.Collect(InOrderSeq(product)))
	fmt.Println("postfix:", slices.Collect(PostOrderSeq(product)))

	// A walk can stop at any depth, and be copied with its whole call stack.
	g := NewInOrder(product)
	for token := range g.All() {
		if token == "2" {
			break
		}
	}
	clone, err := g.Clone()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("after", clone.Point(), "come", slices.Collect(clone.All()))
}
