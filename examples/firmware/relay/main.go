// Command relay computes digits of pi: the first in Go, the next on an emulated
// Cortex-M3, and the rest in Go again. Only snapshots pass between them.
//
// It needs arm-none-eabi-gcc and qemu-system-arm.
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"context"
	"embed"
	"encoding/hex"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/duffgen/duffgen/examples/firmware/board"
)

//go:embed c
var sources embed.FS

// groupsPerLeg is also in c/main.c.
const groupsPerLeg = 4

func main() {
	if err := relay(context.Background(), log.New(os.Stdout, "", 0), board.CortexM3); err != nil {
		log.Fatal(err)
	}
}

func relay(ctx context.Context, out *log.Logger, b board.Board) error {
	g := NewPi()
	digits, err := inGo(g)
	if err != nil {
		return err
	}
	out.Println("Go:", digits)
	snapshot, err := g.MarshalBinary()
	if err != nil {
		return err
	}

	if digits, snapshot, err = onBoard(ctx, b, snapshot); err != nil {
		return err
	}
	out.Println(b.Name+":", digits)

	if g, err = RestorePi(snapshot); err != nil {
		return err
	}
	if digits, err = inGo(g); err != nil {
		return err
	}
	out.Println("Go:", digits)
	return nil
}

func inGo(g *Pi) (digits string, err error) {
	var groups [groupsPerLeg]uint16
	n, err := g.Fill(groups[:])
	for _, group := range groups[:n] {
		digits += fmt.Sprintf("%04d", group)
	}
	return digits, err
}

// onBoard has firmware continue from a snapshot, and returns its digits and its snapshot.
func onBoard(ctx context.Context, b board.Board, snapshot []byte) (digits string, next []byte, err error) {
	dir, err := os.MkdirTemp("", "relay")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.CopyFS(dir, sources); err != nil {
		return "", nil, err
	}
	image, err := b.Build(ctx, dir, board.Firmware{
		Sources:   []string{filepath.Join(dir, "c", "main.c"), filepath.Join(dir, "c", "pi.c")},
		Recording: snapshot,
	})
	if err != nil {
		return "", nil, err
	}
	output, err := image.Run(ctx)
	if err != nil {
		return "", nil, err
	}
	digits, dump, _ := strings.Cut(output, "\n")
	if dump == "" {
		return "", nil, fmt.Errorf("the firmware gave no snapshot: %s", digits)
	}
	next, err = hex.DecodeString(strings.ReplaceAll(dump, "\n", ""))
	return digits, next, err
}
