package main

import (
	"bytes"
	"log"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/examples/firmware/board"
	"github.com/duffgen/duffgen/examples/firmware/board/boardtest"
)

func TestDigitsCrossTheBoard(t *testing.T) {
	boardtest.Each(t, func(t *testing.T, b board.Board) {
		var got strings.Builder
		err := relay(t.Context(), log.New(&got, "", 0), b)
		want := "Go: 3141592653589793\n" + b.Name + ": 2384626433832795\nGo: 0288419716939937\n"
		if err != nil || got.String() != want {
			t.Errorf("got\n%s\nwith error %v, want\n%s", &got, err, want)
		}
	})
}

func snapshotOf(t *testing.T, g *Pi) []byte {
	t.Helper()
	snapshot, err := g.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func TestBoardSavesTheSameBytesAsGo(t *testing.T) {
	boardtest.Each(t, func(t *testing.T, b board.Board) {
		g := NewPi()
		_, got, err := onBoard(t.Context(), b, snapshotOf(t, g))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := inGo(g); err != nil {
			t.Fatal(err)
		}
		if want := snapshotOf(t, g); !bytes.Equal(got, want) {
			t.Errorf("the board saved %x, and Go %x", got, want)
		}
	})
}

func TestBoardRefusesADamagedSnapshot(t *testing.T) {
	boardtest.Each(t, func(t *testing.T, b board.Board) {
		snapshot := snapshotOf(t, NewPi())
		snapshot[len(snapshot)/2] ^= 1
		if _, _, err := onBoard(t.Context(), b, snapshot); err == nil || !strings.Contains(err.Error(), "cannot restore") {
			t.Errorf("got error %v, want the firmware's refusal", err)
		}
	})
}
