// Command firmware prints the size of generated C as Markdown, beside the same
// machines written by hand. Its benchmark times them, and C++20 coroutines too.
//
// Run it in its own folder. It needs the tools of both boards.
package main

//go:generate go -C ../../.. run ./cmd/duffgen generate examples/bench/firmware

import (
	"context"
	"fmt"
	"log"
	"os"
)

// machines are the C names of the generators in machines.duff.yaml.
var machines = []string{"fibonacci", "products", "manchester"}

func main() {
	log.SetFlags(0)
	if err := report(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func report(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "firmware")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	sizes, err := sizeGenerators(ctx, scratch)
	if err != nil {
		return err
	}
	fmt.Println("| Board | Generator | Flash for `next` | By hand | Ratio | Save and restore add | Struct | Other RAM |\n|---|---|--:|--:|--:|--:|--:|--:|")
	for _, s := range sizes {
		comparison := "|"
		if s.byHand > 0 {
			comparison = fmt.Sprintf("%d | %.2f", s.byHand, float64(s.next)/float64(s.byHand))
		}
		fmt.Printf("| %s | %s | %d | %s | %d | %d | %d |\n", s.board, s.generator, s.next, comparison, s.snapshots, s.state, s.otherRAM)
	}
	return nil
}
