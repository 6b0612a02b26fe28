package cluster_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/cluster"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/jobs"
)

func (s *site) echoes(hook jobs.Hook, config cluster.Config) *cluster.Dialogue[string, string, *jobs.Echo] {
	q, err := cluster.OpenDialogue(s.ctx, s.js, "q", func(data []byte) (*jobs.Echo, error) { return jobs.RestoreEcho(hook, data) }, quick(config))
	check(s, err)
	return q
}

func TestRepliesReachTheirQuestions(t *testing.T) {
	t.Parallel()
	for _, sliceItems := range []int{1, 100} {
		s := newSite(t, 8<<10)
		q := s.echoes(noHook, cluster.Config{SliceItems: sliceItems})
		s.work(q)
		replies := []string{"", "not UTF-8: \xff", strings.Repeat("large ", 10_000), "unasked"}
		check(t, q.Submit(s.ctx, "job", jobs.NewEcho(nil, 3)))
		var seen []string
		for item, err := range q.Follow(s.ctx, "job", 0) {
			check(t, err)
			seen = append(seen, item.Value)
			if item.Asks {
				check(t, q.Send(s.ctx, "job", item.Turn, replies[item.Turn]))
				wantError(t, q.Send(s.ctx, "job", item.Turn, "again"), cluster.ErrAnswered)
			} else if item.Turn == 3 {
				check(t, q.Send(s.ctx, "job", 3, replies[3]))
			}
		}
		if want := []string{"?", replies[0], "?", replies[1], "?", replies[2]}; !slices.Equal(seen, want) {
			t.Errorf("got the items %.20q", seen)
		}
		g, err := q.Result(s.ctx, "job")
		check(t, err)
		if !slices.Equal(g.Result(), replies) {
			t.Errorf("got the result %.20q", g.Result())
		}
		wantError(t, q.Send(s.ctx, "job", 4, "late"), runtimelib.ErrNotWaiting)
	}
}

func TestOneOfSeveralRepliesToATurnIsTaken(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	q := s.echoes(noHook, cluster.Config{})
	s.work(q)
	check(t, q.Submit(s.ctx, "job", jobs.NewEcho(nil, 4)))
	var senders sync.WaitGroup
	taken := make(chan string, 25)
	for turn := range uint64(5) {
		for sender := range 5 {
			senders.Go(func() {
				reply := fmt.Sprint(turn, sender)
				if err := q.Send(s.ctx, "job", turn, reply); err == nil {
					taken <- reply
				} else if !errors.Is(err, cluster.ErrAnswered) {
					t.Error(err)
				}
			})
		}
	}
	senders.Wait()
	var want []string
	for range len(taken) {
		want = append(want, <-taken)
	}
	slices.Sort(want)
	g, err := q.Result(s.ctx, "job")
	check(t, err)
	if !slices.Equal(g.Result(), want) {
		t.Errorf("the job got %q, and these were reported as taken: %q", g.Result(), want)
	}
}

func TestOpenRefusesAGeneratorWithReplies(t *testing.T) {
	t.Parallel()
	s := newSite(t, 0)
	_, err := cluster.Open(s.ctx, s.js, "q", func(data []byte) (*jobs.Echo, error) { return jobs.RestoreEcho(noHook, data) }, cluster.Config{})
	if err == nil || !strings.Contains(err.Error(), "OpenDialogue") {
		t.Errorf("got %v", err)
	}
}
