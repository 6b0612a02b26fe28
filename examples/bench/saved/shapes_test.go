package saved

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
)

// A way is one means of keeping a state. Saving reuses the buffer, restoring
// allocates all that the state refers to, and check says whether the last
// restore or clone gave the state back.
type way struct {
	save    func(buf []byte) ([]byte, error)
	restore func(data []byte) error
	clone   func() error
	check   func() bool
}

func generated[G any, P interface {
	*G
	runtimelib.Savable
	Clone() (*G, error)
}](from P) way {
	to := new(G)
	return way{
		save:    from.AppendBinary,
		restore: func(data []byte) error { return P(to).UnmarshalBinary(data) },
		clone:   func() (err error) { to, err = from.Clone(); return err },
		check:   func() bool { return bytes.Equal(must(from.MarshalBinary()), must(P(to).MarshalBinary())) },
	}
}

func byHand[T any](from T, save func([]byte, T) []byte, restore func(*reader) T, clone func(T) T) way {
	to, r := new(T), new(reader)
	return way{
		save: func(buf []byte) ([]byte, error) { return save(buf, from), nil },
		restore: func(data []byte) error {
			*r = reader{rest: data}
			*to = restore(r)
			return r.err
		},
		clone: func() error { to = new(clone(from)); return nil },
		check: func() bool { return reflect.DeepEqual(from, *to) },
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// started returns g at its first yield.
func started[T any, G runtimelib.Generator[T]](g G) G {
	must(g.Next())
	return g
}

func same[T any](v T) T { return v }

func counts(n int) []int {
	ints := make([]int, n)
	for i := range ints {
		ints[i] = 1 + i*37%100
	}
	return ints
}

func words(n int) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprint("word ", i*7919%1_000_003)
	}
	return list
}

func tree(low, high int) *Node {
	if low == high {
		return nil
	}
	middle := (low + high) / 2
	return &Node{tree(low, middle), tree(middle+1, high), middle}
}

func cloneTree(n *Node) *Node {
	if n == nil {
		return nil
	}
	return &Node{cloneTree(n.Left), cloneTree(n.Right), n.Value}
}

func cloneRanging(s *ranging) *ranging { return &ranging{slices.Clone(s.items), s.next} }

// A shape makes the same state for a generator and for code written by hand.
type shape func() (ours, peer way)

func tally(n int) shape {
	return func() (ours, peer way) {
		held := map[string]int{}
		for i, word := range words(n) {
			held[word] = i
		}
		return generated(&Tally{Held: held}), byHand(held, appendTally, readTally, maps.Clone)
	}
}

func stack(depth int) shape {
	return func() (ours, peer way) {
		frames := make([]frame, depth)
		for i := range frames {
			frames[i] = frame{i, 3}
		}
		return generated(started(NewDescent(depth))), byHand(frames, appendFrames, readFrames, slices.Clone)
	}
}

var shapes = map[string]shape{
	"Flat": func() (ours, peer way) {
		held := Cursor{"customers", "c-00417", 23, [4]float64{0.5, 0.25, 0.125, 0.125}}
		return generated(&Cursors{Held: held}), byHand(held, appendCursor, readCursor, same)
	},
	"Job": func() (ours, peer way) {
		held := Job{"order-4711", "c-00417", "12 Harbour Street, Leith", 12900, counts(5)}
		return generated(&Jobs{Held: held}), byHand(held, appendJob, readJob, func(job Job) Job {
			job.Items = slices.Clone(job.Items)
			return job
		})
	},
	"Map10": tally(10), "Map100000": tally(100_000),
	"Strings1000": func() (ours, peer way) {
		held := words(1000)
		return generated(&Words{Held: held}), byHand(held, appendWords, readWords, slices.Clone)
	},
	"SpareBytes": func() (ours, peer way) {
		held := append(make([]byte, 0, 64<<10), "a line in a buffer of 64 KiB"...)
		return generated(&Buffer{Held: held}), byHand(held, appendBuffer, readBuffer, func(b []byte) []byte {
			return append(make([]byte, 0, cap(b)), b...)
		})
	},
	"Tree1000": func() (ours, peer way) {
		held := tree(0, 1000)
		return generated(&Tree{Held: held}), byHand(held, appendTree, readTree, cloneTree)
	},
	"TimeAndInterface": func() (ours, peer way) {
		held := Event{time.Date(2026, 5, 4, 3, 2, 1, 0, time.UTC), Refund{"order-4711", 12900}}
		return generated(&Events{Held: held}), byHand(held, appendEvent, readEvent, same)
	},
	"Nested": func() (ours, peer way) {
		return generated(started(NewNested(counts(8)))), byHand(&ranging{counts(8), 1}, appendRanging, readRanging, cloneRanging)
	},
	"Stack100000": stack(100_000),
}

// measure runs a benchmark for both ways of each of the named shapes.
func measure(b *testing.B, peerName string, names []string, run func(*testing.B, way)) {
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			ours, peer := shapes[name]()
			b.Run("Generated", func(b *testing.B) { run(b, ours) })
			b.Run(peerName, func(b *testing.B) { run(b, peer) })
		})
	}
}

var timed = []string{"Job", "Map10", "Map100000", "Strings1000", "Tree1000", "TimeAndInterface", "Nested", "Stack100000"}

func BenchmarkSave(b *testing.B) {
	measure(b, "Msgp", append([]string{"SpareBytes"}, timed...), func(b *testing.B, w way) {
		data := must(w.save(nil))
		for b.Loop() {
			data = must(w.save(data[:0]))
		}
		b.ReportMetric(float64(len(data)), "bytes")
	})
}

func BenchmarkRestore(b *testing.B) {
	measure(b, "Msgp", timed, func(b *testing.B, w way) {
		data := must(w.save(nil))
		for b.Loop() {
			if err := w.restore(data); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkClone(b *testing.B) {
	measure(b, "ByHand", []string{"Flat", "Job", "Tree1000"}, func(b *testing.B, w way) {
		for b.Loop() {
			if err := w.clone(); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkSaveInParallel(b *testing.B) {
	measure(b, "Msgp", []string{"Job"}, func(b *testing.B, w way) {
		b.RunParallel(func(pb *testing.PB) {
			for data := make([]byte, 0, 256); pb.Next(); {
				data = must(w.save(data[:0]))
			}
		})
	})
}

func TestEachWayGivesTheStateBack(t *testing.T) {
	for name, shape := range shapes {
		ours, peer := shape()
		for i, w := range []way{ours, peer} {
			if err := w.restore(must(w.save(nil))); err != nil || !w.check() {
				t.Errorf("%s, way %d: a restore gives another state: %v", name, i, err)
			}
			if err := w.clone(); err != nil || !w.check() {
				t.Errorf("%s, way %d: a clone is another state: %v", name, i, err)
			}
		}
	}
}
