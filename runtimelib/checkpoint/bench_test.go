package checkpoint_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/duffgen/duffgen/runtimelib/checkpoint"
	"github.com/duffgen/duffgen/runtimelib/checkpoint/internal/jobs"
)

// BenchmarkItem compares Run with a plain loop in which Next and the handler are inlined.
func BenchmarkItem(b *testing.B) {
	var sum uint64
	b.Run("plain", func(b *testing.B) {
		g := jobs.NewChain(b.N, 1, nil)
		for value, err := g.Next(); err == nil; value, err = g.Next() {
			sum += value
		}
	})
	b.Run("Run", func(b *testing.B) {
		must(b, checkpoint.Run(b.Context(), newMemory(), key, jobs.NewChain(b.N, 1, nil), func(_, value uint64) error {
			sum += value
			return nil
		}, checkpoint.Every(math.MaxInt)))
	})
}

// BenchmarkSave compares a save with a bare write, fsync and rename, and with those
// and an fsync of the folder. The three take turns, as a disk's speed drifts.
func BenchmarkSave(b *testing.B) {
	const turn = 50
	for _, size := range []int{0, 64 << 10, 1 << 20} {
		b.Run(fmt.Sprintf("padding=%d", size), func(b *testing.B) {
			folder := b.TempDir() // shared, as folders differ in speed
			store := openDir(b, folder)
			stopAfter(b, store, jobs.NewChain(math.MaxInt, 1, padding(size)), 1)
			data, err := os.ReadFile(store.Path(key))
			must(b, err)
			bareTurn := func(syncFolder bool) time.Duration {
				start := time.Now()
				for range turn {
					bareSave(b, folder, data, syncFolder)
				}
				return time.Since(start)
			}
			var bare, synced, saves time.Duration
			for b.Loop() {
				bare += bareTurn(false)
				synced += bareTurn(true)
				saves += timeSaves(b, store, turn)
			}
			b.ReportMetric(float64(saves)/float64(b.N*turn), "ns/op")
			b.ReportMetric(float64(saves)/float64(bare), "x-bare")
			b.ReportMetric(float64(saves)/float64(synced), "x-bare+folder")
		})
	}
}

// timeSaves times n items of a running job, with the save after each.
func timeSaves(b *testing.B, store checkpoint.Store, n int) (took time.Duration) {
	var start time.Time
	wantError(b, checkpoint.Run(b.Context(), store, key, jobs.NewChain(0, 0, nil), func(_, _ uint64) error {
		if start.IsZero() {
			start = time.Now()
		} else if n--; n == 0 {
			took = time.Since(start)
			return errBoom
		}
		return nil
	}, checkpoint.Every(1)), errBoom)
	return took
}

func bareSave(b *testing.B, folder string, data []byte, syncFolder bool) {
	file, err := os.Create(filepath.Join(folder, "new"))
	must(b, err)
	_, err = file.Write(data)
	must(b, errors.Join(err, file.Sync(), file.Close(), os.Rename(file.Name(), filepath.Join(folder, "saved"))))
	if syncFolder && runtime.GOOS != "windows" {
		file, err = os.Open(folder)
		must(b, err)
		must(b, errors.Join(file.Sync(), file.Close()))
	}
}

// BenchmarkResume times a Run from its call to its first item, and out again.
func BenchmarkResume(b *testing.B) {
	for _, items := range []uint64{10, 1_000_000} {
		b.Run(fmt.Sprintf("after=%d", items), func(b *testing.B) {
			store := openDir(b, b.TempDir())
			stopAfter(b, store, jobs.NewChain(math.MaxInt, 1, nil), items)
			for b.Loop() {
				wantError(b, checkpoint.Run(context.Background(), store, key, jobs.NewChain(0, 0, nil),
					func(_, _ uint64) error { return errBoom }), errBoom)
			}
		})
	}
}
