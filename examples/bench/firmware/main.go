// Command firmware prints the speed and the size of generated C as Markdown,
// beside the same machines written by hand and as C++20 coroutines.
//
// Run it in its own folder. It needs gcc, g++ and the tools of both boards.
package main

//go:generate go -C ../../.. run ./cmd/duffgen generate examples/bench/firmware

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
)

// machines are the C names of the generators in machines.duff.yaml.
var machines = []string{"fibonacci", "products", "manchester"}

func main() {
	rounds := flag.Int("rounds", 200, "how often to time each machine; the least time counts")
	flag.Parse()
	log.SetFlags(0)
	if err := report(context.Background(), max(*rounds, 1)); err != nil {
		log.Fatal(err)
	}
}

func report(ctx context.Context, rounds int) error {
	scratch, err := os.MkdirTemp("", "firmware")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	timings, err := timeMachines(ctx, scratch, rounds)
	if err != nil {
		return err
	}
	fmt.Println("| Machine | Generated, ns an item | By hand | Ratio | C++20 coroutine | Ratio |\n|---|--:|--:|--:|--:|--:|")
	for _, name := range machines {
		own, hand, coroutine := timings[variant{name, "generated"}].least, timings[variant{name, "hand"}].least, timings[variant{name, "coroutine"}].least
		fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f | %.2f |\n", name, own, hand, own/hand, coroutine, own/coroutine)
	}

	sizes, err := sizeGenerators(ctx, scratch)
	if err != nil {
		return err
	}
	fmt.Println("\n| Board | Generator | Flash for `next` | By hand | Ratio | Save and restore add | Struct | Other RAM |\n|---|---|--:|--:|--:|--:|--:|--:|")
	for _, s := range sizes {
		comparison := "|"
		if s.byHand > 0 {
			comparison = fmt.Sprintf("%d | %.2f", s.byHand, float64(s.next)/float64(s.byHand))
		}
		fmt.Printf("| %s | %s | %d | %s | %d | %d | %d |\n", s.board, s.generator, s.next, comparison, s.snapshots, s.state, s.otherRAM)
	}
	return nil
}
