package behaviour

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen/internal/behaviour/far"
	"github.com/duffgen/duffgen/runtimelib"
)

func drain(g runtimelib.Generator[int]) (items []int, err error) {
	for {
		item, err := g.Next()
		if err != nil {
			return items, err
		}
		items = append(items, item)
	}
}

func TestPanicShowsTheSpecLine(t *testing.T) {
	spec, err := os.ReadFile("lifecycle.duff.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		run          func(*far.Log)
		where, lines string
	}{
		"Next":     {func(*far.Log) { _, _ = drain(NewIndex(nil, 3)) }, "Index", ""},
		"Fill":     {func(*far.Log) { _, _ = NewIndex(nil, 3).Fill(make([]int, 4)) }, "Index", ""},
		"Seq":      {func(*far.Log) { IndexSeq(nil, 3)(func(int) bool { return true }) }, "Index", ""},
		"defers":   {func(l *far.Log) { _, _ = drain(NewIndexBehindDefers(l, nil, 3)) }, "IndexBehindDefers", "inner outer"},
		"delegate": {func(l *far.Log) { _, _ = drain(NewIndexInDelegate(l, nil, 3)) }, "Index", "outer"},
	} {
		t.Run(name, func(t *testing.T) {
			before, _, _ := strings.Cut(string(spec), "// "+c.where+" panics here")
			place := fmt.Sprint("lifecycle.duff.yaml:", strings.Count(before, "\n")+1)
			var log far.Log
			defer func() {
				value, trace := recover(), strings.ReplaceAll(string(debug.Stack()), "\n", " \n")
				if _, ok := value.(runtime.Error); !ok || !strings.Contains(trace, place+" ") {
					t.Errorf("got %v, want a runtime error at %s in\n%s", value, place, trace)
				}
				wantLines(t, log.Lines, strings.Fields(c.lines)...)
			}()
			c.run(&log)
		})
	}
}

func TestParentRecoversFromAnotherPackage(t *testing.T) {
	var log far.Log
	if _, err := drain(NewCallFar(&log, func() { panic("boom") })); err != runtimelib.ErrStopIteration {
		t.Errorf("got %v, want a clean end", err)
	}
	wantLines(t, log.Lines, "far ends", "recovered boom", "near ends")
}

func TestGoexitRunsDefersAndEndsTheGoroutine(t *testing.T) {
	for name, c := range map[string]struct {
		start func(*far.Log) runtimelib.Generator[int]
		want  []string
	}{
		"own":      {func(l *far.Log) runtimelib.Generator[int] { return far.NewCall(l, runtime.Goexit) }, []string{"far ends"}},
		"delegate": {func(l *far.Log) runtimelib.Generator[int] { return NewCallFar(l, runtime.Goexit) }, []string{"far ends", "near ends"}},
		"yielding": {func(l *far.Log) runtimelib.Generator[int] { return NewYieldInDefer(l, runtime.Goexit) }, []string{"outer"}},
	} {
		t.Run(name, func(t *testing.T) {
			var log far.Log
			g, done := c.start(&log), make(chan struct{})
			go func() {
				defer close(done)
				_, _ = drain(g)
				log.Add("the goroutine went on")
			}()
			<-done
			wantLines(t, log.Lines, c.want...)
			if _, err := g.Next(); err != runtimelib.ErrRunning {
				t.Errorf("Next gave %v, want ErrRunning", err)
			}
			if err := g.Close(); err != runtimelib.ErrRunning {
				t.Errorf("Close gave %v, want ErrRunning", err)
			}
		})
	}
}

func TestPanicInTheLoopBodyClosesSeq(t *testing.T) {
	var log far.Log
	value := catch(func() {
		for range CallFarSeq(&log, nil) {
			panic("the caller's")
		}
	})
	if value != "the caller's" {
		t.Errorf("the generator's recover saw the loop's panic: got %v", value)
	}
	wantLines(t, log.Lines, "far ends", "near ends")
}

func TestYieldFromForeignCodePanics(t *testing.T) {
	if value := catch(func() { _, _ = NewStrand().Next() }); value != runtimelib.Stranded {
		t.Errorf("got %v", value)
	}
}

func TestPanicClosesWhatHasNoDefer(t *testing.T) {
	for value, start := range map[string]func(*far.Log) runtimelib.Generator[int]{
		"loop": func(l *far.Log) runtimelib.Generator[int] { return NewPanicsOverTidy(l) },
		"next": func(l *far.Log) runtimelib.Generator[int] { return NewDelegatesToImitation(l) },
	} {
		t.Run(value, func(t *testing.T) {
			var log far.Log
			defer func() {
				if got := recover(); got != value {
					t.Errorf("got the panic %v, want %s", got, value)
				}
				wantLines(t, log.Lines, "closed")
			}()
			_, _ = drain(start(&log))
		})
	}
}
