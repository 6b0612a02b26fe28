package behaviour

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
	"weak"

	"github.com/duffgen/duffgen/runtimelib"
)

const maxDepth = 50

func TestRunawayRecursionFails(t *testing.T) {
	counting := NewRunaway()
	for name, g := range map[string]runtimelib.Generator[int]{
		"fragment": counting, "delegate": NewRunawayDelegate(0), "silent": NewRunawaySilently(),
		"held": NewRunawayHeld(), "ranged": NewRunawayRanged(),
	} {
		items, err := drain(g)
		if _, again := g.Next(); err != runtimelib.ErrTooDeep || again != err {
			t.Errorf("%s: got %v, then %v", name, err, again)
		}
		// The outermost calls are not recursive, and take no frame.
		if name != "silent" && (len(items) < maxDepth || len(items) > maxDepth+2) {
			t.Errorf("%s: went %d deep", name, len(items))
		}
	}
	if counting.Left != counting.Entered {
		t.Errorf("%d calls ran %d defers", counting.Entered, counting.Left)
	}
}

func TestSeqDoesNotHideRunawayRecursion(t *testing.T) {
	value := catch(func() { RunawayDelegateSeq(0)(func(int) bool { return true }) })
	if value != runtimelib.ErrTooDeep {
		t.Errorf("got %v, want a panic with ErrTooDeep", value)
	}
}

func tree(depth int) *Node {
	if depth == 0 {
		return nil
	}
	return &Node{Left: tree(depth - 1), Right: tree(depth - 1), Value: depth}
}

func TestRecursionDoesNotAllocatePerCall(t *testing.T) {
	const depth = 12
	root := tree(depth)
	for name, start := range map[string]func() runtimelib.Generator[int]{
		"fragment": func() runtimelib.Generator[int] { return NewInOrder(root) },
		"delegate": func() runtimelib.Generator[int] { return NewInOrderDelegating(root) },
	} {
		var items int
		allocs := testing.AllocsPerRun(3, func() {
			g := start()
			for items = 0; ; items++ {
				if _, err := g.Next(); err != nil {
					break
				}
			}
		})
		// The generator, and its stack.
		if items != 1<<depth-1 || allocs > 2 {
			t.Errorf("%s: %d items took %v allocations", name, items, allocs)
		}
	}
}

// A watch makes a Blob, and sees whether anything else keeps it alive.
type watch struct{ blob weak.Pointer[Blob] }

func (w *watch) alloc() *Blob {
	b := new(Blob)
	copy(b[:], slices.Repeat([]byte{0xA5}, len(b)))
	w.blob = weak.Make(b)
	return b
}

func (w *watch) alive() bool {
	runtime.GC()
	return w.blob.Value() != nil
}

func TestDeadValuesAreLetGo(t *testing.T) {
	moves := map[string]func(*Hold){
		"Next":    func(g *Hold) { _, _ = g.Next() },
		"Fill":    func(g *Hold) { _, _ = g.Fill(make([]int, 1)) },
		"end":     func(g *Hold) { _, _ = drain(g) },
		"Throw":   func(g *Hold) { _, _ = g.Throw(errThrown) },
		"Close":   func(g *Hold) { _ = g.Close() },
		"Release": (*Hold).Release,
	}
	for how := range strings.FieldsSeq("param local branch range closure fragment recursion defer delegate") {
		for name, move := range moves {
			var w watch
			g := NewHold(how, w.alloc(), w.alloc)
			if _, err := g.Next(); err != nil || len(save(t, g)) < len(Blob{}) {
				t.Fatalf("%s: the Blob is not held to begin with: %v", how, err)
			}
			move(g)
			if data, _ := g.MarshalBinary(); len(data) > 100 {
				t.Errorf("%s: after %s the snapshot has %d bytes", how, name, len(data))
			}
			if w.alive() {
				t.Errorf("%s: after %s the Blob is alive", how, name)
			}
			runtime.KeepAlive(g)
		}
	}
}

func TestItemsAndRepliesAreLetGo(t *testing.T) {
	var item, reply watch
	g := NewOffer(item.alloc)
	if _, _ = g.Next(); !item.alive() {
		t.Error("the pending item is gone")
	}
	if _, _ = g.Send(reply.alloc()); item.alive() || !reply.alive() {
		t.Errorf("after Send, the item is alive: %v; the reply: %v", item.alive(), reply.alive())
	}
	if _, _ = g.Next(); reply.alive() {
		t.Error("the reply outlives its last use")
	}
	runtime.KeepAlive(g)
}

func TestNestedFragmentsTakeLinearRoom(t *testing.T) {
	const fragments, array = 10, 8 << 10
	if size := unsafe.Sizeof(Relay{}); size > fragments*array+256 {
		t.Errorf("the struct has %d bytes", size)
	}
	if got := slices.Collect(NewRelay().All()); !slices.Equal(got, []int64{0, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}) {
		t.Errorf("got %v", got)
	}
}
