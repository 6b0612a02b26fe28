package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/examples/firmware/board"
)

// A subject is a generator, and the generated C file that it is in.
type subject struct{ name, source string }

func subjects() []subject {
	var all []subject
	for _, name := range machines {
		all = append(all, subject{name, "c/machines.c"})
	}
	return append(all,
		subject{"frame_reader", "../../firmware/uart/c/uart.c"},
		subject{"count_primes", "../../firmware/tasks/c/tasks.c"},
		subject{"pi", "../../firmware/relay/c/pi.c"})
}

// A size is what a generator costs on a board, in bytes. Code is measured by how
// much it makes an image grow, so all that it calls is counted, libgcc too.
type size struct {
	board, generator string
	// next, byHand and snapshots are flash. byHand is 0 without such a machine.
	next, byHand, snapshots int
	// state is the struct. otherRAM is constants, which an AVR copies to RAM.
	state, otherRAM int
}

func sizeGenerators(ctx context.Context, scratch string) (sizes []size, err error) {
	for _, b := range board.All {
		for _, s := range subjects() {
			measured, err := sizeOn(ctx, scratch, b, s)
			if err != nil {
				return nil, err
			}
			sizes = append(sizes, measured)
		}
	}
	return sizes, nil
}

func sizeOn(ctx context.Context, scratch string, b board.Board, s subject) (size, error) {
	header, err := filepath.Abs(strings.TrimSuffix(s.source, ".c") + ".h")
	if err != nil {
		return size{}, err
	}
	instance := filepath.Join(scratch, "instance.c")
	if err := os.WriteFile(instance, fmt.Appendf(nil, "#include \"%s\"\n%s instance;\n", header, s.name), 0o644); err != nil {
		return size{}, err
	}
	// linked measures idle firmware that has these symbols too. It keeps the first error.
	linked := func(source string, symbols ...string) (total board.Size) {
		firmware := board.Firmware{Sources: []string{"peers/idle.c", instance, source}, Flags: []string{"-Wl,-u,instance"}}
		for _, symbol := range symbols {
			firmware.Flags = append(firmware.Flags, "-Wl,-u,"+symbol)
		}
		var image board.Image
		if err == nil {
			image, err = b.Build(ctx, scratch, firmware)
		}
		if err == nil {
			total, err = image.Size(ctx)
		}
		return total
	}
	idle, running := linked(s.source), linked(s.source, s.name+"_next")
	saving := linked(s.source, s.name+"_next", s.name+"_save", s.name+"_restore")
	measured := size{
		board: b.Name, generator: s.name,
		next: running.Flash - idle.Flash, snapshots: saving.Flash - running.Flash,
		state: idle.RAM, otherRAM: saving.RAM - idle.RAM,
	}
	if slices.Contains(machines, s.name) {
		measured.byHand = linked("peers/by_hand.c", "hand_"+s.name+"_next").Flash - idle.Flash
	}
	return measured, err
}
