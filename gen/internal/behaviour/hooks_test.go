package behaviour

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen/internal/behaviour/far"
	"github.com/duffgen/duffgen/runtimelib"
)

// A hooked generator is one of the two-level examples, whatever its types.
type hooked struct {
	runtimelib.Savable
	next, throw, close, clone func() error
	release                   func()
}

func hookedOf[T any, G interface {
	runtimelib.Generator[T]
	runtimelib.Savable
	Clone() (G, error)
}](g G) hooked {
	return hooked{
		Savable: g, close: g.Close, release: g.Release,
		next:  func() error { _, err := g.Next(); return err },
		throw: func() error { _, err := g.Throw(errThrown); return err },
		clone: func() error { _, err := g.Clone(); return err },
	}
}

func newHooked(log *far.Log, way, end string) hooked {
	switch way {
	case "recursive fragment":
		return hookedOf[int](NewLevels(log, end))
	case "recursive delegate":
		return hookedOf[int](NewSelfDelegating(log, "outer", end))
	case "function":
		return hookedOf[struct{}](NewPlainHooks(log, end))
	case "iterator":
		return hookedOf[int](NewIteratorHooks(log, end))
	}
	return hookedOf[int](NewOuter(log, way, end))
}

// documentedOrder returns the lines that the table of hooks gives for an event.
func documentedOrder(t *testing.T, event string) (lines []string) {
	t.Helper()
	page, err := os.ReadFile("../../../docs/hooks.md")
	if err != nil {
		t.Fatal(err)
	}
	_, row, found := strings.Cut(string(page), "\n| "+event+" |")
	if !found {
		t.Fatalf("the table has no row for %q", event)
	}
	cells := strings.Split(row, "|")
	for i, level := range []string{"", "inner ", "outer "} {
		for hook := range strings.SplitSeq(cells[i], ",") {
			if hook = strings.TrimSpace(hook); hook != "" {
				lines = append(lines, level+hook)
			}
		}
	}
	return lines
}

// hookEvents gives each event's call, its error, and the steps that may come before it.
var hookEvents = map[string]struct {
	after []int
	do    func(hooked) error
	want  error
}{
	"start":   {[]int{0}, func(g hooked) error { _ = g.next(); return nil }, nil},
	"pause":   {[]int{1}, func(g hooked) error { return g.next() }, runtimelib.ErrPaused},
	"return":  {[]int{2}, func(g hooked) error { return g.next() }, runtimelib.ErrStopIteration},
	"failure": {[]int{2}, func(g hooked) error { return g.next() }, far.ErrEnded},
	"panic":   {[]int{2}, func(g hooked) error { catch(func() { _ = g.next() }); return g.next() }, runtimelib.ErrRunning},
	"Throw":   {[]int{1, 2}, func(g hooked) error { return g.throw() }, errThrown},
	"Close":   {[]int{1, 2}, func(g hooked) error { return errors.Join(g.close(), g.close()) }, nil},
	"Release": {[]int{1, 2}, func(g hooked) error { g.release(); g.release(); return g.close() }, nil},
	"save":    {[]int{1, 2}, func(g hooked) error { _, err := g.MarshalBinary(); return err }, nil},
	"restore": {[]int{1, 2}, reload, nil},
	"Clone":   {[]int{1, 2}, func(g hooked) error { return g.clone() }, nil},
}

func reload(g hooked) error {
	data, err := g.MarshalBinary()
	if err != nil {
		return err
	}
	return g.UnmarshalBinary(data)
}

func TestHookTable(t *testing.T) {
	for _, way := range []string{"fragment", "recursive fragment", "delegate", "recursive delegate", "held", "far", "function", "iterator"} {
		for name, event := range hookEvents {
			t.Run(way+"/"+name, func(t *testing.T) {
				want := documentedOrder(t, name)
				if (way == "held" || way == "far") && (name == "restore" || name == "Clone") {
					slices.Reverse(want)
				}
				if name == "Throw" && (way == "held" || way == "far" || strings.HasSuffix(way, "delegate")) {
					want = slices.Insert(want, slices.Index(want, "outer defer"), "outer onReturn")
				}
				for _, steps := range event.after {
					for _, restoring := range []bool{false, true} {
						var log far.Log
						g := newHooked(&log, way, name)
						for range steps {
							if _ = g.next(); restoring {
								must(t, reload(g))
							}
						}
						log.Lines = nil
						if err := event.do(g); !errors.Is(err, event.want) || !slices.Equal(log.Lines, want) {
							t.Fatalf("after %d steps, restoring %t:\ngot  %v, %q\nwant %v, %q", steps, restoring, err, log.Lines, event.want, want)
						}
					}
				}
			})
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestHooksOfARangedGenerator(t *testing.T) {
	for _, way := range []string{"range", "far range"} {
		for name, want := range map[string][]string{
			"Release": documentedOrder(t, "Release"),
			"Close":   documentedOrder(t, "Close"),
			"restore": {"inner onRestore", "outer onRestore"},
			"pause": { // the loop breaks
				"outer onResume", "inner onResume", "inner onClose", "inner defer", "inner onExit",
				"outer onReturn", "outer defer", "outer onExit",
			},
		} {
			t.Run(way+"/"+name, func(t *testing.T) {
				var log far.Log
				g := newHooked(&log, way, "return")
				must(t, g.next())
				wantLines(t, log.Lines, documentedOrder(t, "start")...)
				log.Lines = nil
				_ = hookEvents[name].do(g)
				wantLines(t, log.Lines, want...)
			})
		}
	}
}

func TestUncompiledHooks(t *testing.T) {
	for end, want := range map[string][]string{
		"return": {"inner onReturn", "inner defer", "inner onExit", "outer onReturn", "outer defer", "outer onExit"},
		"panic":  {"inner defer", "inner onExit", "outer defer", "outer onExit"},
	} {
		var log far.Log
		if value := catch(func() { _ = plainOuter(&log, end) }); (value != nil) != (end == "panic") {
			t.Errorf("%s: recovered %v", end, value)
		}
		wantLines(t, log.Lines, want...)

		log.Lines = nil
		catch(func() { iteratorOuter(&log, end)(func(int, error) bool { return true }) })
		wantLines(t, log.Lines, want...)
	}
}

func TestHooksRunForEachItem(t *testing.T) {
	for name, run := range map[string]func(*Ticks) []int{
		"Next": func(g *Ticks) []int { items, _ := drain(g); return items },
		"All":  func(g *Ticks) []int { return slices.Collect(g.All()) },
		"Fill": func(g *Ticks) []int { dst := make([]int, 9); n, _ := g.Fill(dst); return dst[:n] },
		"short Fills": func(g *Ticks) []int {
			dst := make([]int, 9)
			n, _ := g.Fill(dst[:2])
			more, _ := g.Fill(dst[n:])
			return dst[:n+more]
		},
		"clones": func(g *Ticks) (items []int) {
			for item, err := g.Next(); err == nil; item, err = g.Next() {
				items = append(items, item)
				g, _ = g.Clone()
			}
			return items
		},
		"broken loops": func(g *Ticks) (items []int) {
			for range 5 {
				for v := range g.All() {
					items = append(items, v)
					break
				}
			}
			return items
		},
	} {
		t.Run(name, func(t *testing.T) {
			var log far.Log
			if got, want := run(NewTicks(&log, 2)), []int{0, 2, -1, 14}; !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
			wantLines(t, log.Lines, "suspend", "resume", "suspend", "resume", "scoped", "suspend", "resume", "suspend", "resume",
				"return", "pass 1", "pass 0", "exit at 30", "first")
		})
	}
}

func TestReleaseRunsNoDeferOfALoop(t *testing.T) {
	var log far.Log
	g := NewTicks(&log, 5)
	_, err := g.Fill(make([]int, 2))
	must(t, err)
	clone, err := g.Clone()
	must(t, err)
	log.Lines = nil
	g.Release()
	must(t, clone.Close())
	wantLines(t, log.Lines, "exit at 3", "resume", "pass 1", "pass 0", "exit at 6", "first")
}

func TestOnRestoreReopensAFile(t *testing.T) {
	type reader interface {
		runtimelib.Generator[byte]
		runtimelib.Savable
	}
	for name, open := range map[string]func(string) reader{
		"own":  func(path string) reader { return NewReadBytes(path) },
		"held": func(path string) reader { return NewReadHeld(path) },
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "text")
			must(t, os.WriteFile(path, []byte("abc"), 0o600))
			g, read := open(path), ""
			var data []byte
			for range 3 {
				b, err := g.Next()
				must(t, err)
				read, data = read+string(rune(b)), save(t, g)
				g.Release()
				g = open("")
				must(t, g.UnmarshalBinary(data))
			}
			if _, err := g.Next(); read != "abc" || !errors.Is(err, runtimelib.ErrStopIteration) {
				t.Fatalf("read %q, then %v", read, err)
			}
			must(t, os.Remove(path))
			before := save(t, g)
			if err := g.UnmarshalBinary(data); !errors.Is(err, fs.ErrNotExist) || !slices.Equal(save(t, g), before) {
				t.Errorf("without the file: got %v, or the receiver changed", err)
			}
		})
	}
}

func TestHooksOfFunctionsThatNeverSuspend(t *testing.T) {
	var log far.Log
	g := NewUnsuspended(&log)
	step(t, g, 1, nil, 1)
	_, err := g.Clone()
	must(t, errors.Join(err, g.Close()))
	wantLines(t, log.Lines, "onReturn", "onReturn", "onExit", "in", "closure", "inner onReturn", "inner defer", "inner onExit")
}

func TestHooksOfMutualRecursion(t *testing.T) {
	var log far.Log
	var items []int
	g := NewZigzag(&log)
	for item, err := g.Next(); err == nil; item, err = g.Next() {
		items = append(items, item)
		g, err = RestoreZigzag(&log, save(t, g))
		must(t, err)
	}
	if want := []int{-1, 12, 20}; !slices.Equal(items, want) {
		t.Errorf("got %v, want %v", items, want)
	}
	wantLines(t, log.Lines, "leaf", "zag 3", "zig 2", "zag 1", "zig 0", "zig 12", "zag 1", "zig 10", "zig 20")
}

func TestAHookRunsInsideItsGenerator(t *testing.T) {
	var log far.Log
	var g *Fragile
	calls := 0
	g = NewFragile(&log, func() {
		calls++
		_, saveErr := g.MarshalBinary()
		if _, err := g.Next(); !errors.Is(err, runtimelib.ErrRunning) || !errors.Is(saveErr, runtimelib.ErrNotSuspended) {
			t.Errorf("in a hook: Next gave %v, and saving %v", err, saveErr)
		}
	})
	_, _ = g.Next()
	_, _ = g.Next() // it wants a reply, and stays put
	if item, err := g.Send(7); item != 7 || err != nil || calls != 3 {
		t.Errorf("got %d, %v after %d calls of the hook", item, err, calls)
	}
}

func TestPanicInAHookUnwinds(t *testing.T) {
	for _, fatal := range []int{1, 2} {
		var log far.Log
		calls := 0
		g := NewFragile(&log, func() {
			if calls++; calls == fatal {
				panic("hook")
			}
		})
		if value := catch(func() { _, _ = g.Next(); _ = g.Close() }); value != "hook" {
			t.Errorf("call %d: recovered %v", fatal, value)
		}
		wantLines(t, log.Lines, "onExit")
	}
}
