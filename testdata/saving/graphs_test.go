package saving

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"
	"text/template"
	"time"
	_ "time/tzdata"

	"github.com/duffgen/duffgen/runtimelib"
)

func TestEqualEnvParamsStayApart(t *testing.T) {
	same, a, b := "s", "a", "b"
	g := NewGrandparent(&same, &same)
	must(g.Next())
	g = must(must(g.Clone()).Clone())
	equal(t, must(must(RestoreGrandparent(&a, &b, save(g))).Next()), "/ba")
}

func TestSetEnvReachesNestedGenerators(t *testing.T) {
	same, a, b := "s", "a", "b"
	g := NewGrandparent(&same, &same)
	must(g.Next())
	for _, g := range []*Grandparent{must(g.Clone()), g} {
		g.SetEnv(&a, &b)
		equal(t, must(g.Next()), "/ba")
		g.SetEnv(&b, &a)
		equal(t, must(must(g.Clone()).Next()), "/ab")
	}
}

func TestGeneratorMadeElsewhere(t *testing.T) {
	a, b, c := "a", "b", "c"
	equal(t, must(must(RestoreFosterer(&a, &c, save(NewFosterer(&a, &b, NewKid(&b))))).Next()), "c")
	refused(t, NewFosterer(&a, &a, NewKid(&a)), "could not choose")
	refused(t, NewFosterer(&a, &b, NewKid(&c)), "not that of a parent")
}

var stranger = errors.New("never mentioned")

func TestErrorThatNoTableLists(t *testing.T) {
	carried := func(err error) error {
		g := NewCatcher()
		_, _ = g.Next()
		_, _ = g.Throw(err)
		restored, _ := must(must(g.Clone()).Clone()).Next()
		return restored
	}
	wrapper := template.ExecError{Err: stranger}
	for _, c := range []struct {
		thrown, target error
		want           bool
	}{
		{stranger, stranger, true},
		{fmt.Errorf("wrapped: %w", stranger), stranger, true},
		{errors.Join(io.EOF, stranger), stranger, true},
		{stranger, errors.New("other"), false},
		{stranger, wrapper, false},
		{errors.New("EOF"), io.EOF, false},
		{io.EOF, errors.New("EOF"), false},
	} {
		if got := errors.Is(carried(c.thrown), c.target); got != c.want {
			t.Errorf("Is(%q, %q) = %v", c.thrown, c.target, got)
		}
	}
}

func TestEmbeddedTimeAcrossAClockChange(t *testing.T) {
	g := NewClock(Stamped{time.Date(2024, time.March, 9, 12, 0, 0, 0, must(time.LoadLocation("America/New_York"))), "kept"})
	before := must(g.Next())
	after := must(must(g.Clone()).Next())
	equal(t, after.Format(time.RFC822)+" "+after.Note, "11 Mar 24 12:00 EDT kept")
	equal(t, after.Sub(before.Time), 47*time.Hour)
}

func TestMillionNodesAndAFinishedGenerator(t *testing.T) {
	const n = 1_000_000
	var head *Node
	for range n {
		head = &Node{1, head}
	}
	g := NewSum(head)
	must(g.Next())
	g = must(g.Clone())
	equal(t, slices.Collect(g.All()), []int{n})
	g = must(must(g.Clone()).Clone())
	_, err := g.Next()
	equal(t, errors.Is(err, runtimelib.ErrStopIteration) && g.Result() == n, true)
}

func TestWhatSavesAtTheLimitRestores(t *testing.T) {
	const limit = 4096
	runtimelib.SetSnapshotLimit(limit)
	defer runtimelib.SetSnapshotLimit(0)
	saved := 0
	for n := limit - 200; n <= limit+1; n++ {
		g := NewHoard()
		g.Data = slices.Clip(slices.Repeat([]byte{1}, n))
		if data, err := g.MarshalBinary(); err == nil {
			saved = n
			equal(t, must(RestoreHoard(data)).Data, g.Data)
		} else if !errors.Is(err, runtimelib.ErrTooLarge) {
			t.Fatal(err)
		}
	}
	if saved == 0 || saved >= limit {
		t.Errorf("the largest state saved has %d bytes", saved)
	}
}

func TestSharingAtEveryYield(t *testing.T) {
	g := NewShared()
	for _, want := range []string{
		"1 1 [0 1 2 3] [2 3 4 5]", "11 11 [0 1 22 3 40] [22 3 40 5]", "21 21 [0 1 42 3 40 41] [42 3 40 41]",
	} {
		g = must(g.Clone())
		equal(t, must(g.Next()), want)
	}
}
