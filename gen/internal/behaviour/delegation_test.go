package behaviour

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen/internal/behaviour/far"
	"github.com/duffgen/duffgen/runtimelib"
)

// converse calls the methods of script on a Link, and returns all that can be
// seen of it. With restoring, each call goes to a new copy with a new env.
func converse(t *testing.T, ways string, script []string, restoring bool) (seen []string) {
	t.Helper()
	log := new(far.Log)
	g := NewLink(log, ways)
	for step, method := range script {
		log.Lines = nil
		if data, err := g.MarshalBinary(); err != nil && err != runtimelib.ErrNotSuspended {
			t.Fatal(err)
		} else if err == nil && restoring {
			log = new(far.Log)
			if g, err = RestoreLink(log, data); err != nil {
				t.Fatal(err)
			}
		}
		item, err := call(g, method, fmt.Sprint("r", step))
		line := fmt.Sprintf("%s %q %v", method, item, err)
		if pending, ok := g.Pending(); ok {
			line += ", pending " + pending
		}
		if errors.Is(err, far.ErrBusy) || errors.Is(err, errThrown) {
			line += ", cause kept"
		}
		if len(log.Lines) > 0 {
			line += ", defers"
			var innermostFirst []string
			for level := len(ways); level >= 0; level-- {
				innermostFirst = append(innermostFirst, "ends "+ways[level:])
			}
			wantLines(t, log.Lines, innermostFirst...)
		}
		if err == runtimelib.ErrStopIteration {
			line += ", result " + g.Result()
		}
		seen = append(seen, line)
	}
	return seen
}

func TestConversation(t *testing.T) {
	wantLines(t, converse(t, "", strings.Fields("Next Send Next Next Send Throw Next Send Next"), false),
		`Next "tell" <nil>`,
		`Send "" generator is not waiting for a reply`,
		`Next "ask" <nil>, pending ask`,
		`Next "" generator needs input, pending ask`,
		`Send "try" <nil>, pending try`,
		`Throw "" generator paused: busy, cause kept`,
		`Next "" generator needs input`,
		`Send "r4 caught thrown r7" <nil>`,
		`Next "" stop iteration, defers, result r4 caught thrown`)
}

// scripts returns the whole conversation, and every way to leave it with two calls.
func scripts() (all [][]string) {
	whole := strings.Fields("Next Next Send Send Next Send Next")
	for length := range len(whole) + 1 {
		for _, first := range methods {
			for _, second := range methods {
				all = append(all, slices.Concat(whole[:length], []string{first, second}, whole[length:]))
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		script := make([]string, 20)
		for i := range script {
			script[i] = methods[random.IntN(2)]
		}
		all = append(all, script)
	}
	return all
}

func TestDelegatesAreTransparent(t *testing.T) {
	// Below an f, every level is in the other package.
	for ways := range strings.FieldsSeq("iii iiv iif ivi ivv ivf ifi ifv vii viv vif vvi vvv vvf vfi vfv fii fiv fvi fvv") {
		t.Run(ways, func(t *testing.T) {
			for _, script := range scripts() {
				want := converse(t, "", script, false)
				for _, restoring := range []bool{false, true} {
					if wantLines(t, converse(t, ways, script, restoring), want...); t.Failed() {
						t.Fatalf("in %v, restoring %v", script, restoring)
					}
				}
			}
		})
	}
}

func TestDroppedFailureFailsTheParent(t *testing.T) {
	for _, way := range "ivf" {
		var log far.Log
		items, err := drain(NewDrop(&log, way, errFailed))
		if !slices.Equal(items, []int{1}) || err != errFailed {
			t.Errorf("%c: got %v, %v", way, items, err)
		}
		wantLines(t, log.Lines, "ends")
	}
}

func TestFailureNeverLooksAlive(t *testing.T) {
	for _, status := range []error{runtimelib.ErrStopIteration, runtimelib.ErrPaused, runtimelib.ErrNeedInput, runtimelib.ErrNotWaiting} {
		for _, cause := range []error{status, fmt.Errorf("reading: %w", status), errors.Join(errFailed, status)} {
			check := func(how string, err error) {
				t.Helper()
				if err == nil || errors.Is(err, status) || runtimelib.StatusOf(err) != runtimelib.Failed || !strings.Contains(err.Error(), cause.Error()) {
					t.Errorf("%s %q: got %v", how, cause, err)
				}
			}
			_, err := drain(NewFail(cause))
			check("returning", err)
			_, err = NewFail(cause).Fill(make([]int, 3))
			check("Fill of", err)
			FailSeq(cause)(func(_ int, last error) bool { err = last; return last == nil })
			check("the Seq of", err)
			for _, way := range "ivf" {
				_, err = drain(NewDrop(new(far.Log), way, cause))
				check("dropping by "+string(way), err)
			}
			for _, ways := range []string{"", "i", "v", "f"} {
				g := NewLink(new(far.Log), ways)
				_, _ = g.Next()
				_, err = g.Throw(cause)
				check("throwing through "+ways, err)
				_, err = g.Next()
				check("after throwing through "+ways, err)
			}
		}
	}
}

func TestNestedGeneratorsFollowTheirEnv(t *testing.T) {
	g := NewConsume(nil, nil)
	var seen []string
	for err := error(nil); err == nil; {
		var left, right far.Log
		if g, err = RestoreConsume(&left, &right, save(t, g)); err != nil {
			t.Fatal(err)
		}
		var item int
		item, err = g.Next()
		seen = append(seen, fmt.Sprint(item, left.Lines, right.Lines))
	}
	wantLines(t, seen, "0 [seq] []", "1 [seq] []", "10 [ends seq] [all]",
		"21 [] [all]", "20 [next] []", "22 [] [all]", "21 [next] []", "0 [] [ends all]")
}

func TestCloneGivesDelegatesTheNewEnv(t *testing.T) {
	for _, ways := range []string{"i", "v", "f"} {
		var before, after far.Log
		g := NewLink(&before, ways)
		_, _ = g.Next()
		g.SetEnv(&after)
		g, err := g.Clone()
		if err != nil {
			t.Fatal(err)
		}
		if err := g.Close(); err != nil || len(before.Lines) > 0 || len(after.Lines) != 2 {
			t.Errorf("%s: the old env got %q and the new %q, %v", ways, before.Lines, after.Lines, err)
		}
	}
}

func TestBreakClosesSeqButNotAll(t *testing.T) {
	var log far.Log
	for range far.CountSeq(&log, "seq", 3) {
		break
	}
	g := far.NewCount(&log, "all", 3)
	for range g.All() {
		break
	}
	wantLines(t, log.Lines, "seq", "ends seq", "all")
	if rest := slices.Collect(g.All()); !slices.Equal(rest, []int{1, 2}) {
		t.Errorf("the rest is %v", rest)
	}
}
