package upgrades

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"sort"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/duffgen/duffgen/gen/internal/upgrades/before"
	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

func savedAfter[T any](steps int, g interface {
	runtimelib.Savable
	Next() (T, error)
},
) []byte {
	for range steps {
		must(g.Next())
	}
	return must(g.MarshalBinary())
}

func useBody(t *testing.T, body func(*shopView)) {
	usual := shopBody
	shopBody = body
	t.Cleanup(func() { shopBody = usual })
}

func expect(t *testing.T, facts map[string]bool) {
	t.Helper()
	for fact, holds := range facts {
		if !holds {
			t.Error("not so:", fact)
		}
	}
}

func TestValuesAndSharingAreCarried(t *testing.T) {
	g := must(RestoreShop(savedAfter(1, before.NewShop(false))))
	_, offset := g.due.Zone()
	expect(t, map[string]bool{
		"the point is kept":           g.Point() == "open",
		"fields go by name":           g.lines[0] == Line{count: -1, cents: 100} && g.lines[1] == Line{io.EOF, g.second, 2, 200},
		"interior pointers are kept":  g.second == &g.lines[1] && g.count == &g.lines[1].count,
		"slices widen, and overlap":   slices.Equal(g.all, []int64{-1, 2, -3, 0, 0}) && &g.window[0] == &g.all[1] && cap(g.window) == 4,
		"arrays widen":                g.grid == [2][2]float32{{1, -2}, {3, -4}},
		"an interface's type is kept": g.extra == Coupon{percent: -5},
		"a body moves an error":       errors.Is(g.reason, io.EOF),
		"new fields are zero":         g.added.IsZero() && !g.address.IsValid() && g.total.Sign() == 0 && g.Note == "",
		"a time keeps its zone":       g.due.Hour() == 12 && offset == 3600,
		"variables change their box":  must(g.Next()) == "7 9 false",
	})
	if g.byName["new"] = nil; len(g.alias) != 2 || g.alias["b"] != g.second {
		t.Errorf("the maps came apart: %v, %v", g.byName, g.alias)
	}
}

func TestWhatABodyChangesStaysShared(t *testing.T) {
	useBody(t, func(v *shopView) {
		v.byName["b"].count = 40
		v.lines[1].count += 2
		v.lines[0].err, v.lines[1].err = v.lines[1].err, v.lines[0].err
		fresh := &line{cents: 5}
		v.byName[v.point], v.byName["first"], v.lines[0].next = fresh, &v.lines[0], fresh
		v.window = append(v.window, 6)[1:]
		v.due = v.due.Add(time.Hour)
		v.total.SetInt64(-300)
		v.boxed, v.dead = v.boxed+v.dead+1, 3
	})
	g := must(RestoreShop(savedAfter(1, before.NewShop(false))))
	expect(t, map[string]bool{
		"aliases are one object in the body": *g.count == 42,
		"opaque values swap":                 errors.Is(g.lines[0].err, io.EOF) && g.lines[1].err == nil,
		"a new object is shared":             g.alias["open"] == g.lines[0].next && g.lines[0].next.cents == 5,
		"a new pointer leads into a slice":   g.alias["first"] == &g.lines[0],
		"append uses shared capacity":        g.all[3] == 6 && &g.window[0] == &g.all[2] && len(g.window) == 2,
		"times and big numbers are stored":   g.due.Hour() == 13 && g.total.Int64() == -300,
		"a variable is stored":               must(g.Next()) == "7 10 false",
	})
}

func TestAnOldPointerLeadsToTheNewObject(t *testing.T) {
	useBody(t, func(v *shopView) { v.lines[0].next = v.oldSecond })
	if g := must(RestoreShop(savedAfter(1, before.NewShop(false)))); g.lines[0].next != g.second || g.second.next != g.second {
		t.Errorf("got %+v", g.lines)
	}
}

func TestRefusalsNameTheCauseAndLeaveTheReceiver(t *testing.T) {
	useBody(t, func(*shopView) { panic("no rate for euros") })
	for cause, data := range map[string][]byte{
		"extra holds a Gift":                savedAfter(1, before.NewShop(true)),
		"wide holds a number that does not": savedAfter(2, before.NewShop(false)),
		"stands at gone":                    savedAfter(3, before.NewShop(false)),
		"from v1 failed: no rate for euros": savedAfter(1, before.NewShop(false)),
		runtimelib.ErrVersion.Error():       savedAfter(1, before.NewDig(1)),
	} {
		g := NewShop(true)
		was := savedAfter(1, g)
		if err := g.UnmarshalBinary(data); !errors.Is(err, runtimelib.ErrVersion) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		if !bytes.Equal(was, savedAfter(0, g)) {
			t.Errorf("%s: the receiver changed", cause)
		}
	}
}

func TestAnOldChildInACurrentParent(t *testing.T) {
	if (*Parent)(nil).DuffSchema() != (*before.Parent)(nil).DuffSchema() {
		t.Fatal("the parent has changed too")
	}
	var out strings.Builder
	out.WriteString("env")
	g := must(RestoreParent(&out, savedAfter(1, before.NewParent(nil))))
	if got := must(g.Next()); got != "-900 3 3" {
		t.Errorf("got %q", got)
	}
}

func TestDepthCostsNoStack(t *testing.T) {
	const depth = 30_000
	data := savedAfter(1, before.NewDig(depth))
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	if got, want := must(must(RestoreDig(data)).Next()), int64(depth*(depth+1)+depth+1); got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestAMigrationStaysWithinItsBudget(t *testing.T) {
	const limit = 1 << 20
	defer runtimelib.SetSnapshotLimit(0)
	runtimelib.SetSnapshotLimit(limit)
	refused := 0
	for depth := 250; depth <= 4000; depth += 250 {
		data := savedAfter(1, before.NewDig(depth))
		var start, end runtime.MemStats
		runtime.ReadMemStats(&start)
		_, err := RestoreDig(data)
		runtime.ReadMemStats(&end)
		if errors.Is(err, runtimelib.ErrTooLarge) {
			refused++
		} else if err != nil {
			t.Fatal(err)
		}
		// The budget, its base, and the restore that follows.
		if took := end.TotalAlloc - start.TotalAlloc; took > (graph.BudgetFactor+2)*limit {
			t.Errorf("%d frames took %d bytes", depth, took)
		}
	}
	if refused == 0 || refused == 16 {
		t.Errorf("%d of 16 were refused", refused)
	}
}

func TestTheBudgetIsTheSameForMemoryThatIsReused(t *testing.T) {
	defer runtimelib.SetSnapshotLimit(0)
	runtimelib.SetSnapshotLimit(1 << 16)
	firstRefused := func(prepare func()) int {
		return sort.Search(1000, func(depth int) bool {
			prepare()
			_, err := RestoreDig(savedAfter(1, before.NewDig(depth)))
			return errors.Is(err, runtimelib.ErrTooLarge)
		})
	}
	fresh := firstRefused(func() {
		runtime.GC()
		runtime.GC() // the second empties a sync.Pool
	})
	reused := firstRefused(func() { must(RestoreDig(savedAfter(1, before.NewDig(20)))) })
	if fresh != reused || fresh == 0 || fresh == 1000 {
		t.Errorf("refused from a depth of %d at first, and of %d after another restore", fresh, reused)
	}
}

func TestRestoresLeaveNothingToEachOther(t *testing.T) {
	refused, shop := savedAfter(2, before.NewShop(false)), savedAfter(1, before.NewShop(false))
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			for round := range 50 {
				depth := 1 + (round*37+worker*11)%90
				dig, g := must(RestoreDig(savedAfter(1, before.NewDig(depth)))), must(RestoreShop(shop))
				_, err := RestoreShop(refused)
				expect(t, map[string]bool{
					"each frame is carried":   must(dig.Next()) == int64((depth+1)*(depth+1)),
					"a body sees its own run": g.lines[1] == Line{io.EOF, g.second, 2, 200} && g.second == &g.lines[1],
					"new fields are zero":     g.added.IsZero() && g.Note == "",
					"a refusal stays one":     errors.Is(err, runtimelib.ErrVersion),
				})
			}
		})
	}
	workers.Wait()
}

func BenchmarkFramesAndNodes(b *testing.B) {
	for _, depth := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(depth), func(b *testing.B) {
			data := savedAfter(1, before.NewDig(depth))
			runtimelib.SetSnapshotLimit(1 << 30)
			defer runtimelib.SetSnapshotLimit(0)
			b.ReportAllocs()
			for b.Loop() {
				must(RestoreDig(data))
			}
		})
	}
}

// FuzzUpgrade gives any payload a correct checksum.
func FuzzUpgrade(f *testing.F) {
	for _, data := range [][]byte{
		savedAfter(0, before.NewShop(false)), savedAfter(1, before.NewShop(false)),
		savedAfter(1, before.NewParent(nil)), savedAfter(1, before.NewDig(3)),
	} {
		f.Add(data[:len(data)-4])
	}
	runtimelib.SetSnapshotLimit(1 << 16)
	defer runtimelib.SetSnapshotLimit(0)
	f.Fuzz(func(t *testing.T, covered []byte) {
		data := binary.LittleEndian.AppendUint32(slices.Clip(covered), crc32.Checksum(covered, crc32.MakeTable(crc32.Castagnoli)))
		for _, g := range []runtimelib.Savable{new(Shop), new(Parent), new(Dig)} {
			if err := g.UnmarshalBinary(data); runtimelib.StatusOf(err) == runtimelib.Failed {
				t.Fatalf("the error has no status: %v", err)
			}
		}
	})
}
