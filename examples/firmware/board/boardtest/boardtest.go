// Package boardtest runs tests on the emulated boards.
package boardtest

import (
	"os"
	"testing"

	"github.com/duffgen/duffgen/examples/firmware/board"
)

// Need skips the test if missing, which names an absent tool, is not nil. With
// DUFFGEN_REQUIRE_TOOLS set, the test fails instead.
func Need(t *testing.T, missing error) {
	t.Helper()
	if missing == nil {
		return
	}
	if os.Getenv("DUFFGEN_REQUIRE_TOOLS") != "" {
		t.Fatal(missing)
	}
	t.Skip(missing)
}

// Each runs a subtest on every board.
func Each(t *testing.T, test func(*testing.T, board.Board)) {
	for _, b := range board.All {
		t.Run(b.Name, func(t *testing.T) {
			t.Parallel()
			Need(t, b.Missing())
			test(t, b)
		})
	}
}

// Build links firmware, or fails the test.
func Build(t *testing.T, b board.Board, firmware board.Firmware) board.Image {
	t.Helper()
	image, err := b.Build(t.Context(), t.TempDir(), firmware)
	if err != nil {
		t.Fatal(err)
	}
	return image
}

// Prints checks that firmware writes want on every board.
func Prints(t *testing.T, firmware board.Firmware, want string) {
	Each(t, func(t *testing.T, b board.Board) {
		got, err := Build(t, b, firmware).Run(t.Context())
		if err != nil || got != want {
			t.Errorf("the board wrote\n%s\nwith error %v, want\n%s", got, err, want)
		}
	})
}
