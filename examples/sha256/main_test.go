package main

import (
	"crypto/sha256"
	"math/rand/v2"
	"testing"
)

func randomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // never fails
	return data
}

func TestEveryPaddingMatchesTheStandardLibrary(t *testing.T) {
	for size := range 3*blockSize + 1 {
		data := randomBytes(size)
		want := sha256.Sum256(data)
		if got := Sum(data); got != want {
			t.Errorf("%d bytes, uncompiled: got %x, want %x", size, got, want)
		}
		for _, fuel := range []int{1, 2, 7} {
			if got, err := sumInSlices(data, fuel, func([]byte) {}); err != nil || got != want {
				t.Errorf("%d bytes on fuel %d: got %x, %v; want %x", size, fuel, got, err, want)
			}
		}
	}
}

func TestSnapshotsLeaveTheInputOut(t *testing.T) {
	data := randomBytes(4<<20 + 1000)
	pauses := 0
	got, err := sumInSlices(data, blocksPerSlice, func(snapshot []byte) {
		if pauses++; len(snapshot) > 200 {
			t.Errorf("a snapshot of %d bytes", len(snapshot))
		}
	})
	if want := sha256.Sum256(data); err != nil || got != want || pauses != 4 {
		t.Errorf("got %x, %v after %d pauses; want %x after 4", got, err, pauses, want)
	}
}
