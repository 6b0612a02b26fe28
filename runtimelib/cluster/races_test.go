package cluster_test

import (
	"bytes"
	"context"
	"io/fs"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib/cluster"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/jobs"
)

// A tapped client lets a test act just before a request.
type tapped struct {
	jetstream.JetStream
	before func(request string)
}

func (c tapped) Publish(ctx context.Context, subject string, data []byte, options ...jetstream.PublishOpt) (*jetstream.PubAck, error) {
	c.before("put part")
	return c.JetStream.Publish(ctx, subject, data, options...)
}

func (c tapped) PublishMsg(ctx context.Context, msg *nats.Msg, options ...jetstream.PublishOpt) (*jetstream.PubAck, error) {
	c.before("put record")
	return c.JetStream.PublishMsg(ctx, msg, options...)
}

func (c tapped) Stream(ctx context.Context, name string) (jetstream.Stream, error) {
	stream, err := c.JetStream.Stream(ctx, name)
	return tappedStream{stream, c.before}, err
}

type tappedStream struct {
	jetstream.Stream
	before func(request string)
}

func (s tappedStream) GetMsg(ctx context.Context, seq uint64, options ...jetstream.GetMsgOpt) (*jetstream.RawStreamMsg, error) {
	s.before("get")
	return s.Stream.GetMsg(ctx, seq, options...)
}

// at returns a client that calls act before its nth request of a kind.
func (s *site) at(request string, n int32, act func()) jetstream.JetStream {
	var seen atomic.Int32
	return tapped{s.js, func(r string) {
		if r == request && seen.Add(1) == n {
			act()
		}
	}}
}

func TestAJobDeletedAsItIsReadIsNotCalledCorrupt(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	q := s.walks(s.js, noHook, cluster.Config{})
	s.work(q)
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 1, noise(10<<10))))
	s.wantWalk(q, "job", 1, 1)
	reader := s.walks(s.at("get", 1, func() { check(t, q.Delete(s.ctx, "job")) }), noHook, cluster.Config{})
	_, err := reader.Result(s.ctx, "job")
	wantError(t, err, cluster.ErrNotFound)
}

func TestADeleteDuringSubmitDoesNotTakeTheNewSnapshot(t *testing.T) {
	t.Parallel()
	s := newSite(t, 8<<10)
	q := s.walks(s.js, noHook, cluster.Config{})
	s.work(q)
	for request, n := range map[string]int32{"put part": 2, "put record": 1} {
		ballast := noise(20 << 10)
		submitter := s.walks(s.at(request, n, func() { check(t, q.Delete(s.ctx, request)) }), noHook, cluster.Config{})
		check(t, submitter.Submit(s.ctx, request, jobs.NewWalk(nil, 1, 3, ballast)))
		if !bytes.Equal(s.wantWalk(q, request, 1, 3), ballast) {
			t.Errorf("%s: the state changed", request)
		}
	}
}

func TestASubmitThatFailsLeavesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, 8<<10)
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	q := s.walks(s.at("put part", 3, cancel), noHook, cluster.Config{})
	wantError(t, q.Submit(ctx, "cancelled", jobs.NewWalk(nil, 1, 1, noise(20<<10))), context.Canceled)
	if left := s.stream().CachedInfo().State.Msgs; left != 0 {
		t.Errorf("a cancelled Submit left %d parts", left)
	}

	config := s.stream().CachedInfo().Config
	config.MaxMsgs = int64(s.stream().CachedInfo().State.Msgs) + 1 // room for the part, but not the record
	_, err := s.js.UpdateStream(s.ctx, config)
	check(t, err)
	if err := q.Submit(s.ctx, "refused", jobs.NewWalk(nil, 1, 1, noise(1<<10))); err == nil {
		t.Fatal("a job that does not fit was accepted")
	}
	if left := s.stream().CachedInfo().State.Msgs; left != 0 {
		t.Errorf("a refused Submit left %d parts", left)
	}
}

func TestAJobIsNotParkedForItsNeighbourKillingWorkers(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	config := cluster.Config{Attempts: 3, Lease: time.Second, Concurrency: 2}
	q := s.walks(s.js, noHook, config)
	// A step of the killer's has the number 1, and the other's has 0.
	killer := jobs.NewWalk(noHook, 1, 2, nil)
	_, err := killer.Next()
	check(t, err)
	check(t, q.Submit(s.ctx, "killer", killer))
	check(t, q.Submit(s.ctx, "innocent", jobs.NewWalk(nil, 1, 1, nil)))
	for deaths := 0; s.status(q, "killer").State != cluster.Parked; deaths++ {
		// The waits only make the worst order likely. Any order must pass.
		js := s.connect()
		killing, begin := context.WithTimeout(s.ctx, 2*config.Lease)
		hook := func(event string, n int) error {
			if event == "step" && n == 1 {
				begin()
				time.Sleep(200 * time.Millisecond)
				js.Conn().Close()
			} else if event == "step" && deaths < 2 {
				time.Sleep(400 * time.Millisecond)
			}
			return nil
		}
		doomed, err := cluster.Open(s.ctx, js, "q", func(data []byte) (*jobs.Walk, error) {
			g, err := jobs.RestoreWalk(hook, data)
			if err == nil && g.Point() == "(start)" {
				<-killing.Done()
			}
			return g, err
		}, quick(config))
		check(t, err)
		ended := make(chan error)
		go func() { ended <- doomed.Work(s.ctx) }()
		s.until(func() bool { return js.Conn().IsClosed() || s.status(q, "killer").State == cluster.Parked })
		js.Conn().Close()
		begin()
		wantError(t, <-ended, nats.ErrConnectionClosed)
	}
	s.work(q)
	s.wantWalk(q, "innocent", 1, 1)
}

// renewals counts the times that a client renews a lease.
func (s *site) renewals() *atomic.Int32 {
	var count atomic.Int32
	_, err := s.js.Conn().Subscribe("$JS.ACK.>", func(msg *nats.Msg) {
		if string(msg.Data) == "+WPI" {
			count.Add(1)
		}
	})
	check(s, err)
	return &count
}

func TestAWorkerLearnsThatTheLeaseWasShortened(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	renewals := s.renewals()
	var slices atomic.Int32
	open := make(chan struct{})
	q := s.walks(s.js, func(event string, _ int) error {
		if event == "step" {
			slices.Add(1)
			<-open
		}
		return nil
	}, cluster.Config{Lease: time.Hour, Concurrency: 3})
	s.work(q)
	release := sync.OnceFunc(func() { close(open) })
	defer release()
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 1, nil)))
	s.until(func() bool { return slices.Load() == 1 })

	consumer, err := s.stream().Consumer(s.ctx, "workers")
	check(t, err)
	config := consumer.CachedInfo().Config
	config.AckWait = 200 * time.Millisecond // as a later worker's Lease does
	_, err = s.stream().UpdateConsumer(s.ctx, config)
	check(t, err)
	s.until(func() bool { return renewals.Load() > 5 })
	release()
	s.wantWalk(q, "job", 1, 1)
}

func TestAnErrorThatPanicsDoesNotEndTheWorker(t *testing.T) {
	t.Parallel()
	for _, failing := range []string{"try", "step"} {
		s := newSite(t, 0)
		q := s.walks(s.js, func(event string, _ int) error {
			if event == failing {
				return (*fs.PathError)(nil)
			}
			return nil
		}, cluster.Config{Attempts: 2})
		s.work(q)
		check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 1, nil)))
		_, err := q.Result(s.ctx, "job")
		wantError(t, err, cluster.ErrParked)
	}
}
