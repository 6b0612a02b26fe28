// Command dirdiff compares two directory trees by stepping two walks in turn.
// It marks each path that was removed (-), added (+) or modified (~).
//
//	dirdiff BEFORE AFTER
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"fmt"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: dirdiff BEFORE AFTER")
	}
	for change, err := range DiffSeq(os.DirFS(os.Args[1]), os.DirFS(os.Args[2])) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(change.Kind, change.Path)
	}
}
