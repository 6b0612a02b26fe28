package saving

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

func TestAFlatCloneIsRefusedJustWhereASnapshotIs(t *testing.T) {
	defer runtimelib.SetSnapshotLimit(0)
	long := strings.Repeat("x", 3000)
	for _, c := range []struct {
		depth       int
		note, owner string
	}{{0, "", ""}, {500, "", ""}, {0, long, ""}, {0, "", long}} {
		g := NewBadges(c.depth, c.note, 100)
		g.Held = Badge{Label(c.owner), [40]int16(slices.Repeat([]int16{math.MinInt16}, 40))}
		must(g.Next())
		for limit := 1; limit < 1<<15; limit += 1 + limit/50 {
			runtimelib.SetSnapshotLimit(limit)
			_, want := g.MarshalBinary()
			if _, err := g.Clone(); err != want {
				t.Fatalf("at a limit of %d, Clone gives %v and saving %v", limit, err, want)
			}
		}
		clone := must(g.Clone())
		equal(t, save(clone), save(g))
		equal(t, slices.Collect(clone.All()), slices.Collect(g.All()))
	}
}

func TestAFlatCloneLeavesOutWhatIsTransient(t *testing.T) {
	g := NewTariffs()
	g.Held[1] = Tariff{Cents: 5, lookup: 7}
	equal(t, must(g.Clone()).Held, [2]Tariff{1: {Cents: 5}})
}
