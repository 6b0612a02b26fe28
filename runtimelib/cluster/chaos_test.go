//go:build unix

package cluster_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/duffgen/duffgen/runtimelib/cluster"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/jobs"
)

var (
	chaosJobs = flag.Int("jobs", 60, "jobs in the run with killed workers and servers")
	chaosSeed = flag.Uint64("seed", 1, "seed of that run")
)

func TestNoJobIsLostWhenWorkersAndServersAreKilled(t *testing.T) {
	t.Parallel()
	s, servers := startCluster(t)
	// A busy machine lets so short a lease lapse often, which must not park a job.
	config := cluster.Config{SliceItems: 4, Lease: 500 * time.Millisecond, Attempts: 1000}
	var workers []*node
	for range 4 {
		workers = append(workers, startNode(t, role{URL: s.url, Config: config, StepDelay: 15 * time.Millisecond}))
	}

	q := s.walks(s.js, noHook, config)
	var followers sync.WaitGroup
	for i := range *chaosJobs {
		followers.Go(func() {
			id, steps, ballast := fmt.Sprint(i), 30+i%41, []byte(nil)
			if i%10 == 0 {
				ballast = noise(10 << 10) // stored in parts
			}
			if err := q.Submit(s.ctx, id, jobs.NewWalk(nil, uint64(i), steps, ballast)); err != nil {
				t.Error(err)
			} else if kept := s.wantWalk(q, id, uint64(i), steps); string(kept) != string(ballast) {
				t.Errorf("job %s lost its state", id)
			}
		})
	}
	done := make(chan struct{})
	go func() { followers.Wait(); close(done) }()
	defer func() { <-done }()

	random := rand.New(rand.NewPCG(*chaosSeed, 0))
	// pause reports whether the jobs are still running after a random while.
	pause := func(most time.Duration) bool {
		select {
		case <-done:
			return false
		case <-time.After(most/2 + time.Duration(random.Int64N(int64(most/2)))):
			return true
		}
	}
	var kills, freezes, restarts int
	// The faults end, as a busy machine may start workers more slowly than they are killed.
	for round := 0; round <= *chaosJobs/3 && pause(400*time.Millisecond); round++ {
		frozen := random.IntN(len(workers))
		check(t, workers[frozen].cmd.Process.Signal(syscall.SIGSTOP))
		freezes++

		killed := workers[(frozen+1+random.IntN(len(workers)-1))%len(workers)]
		killed.kill()
		killed.start()
		kills++

		if round%12 == 0 {
			leader := s.leaderOf(q, servers)
			leader.kill()
			pause(2 * time.Second)
			leader.start()
			restarts++
		}
		pause(2 * config.Lease)
		check(t, workers[frozen].cmd.Process.Signal(syscall.SIGCONT))
	}
	<-done
	t.Logf("%d jobs outlived %d killed workers, %d frozen ones and %d restarts of the leading server", *chaosJobs, kills, freezes, restarts)
	if restarts == 0 {
		t.Error("the jobs finished before any fault")
	}
}

// leaderOf returns the server whose loss hurts most.
func (s *site) leaderOf(q *walks, servers []*node) (leader *node) {
	s.until(func() bool {
		_, err := q.IDs(s.ctx) // waits out an election
		check(s, err)
		stream, err := s.js.Stream(s.ctx, "duffgen_q")
		for _, server := range servers {
			if err == nil && stream.CachedInfo().Cluster.Leader == fmt.Sprint("node", server.role.Port) {
				leader = server
			}
		}
		return leader != nil
	})
	return leader
}
