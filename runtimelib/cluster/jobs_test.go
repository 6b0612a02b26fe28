package cluster_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/cluster"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/jobs"
)

func TestJobsMoveBetweenWorkers(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	var diaries [3]diary
	var q *walks
	for i := range diaries {
		q = s.walks(s.connect(), diaries[i].hook, cluster.Config{SliceItems: 3, Concurrency: 2})
		s.work(q)
	}
	const count = 30
	for i := range count {
		check(t, q.Submit(s.ctx, fmt.Sprint(i), jobs.NewWalk(nil, uint64(i), i*3, nil)))
	}
	for i := range count {
		s.wantWalk(q, fmt.Sprint(i), uint64(i), i*3)
	}
	steps := 0
	for i := range diaries {
		if len(diaries[i].of("step")) == 0 {
			t.Errorf("worker %d had no slice", i)
		}
		steps += len(diaries[i].of("step"))
	}
	if want := 3 * count * (count - 1) / 2; steps != want {
		t.Errorf("%d steps ran with no fault, want %d", steps, want)
	}
}

func TestFollowFromEveryItem(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	q := s.walks(s.js, noHook, cluster.Config{SliceItems: 3})
	s.work(q)
	for _, id := range []string{"before", "job", "after"} {
		check(t, q.Submit(s.ctx, id, jobs.NewWalk(nil, 1, 20, nil)))
	}
	want, _ := native(1, 20)
	for from := 22; from >= 0; from-- {
		got, err := follow(s.ctx, q, "job", uint64(from))
		if err != nil || !slices.Equal(got, want[min(from, 20):]) {
			t.Errorf("from %d: got %v, %v", from, got, err)
		}
	}
	for item, err := range q.Follow(s.ctx, "job", 4) {
		if check(t, err); item.Value != want[4] {
			t.Errorf("got %d, want %d", item.Value, want[4])
		}
		break
	}
}

func TestIDsStayText(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	q, err := cluster.Open(s.ctx, s.js, "a.b/../* >", func(data []byte) (*jobs.Walk, error) { return jobs.RestoreWalk(noHook, data) }, quick(cluster.Config{}))
	check(t, err)
	s.work(q)
	ids := []string{"*", ">", ".", "a", "A", "a.b", "a b", "a+b", "a%20b", "a\r\nPUB x 0\r\n", "\x00", "\xff", "é", "{{wildcard(1)}}", "$1", strings.Repeat("\xff", 512)}
	for i, id := range ids {
		check(t, q.Submit(s.ctx, id, jobs.NewWalk(nil, uint64(i), 2, nil)))
	}
	for i, id := range ids {
		s.wantWalk(q, id, uint64(i), 2)
	}
	check(t, q.Delete(s.ctx, "*"))
	check(t, q.Delete(s.ctx, ">"))
	got, err := q.IDs(s.ctx)
	if want := slices.Sorted(slices.Values(ids[2:])); err != nil || !slices.Equal(got, want) {
		t.Errorf("got the ids %q, %v", got, err)
	}
	for _, id := range []string{"", strings.Repeat("a", 513)} {
		if err := q.Submit(s.ctx, id, jobs.NewWalk(nil, 0, 0, nil)); err == nil || !strings.Contains(err.Error(), "1 to 512 bytes") {
			t.Errorf("an id of %d bytes: got %v", len(id), err)
		}
	}
}

func TestAnIDIsTakenUntilDeleted(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	q := s.walks(s.js, noHook, cluster.Config{})
	s.work(q)
	_, err := q.Result(s.ctx, "job")
	wantError(t, err, cluster.ErrNotFound)
	wantError(t, q.Cancel(s.ctx, "job"), cluster.ErrNotFound)

	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 5, nil)))
	s.wantWalk(q, "job", 1, 5)
	wantError(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 2, 5, noise(1<<20))), cluster.ErrExists)
	wantError(t, q.Cancel(s.ctx, "job"), cluster.ErrFinished)
	s.wantWalk(q, "job", 1, 5)
	if stored := s.stream().CachedInfo().State.Bytes; stored > 1000 {
		t.Errorf("the refused job left %d bytes", stored)
	}

	check(t, q.Delete(s.ctx, "job"))
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 2, 5, nil)))
	s.wantWalk(q, "job", 2, 5)

	closed := jobs.NewWalk(noHook, 0, 0, nil)
	check(t, closed.Close())
	wantError(t, q.Submit(s.ctx, "closed", closed), runtimelib.ErrNotSuspended)
}

func TestAFollowerDoesNotCrossToANewJobOfTheSameID(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	q := s.walks(s.js, noHook, cluster.Config{SliceItems: 1})
	s.work(q)
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 5, nil)))
	s.wantWalk(q, "job", 1, 5)
	for item, err := range q.Follow(s.ctx, "job", 0) {
		if item.Seq > 0 || err != nil {
			wantError(t, err, cluster.ErrNotFound)
			return
		}
		check(t, q.Delete(s.ctx, "job"))
		check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 2, 5, nil)))
		s.wantWalk(q, "job", 2, 5)
	}
	t.Error("the follower saw a clean end")
}

func TestRemovedItemsAreAnError(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	q := s.walks(s.js, noHook, cluster.Config{SliceItems: 1})
	s.work(q)
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 5, nil)))
	s.wantWalk(q, "job", 1, 5)
	check(t, s.stream().DeleteMsg(s.ctx, 3))
	_, err := follow(s.ctx, q, "job", 0)
	wantError(t, err, runtimelib.ErrCorrupt)
}

func TestSnapshotsPastTheMessageSize(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ maxPayload, ballast int }{{8 << 10, 100 << 10}, {0, 3 << 20}} {
		s := newSite(t, int32(c.maxPayload))
		q := s.walks(s.js, noHook, cluster.Config{SliceItems: 1})
		stop := s.work(q)
		ballast := noise(c.ballast)
		check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 4, ballast)))
		if !bytes.Equal(s.wantWalk(q, "job", 1, 4), ballast) {
			t.Error("the state changed on its way")
		}
		stop()
		if stored := s.stream().CachedInfo().State.Bytes; stored > uint64(c.ballast)*3/2 {
			t.Errorf("%d bytes are stored for a state of %d: old snapshots were kept", stored, c.ballast)
		}
		check(t, q.Delete(s.ctx, "job"))
		if left := s.stream().CachedInfo().State.Msgs; left != 0 {
			t.Errorf("%d messages outlive the job", left)
		}
	}
}

func TestLargeItemsInAReusedBuffer(t *testing.T) {
	t.Parallel()
	s := newSite(t, 8<<10)
	q, err := cluster.Open(s.ctx, s.js, "q", jobs.RestoreReuse, quick(cluster.Config{}))
	check(t, err)
	s.work(q)
	const size = 100 << 10
	check(t, q.Submit(s.ctx, "job", jobs.NewReuse(size, 7)))
	items, err := follow(s.ctx, q, "job", 0)
	if err != nil || len(items) != 7 {
		t.Fatalf("got %d items, %v", len(items), err)
	}
	for i, item := range items {
		if !bytes.Equal(item, bytes.Repeat([]byte{byte(i)}, size)) {
			t.Errorf("item %d changed on its way", i)
		}
	}
}

func TestAJobThatOnlyComputesIsSliced(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	q, err := cluster.Open(s.ctx, s.js, "q", jobs.RestoreCrunch, quick(cluster.Config{SliceTime: time.Nanosecond}))
	check(t, err)
	stop := s.work(q)
	const n = 50_000_000
	check(t, q.Submit(s.ctx, "job", jobs.NewCrunch(1, n)))
	g, err := q.Result(s.ctx, "job")
	check(t, err)
	want := uint64(1)
	for range n {
		want = jobs.Step(want)
	}
	if g.Result() != want {
		t.Errorf("got %d, want %d", g.Result(), want)
	}
	stop()
	if state := s.stream().CachedInfo().State; state.LastSeq < 3 || state.Msgs != 2 {
		t.Errorf("%d records were written and %d kept; want several, and the first and last", state.LastSeq, state.Msgs)
	}

	s.work(q)
	check(t, q.Submit(s.ctx, "endless", jobs.NewCrunch(1, int(^uint(0)>>1))))
	check(t, q.Cancel(s.ctx, "endless"))
	_, err = q.Result(s.ctx, "endless")
	wantError(t, err, cluster.ErrCancelled)
}

func TestAnUnknownVersionIsLeftForAWorkerThatKnowsIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	old := s.walks(s.js, noHook, cluster.Config{Attempts: 1})
	s.work(old)
	next, err := cluster.Open(s.ctx, s.connect(), "q", jobs.RestoreCountdown, quick(cluster.Config{Attempts: 1}))
	check(t, err)
	const count = 1100 // past the server's default limit on pending tickets
	for i := range count {
		check(t, next.Submit(s.ctx, fmt.Sprint(i), jobs.NewCountdown(2)))
	}
	check(t, old.Submit(s.ctx, "old", jobs.NewWalk(nil, 1, 3, nil)))
	s.wantWalk(old, "old", 1, 3)
	if status := s.status(next, "0"); status != (cluster.Status{State: cluster.Active}) {
		t.Errorf("got %+v, want it untouched", status)
	}
	s.work(next)
	for i := range count {
		if got, err := follow(s.ctx, next, fmt.Sprint(i), 0); err != nil || !slices.Equal(got, []uint64{2, 1}) {
			t.Fatalf("job %d: got %v, %v", i, got, err)
		}
	}
}

func TestAJobOfAnUnknownVersionGoesToTheBackOfTheQueue(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	stop := s.work(s.walks(s.js, noHook, cluster.Config{Attempts: 1}))
	next, err := cluster.Open(s.ctx, s.js, "q", jobs.RestoreReuse, quick(cluster.Config{Attempts: 1}))
	check(t, err)
	g := jobs.NewReuse(10<<10, 3) // in parts, once it is not zero
	_, err = g.Fill(make([][]byte, 2))
	check(t, errors.Join(err, next.Submit(s.ctx, "job", g)))
	s.until(func() bool {
		state := s.stream().CachedInfo().State
		return state.LastSeq >= 5 && state.Msgs <= 4 // the part, the first record, and the last or two
	})
	stop()
	s.work(next)
	if got, err := follow(s.ctx, next, "job", 0); err != nil || len(got) != 1 || !bytes.Equal(got[0], bytes.Repeat([]byte{2}, 10<<10)) {
		t.Errorf("got %d items, %v", len(got), err)
	}
}

func TestAStoppedWorkerStoresItsSlice(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	var d diary
	ctx, stop := context.WithCancel(s.ctx)
	q := s.walks(s.js, func(event string, n int) error {
		if n >= 5 && ctx.Err() == nil {
			stop()
			time.Sleep(10 * time.Millisecond)
		}
		return d.hook(event, n)
	}, cluster.Config{SliceTime: time.Hour})
	check(t, q.Submit(s.ctx, "job", jobs.NewWalk(nil, 1, 2000, nil)))
	check(t, q.Work(ctx))
	if status := s.status(q, "job"); status.Items != uint64(len(d.of("step"))) || status.State != cluster.Active {
		t.Errorf("got %+v after %d steps", status, len(d.of("step")))
	}
	s.work(q)
	s.wantWalk(q, "job", 1, 2000)
	if steps, defers := len(d.of("step")), len(d.of("defer")); steps != 2000 || defers != 1 {
		t.Errorf("%d steps and %d defers ran", steps, defers)
	}
}

func TestAStreamThatWouldLoseJobsIsRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	s.walks(s.js, noHook, cluster.Config{})
	good := s.stream().CachedInfo().Config
	for want, edit := range map[string]func(*jetstream.StreamConfig){
		"max_age":      func(c *jetstream.StreamConfig) { c.MaxAge = time.Hour },
		"per_subject":  func(c *jetstream.StreamConfig) { c.MaxMsgsPerSubject = 1 },
		"discard":      func(c *jetstream.StreamConfig) { c.Discard, c.MaxBytes = jetstream.DiscardOld, 1<<20 },
		"retention":    func(c *jetstream.StreamConfig) { c.Retention = jetstream.InterestPolicy },
		"allow_direct": func(c *jetstream.StreamConfig) { c.AllowDirect = true },
		"subjects":     func(c *jetstream.StreamConfig) { c.Subjects = c.Subjects[:1] },
	} {
		config := good
		edit(&config)
		_, err := s.js.UpdateStream(s.ctx, config)
		check(t, err)
		if _, err := openWalks(s.ctx, s.js, noHook, cluster.Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}
