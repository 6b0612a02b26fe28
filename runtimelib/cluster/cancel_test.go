package cluster_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/duffgen/duffgen/runtimelib/cluster"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/jobs"
)

func TestACancelledJobThatIsQueuedNeverRuns(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	var d diary
	q := s.walks(s.js, d.hook, cluster.Config{})
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 5, nil)))
	check(t, q.Cancel(s.ctx, "job"))
	check(t, q.Cancel(s.ctx, "job"))
	s.work(q)
	items, err := follow(s.ctx, q, "job", 0)
	wantError(t, err, cluster.ErrCancelled)
	check(t, q.Cancel(s.ctx, "job"))
	if len(items) > 0 || len(d.of("step")) > 0 {
		t.Errorf("got %d items from %d steps", len(items), len(d.of("step")))
	}
}

func TestDefersSeeTheSliceThatACancelInterrupted(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	var d diary
	g := newGate(4)
	q := s.walks(s.js, func(event string, n int) error { return errors.Join(g.hook(event, n), d.hook(event, n)) }, cluster.Config{SliceItems: 3, SliceTime: time.Hour})
	s.work(q)
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 100, nil)))
	<-g.reached
	check(t, q.Cancel(s.ctx, "job"))
	close(g.open)
	items, err := follow(s.ctx, q, "job", 0)
	wantError(t, err, cluster.ErrCancelled)
	if want, _ := native(1, 6); !slices.Equal(items, want) || !slices.Equal(d.of("defer"), []int{6}) {
		t.Errorf("got %d items, and defers after the steps %v; want 6 and [6]", len(items), d.of("defer"))
	}
}

func TestCancellingAJobThatWaitsForAReply(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	var d diary
	q := s.echoes(d.hook, cluster.Config{})
	s.work(q)
	check(t, q.Submit(s.ctx, "job", jobs.NewEcho(nil, 2)))
	check(t, q.Send(s.ctx, "job", 0, "first"))
	s.until(func() bool { return s.status(q, "job") == cluster.Status{State: cluster.Waiting, Items: 3, Turn: 1} })
	check(t, q.Cancel(s.ctx, "job"))
	wantError(t, q.Send(s.ctx, "job", 1, "second"), cluster.ErrCancelled)
	if !slices.Equal(d.of("defer"), []int{1}) {
		t.Errorf("defers ran after the replies %v, want [1]", d.of("defer"))
	}
}

func TestCancellingAJobThatFailed(t *testing.T) {
	t.Parallel()
	for name, attempts := range map[string]int{"parked": 1, "in its backoff": 2} {
		s := newSite(t, 0)
		var d diary
		q := s.walks(s.js, func(event string, n int) error {
			if event == "try" && n == 2 {
				return errors.New("down")
			}
			return d.hook(event, n)
		}, cluster.Config{Attempts: attempts, FirstWait: time.Hour})
		s.work(q)
		check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 5, nil)))
		s.until(func() bool { return s.status(q, "job").Failures == 1 })
		check(t, q.Cancel(s.ctx, "job"))
		_, err := q.Result(s.ctx, "job")
		wantError(t, err, cluster.ErrCancelled)
		if status := s.status(q, "job"); !slices.Equal(d.of("defer"), []int{2}) || status != (cluster.Status{State: cluster.Cancelled, Items: 2}) {
			t.Errorf("%s: got %+v, and defers after the steps %v", name, status, d.of("defer"))
		}
	}
}
