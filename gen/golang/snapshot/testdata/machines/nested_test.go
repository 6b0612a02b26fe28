package machines

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

func newParent() *Parent {
	return &Parent{left: &world{Items: []int{1}, done: make(chan int)}, right: &world{Items: []int{2, 2}}}
}

func family() *Parent {
	g := newParent()
	g.core = suspended
	a, b := &Child{core: suspended, world: g.left, Steps: 7, held: cons{head: 1}}, &Child{core: suspended, world: g.right}
	counter := (&counterRecord{&g.Total, &g.right}).value()
	a.f, g.steps = counter, &a.Steps
	g.funcs = []func() int{nil, answer, counter, (&childRecord{&b.world}).value()}
	g.children = []*Child{a, b, a, {core: core{failed, fmt.Errorf("read: %w", io.EOF)}, world: g.left, Steps: 2}, {core: core{pc: closed}, world: g.left}}
	g.byValue = Child{core: suspended, world: g.right, Steps: 3}
	g.generic = &Generic[node]{core: suspended, item: node{v: 4}, f: answer}
	for _, child := range append(g.children, &g.byValue) {
		child.items = child.world.Items
	}
	// Only Stranger knows the type of the first value.
	g.values = []any{[2]uint8{1, 2}, &Stranger{core: suspended, extra: cons{head: 5}}, b, int8(3), nil}
	local := errors.New("local")
	g.errs = []error{
		io.EOF, ErrMine, runtimelib.ErrPaused, local, local, fmt.Errorf("a: %w", errors.Join(local, ErrMine, &codeError{4})),
		&fs.PathError{Op: "open", Path: "x", Err: syscall.ENOENT}, runtimelib.Paused(io.EOF),
	}
	g.codes = map[error]int{io.EOF: 1, local: 2, nil: 3}
	g.unwind = runtimelib.Unwind{Kind: runtimelib.Panicking, Value: "boom"}
	return g
}

func TestNested(t *testing.T) {
	g := move(t, family(), newParent())
	g.right.Items[0] = 8
	a, b := g.children[0], g.children[1]
	check(t, map[string]bool{
		"env is bound again": a.world == g.left && b.world == g.right && g.byValue.world == g.right,
		"rebound slot":       &b.items[0] == &g.right.Items[0],
		"identity":           g.children[2] == a && g.values[2] == b && g.steps == &a.Steps && a.Steps == 7,
		"failed":             g.children[3].pc == failed && errors.Is(g.children[3].failure, io.EOF) && g.children[3].Steps == 2,
		"closed":             g.children[4].pc == closed,
		"funcs":              g.funcs[0] == nil && g.funcs[1]() == 42 && g.generic.f() == 42,
		"closures":           g.funcs[2]() == 2 && a.f() == 4 && g.Total == 4 && g.funcs[3]() == 8,
		"the parent's types": a.held == cons{head: 1} && g.generic.item.v == 4,
		"a stranger":         g.values[0] == [2]uint8{1, 2} && g.values[1].(*Stranger).extra == cons{head: 5},
		"basic values":       g.values[3] == int8(3) && g.values[4] == nil && g.unwind.Value == "boom",
	})
}

func TestErrors(t *testing.T) {
	original := family()
	g := move(t, original, newParent())
	for i, err := range g.errs {
		if err.Error() != original.errs[i].Error() {
			t.Errorf("got %v, want %v", err, original.errs[i])
		}
	}
	var coded *codeError
	check(t, map[string]bool{
		"sentinels":    g.errs[0] == io.EOF && g.errs[1] == ErrMine && g.errs[2] == runtimelib.ErrPaused,
		"identity":     g.errs[3] == g.errs[4] && g.codes[g.errs[3]] == 2 && g.codes[io.EOF] == 1,
		"chain":        errors.Is(g.errs[5], ErrMine) && errors.Is(g.errs[5], g.errs[3]) && !errors.Is(g.errs[5], io.EOF),
		"known type":   errors.As(g.errs[5], &coded) && coded.code == 4,
		"an Is method": errors.Is(g.errs[6], fs.ErrNotExist) && !errors.Is(g.errs[6], fs.ErrExist),
		"status":       runtimelib.StatusOf(g.errs[7]) == runtimelib.ErrPaused && errors.Is(g.errs[7], io.EOF),
	})
}

func TestClone(t *testing.T) {
	g := family()
	clone, err := g.Clone()
	if err != nil {
		t.Fatal(err)
	}
	*clone.steps++
	check(t, map[string]bool{"env is shared": clone.left == g.left, "the rest is not": *g.steps == 7 && clone.children[0].Steps == 8})
}

func TestUnsavable(t *testing.T) {
	for path, spoil := range map[string]func(*Parent){
		"children.held.tail: its type": func(g *Parent) { g.children[0].held = cons{tail: make(chan cons)} },
		"funcs: it is a func":          func(g *Parent) { g.funcs[0] = func() int { return 0 } },
		"the env of this generator":    func(g *Parent) { g.byValue.world, g.byValue.items = new(world), nil },
	} {
		g := family()
		spoil(g)
		data, err := g.AppendBinary([]byte("kept"))
		if wantError(t, err, runtimelib.ErrUnsavable, path); string(data) != "kept" {
			t.Errorf("the buffer is now %q", data)
		}
	}
	g := family()
	g.children[1].pc = running
	_, err := g.MarshalBinary()
	wantError(t, err, runtimelib.ErrNotSuspended, "")
	for _, g.pc = range []uint8{failed, closed, running} {
		_, err := g.MarshalBinary()
		wantError(t, err, runtimelib.ErrNotSuspended, "")
	}
	wantError(t, g.UnmarshalBinary(save(t, family())), runtimelib.ErrRunning, "")
	_, err = RestoreChild(nil, save(t, &Child{core: suspended, world: new(world)}))
	wantError(t, err, runtimelib.ErrUnsavable, "world is nil")
}
