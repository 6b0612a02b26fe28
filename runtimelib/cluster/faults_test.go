package cluster_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib/cluster"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/jobs"
)

func TestAJobThatKeepsFailingIsParked(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, event string
		fail        func() error
		tries       int32 // a failure first loses the slice's items, which a shorter slice recovers
	}{
		{"pause", "try", func() error { return errors.New("no luck") }, 3},
		{"error", "step", func() error { return errors.New("no luck \xff" + strings.Repeat("!", 2<<20)) }, 4},
		{"panic", "step", func() error { panic("no luck") }, 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, 0)
			var tries atomic.Int32
			var mended atomic.Bool
			var log bytes.Buffer
			config := quick(cluster.Config{Attempts: 3, SliceTime: time.Hour})
			config.Logger = slog.New(slog.NewTextHandler(&log, nil))
			q, err := openWalks(s.ctx, s.js, func(event string, n int) error {
				if event != c.event || n != 5 || mended.Load() {
					return nil
				}
				tries.Add(1)
				return c.fail()
			}, config)
			check(t, err)
			stop := s.work(q)
			check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 9, nil)))
			items, err := follow(s.ctx, q, "job", 0)
			wantError(t, err, cluster.ErrParked)
			if want, _ := native(1, 5); !slices.Equal(items, want) || tries.Load() != c.tries || !strings.Contains(err.Error(), "no luck") {
				t.Errorf("got %d items after %d tries, and %.100v", len(items), tries.Load(), err)
			}
			mended.Store(true)
			check(t, q.Retry(s.ctx, "job"))
			s.wantWalk(q, "job", 1, 9)
			stop()
			if !strings.Contains(log.String(), `level=ERROR msg="parking a job" queue=q job=job`) {
				t.Errorf("the log has no such line: %.500s", &log)
			}
		})
	}
}

func TestProgressForgivesFailures(t *testing.T) {
	t.Parallel()
	for _, failing := range []string{"try", "step"} {
		s := newSite(t, 0)
		var calls atomic.Int32
		q := s.walks(s.js, func(event string, _ int) error {
			if event == failing && calls.Add(1)%2 == 1 {
				return errors.New("every other time")
			}
			return nil
		}, cluster.Config{Attempts: 3, SliceItems: 1})
		s.work(q)
		check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 8, nil)))
		s.wantWalk(q, "job", 1, 8)
	}
}

func TestAFullStreamLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	q := s.walks(s.js, noHook, cluster.Config{Attempts: 2, SliceItems: 1})
	limit := func(bytes int64) {
		config := s.stream().CachedInfo().Config
		config.MaxBytes = bytes
		_, err := s.js.UpdateStream(s.ctx, config)
		check(t, err)
	}
	limit(1 << 20)
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 3, noise(700<<10))))
	if err := q.Submit(s.ctx, "second", jobs.NewWalk(nil, 1, 3, noise(700<<10))); err == nil {
		t.Error("a job that does not fit was accepted")
	}
	s.work(q)
	_, err := q.Result(s.ctx, "job")
	if wantError(t, err, cluster.ErrParked); !strings.Contains(err.Error(), "maximum bytes exceeded") {
		t.Errorf("got %v", err)
	}
	limit(-1)
	check(t, q.Retry(s.ctx, "job"))
	s.wantWalk(q, "job", 1, 3)
}

// A link is a connection to the test's server that can be made to misbehave.
type link struct {
	frozen sync.RWMutex // holds back what the client writes
	deaf   atomic.Bool  // drops the next answer to a publish, and the connection with it
}

func (l *link) Dial(network, address string) (_ net.Conn, err error) {
	conn, err := net.Dial(network, address)
	return &linked{conn, l}, err
}

type linked struct {
	net.Conn
	link *link
}

func (c *linked) Write(p []byte) (int, error) {
	c.link.frozen.RLock()
	defer c.link.frozen.RUnlock()
	return c.Conn.Write(p)
}

func (c *linked) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if bytes.Contains(p[:n], []byte(`{"stream":"duffgen_q",`)) && c.link.deaf.CompareAndSwap(true, false) {
		return 0, net.ErrClosed
	}
	return n, err
}

func TestAStaleWorkerIsFencedOff(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	config := cluster.Config{SliceItems: 5, SliceTime: time.Hour, Lease: 200 * time.Millisecond, Concurrency: 1}
	var staleLink link
	staleGate, nextGate := newGate(2), newGate(2)
	stale := s.walks(s.connect(nats.SetCustomDialer(&staleLink)), staleGate.hook, config)
	staleCtx, stopStale := context.WithCancel(s.ctx)
	defer stopStale()
	stopped := make(chan error)
	go func() { stopped <- stale.Work(staleCtx) }()
	check(t, stale.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 12, nil)))
	<-staleGate.reached
	staleLink.frozen.Lock()

	doomed := s.connect()
	next := s.walks(doomed, nextGate.hook, config)
	dead := make(chan error)
	go func() { dead <- next.Work(s.ctx) }()
	<-nextGate.reached

	// The stale worker wakes, and tries to store its slice first.
	stopStale()
	staleLink.frozen.Unlock()
	close(staleGate.open)
	check(t, <-stopped)
	q := s.walks(s.js, noHook, config)
	if status := s.status(q, "job"); status.Items != 0 {
		t.Errorf("the stale worker stored %d items", status.Items)
	}

	// If it had acknowledged the ticket that they share, this death would lose the job.
	doomed.Conn().Close()
	close(nextGate.open)
	wantError(t, <-dead, nats.ErrConnectionClosed)
	s.work(q)
	s.wantWalk(q, "job", 1, 12)
}

func TestASlowSliceRenewsItsLease(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	renewals := s.renewals()
	g := newGate(0)
	q := s.walks(s.js, g.hook, cluster.Config{Lease: 200 * time.Millisecond, Concurrency: 1})
	s.work(q)
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 1, nil)))
	<-g.reached
	s.until(func() bool { return renewals.Load() > 5 })
	close(g.open)
	s.wantWalk(q, "job", 1, 1)
}

func TestAJobThatKillsItsWorkersIsParked(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	config := cluster.Config{Attempts: 3, Lease: 100 * time.Millisecond, Concurrency: 1}
	q := s.walks(s.js, noHook, config)
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 1, nil)))
	for range 1 + config.Attempts {
		js := s.connect()
		fatal := s.walks(js, func(string, int) error { js.Conn().Close(); return nil }, config)
		wantError(t, fatal.Work(s.ctx), nats.ErrConnectionClosed)
	}
	s.work(q)
	_, err := q.Result(s.ctx, "job")
	if wantError(t, err, cluster.ErrParked); !strings.Contains(err.Error(), "died") {
		t.Errorf("got %v", err)
	}
	check(t, q.Retry(s.ctx, "job"))
	s.wantWalk(q, "job", 1, 1)
}

func TestAWorkerOutlivesGoexit(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	var exited atomic.Bool
	q := s.walks(s.js, func(string, int) error {
		if !exited.Swap(true) {
			runtime.Goexit()
		}
		return nil
	}, cluster.Config{Concurrency: 1, Lease: 100 * time.Millisecond})
	s.work(q)
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 3, nil)))
	s.wantWalk(q, "job", 1, 3)
}

func TestALostAnswerIsNotTakenForARefusal(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	var l link
	q := s.walks(s.connect(nats.SetCustomDialer(&l)), noHook, cluster.Config{})
	l.deaf.Store(true)
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 3, nil)))
	if l.deaf.Load() {
		t.Fatal("no answer was dropped")
	}
	s.work(q)
	s.wantWalk(q, "job", 1, 3)
}

func TestAWorkerOutlivesItsConsumerButNotItsStream(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	var d diary
	q := s.walks(s.js, d.hook, cluster.Config{SliceItems: 1})
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	ended := make(chan error)
	go func() { ended <- q.Work(ctx) }()
	check(t, q.Submit(s.ctx, "first", jobs.NewWalk(nil, 1, 3, nil)))
	s.wantWalk(q, "first", 1, 3)

	check(t, s.stream().DeleteConsumer(s.ctx, "workers"))
	check(t, q.Submit(s.ctx, "second", jobs.NewWalk(nil, 2, 3, nil)))
	s.wantWalk(q, "second", 2, 3)
	if steps := len(d.of("step")); steps != 6 {
		t.Errorf("%d steps ran, want 6: the new consumer ran old tickets", steps)
	}

	check(t, s.js.DeleteStream(s.ctx, "duffgen_q"))
	wantError(t, <-ended, jetstream.ErrStreamNotFound)
}
