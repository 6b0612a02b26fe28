// Package cluster runs generators as jobs on any number of workers, over NATS
// JetStream.
//
// A job runs in slices. A worker restores the generator, advances it for a
// while, and stores the items together with the new snapshot, if nobody else has
// done so first. Any worker may take the next slice. Followers therefore see each
// item once and in order, while the body's own effects happen at least once: a
// slice that was not stored is run again.
//
// A Queue is safe for concurrent use. It holds nothing that needs closing.
package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib/cluster/internal/journal"
	"github.com/duffgen/duffgen/runtimelib/internal/work"
)

// The errors of a job, which come wrapped with its id.
var (
	// ErrNotFound says that the job was never submitted, or has been deleted.
	ErrNotFound = journal.ErrNotFound
	// ErrExists refuses to submit a second job with one id.
	ErrExists = errors.New("a job with this id exists")
	// ErrParked says that the job kept failing. The message has its last error.
	ErrParked = errors.New("parked")
	// ErrCancelled says that the job was cancelled.
	ErrCancelled = errors.New("cancelled")
	// ErrFinished refuses to cancel a job that has finished.
	ErrFinished = errors.New("already finished")
	// ErrAnswered refuses a second reply for one turn.
	ErrAnswered = errors.New("this turn has had its reply")
)

// A Config sets up a queue. The zero value is ready to use.
type Config struct {
	// Replicas is the number of servers that keep the queue, if Open creates it.
	// The default is 3 in a cluster, and 1 on a lone server.
	Replicas int
	// Logger gets the errors that no caller waits for. The default is slog's.
	Logger *slog.Logger

	// Concurrency is the most slices that one call of Work runs at once: 8 by default.
	Concurrency int
	// A slice ends after SliceItems (1,000) or SliceTime (a second), whichever is
	// first, or sooner if its items are large.
	SliceItems int
	SliceTime  time.Duration
	// Lease is how long a silent worker keeps a job before another gets it. It is
	// the queue's, so setting it affects every worker. A new queue's is 30 seconds.
	Lease time.Duration

	// Attempts is how many failures in a row park a job: 10 by default.
	Attempts int
	// The wait after a failure doubles from FirstWait (100 ms) to LongestWait (30 s).
	FirstWait, LongestWait time.Duration
}

func (c Config) withDefaults(js jetstream.JetStream) (Config, error) {
	if min(c.Replicas, c.Concurrency, c.SliceItems, c.Attempts) < 0 || min(c.SliceTime, c.Lease, c.FirstWait, c.LongestWait) < 0 {
		return c, errors.New("its Config has a negative number")
	}
	if js.Conn().ConnectedClusterName() != "" {
		c.Replicas = cmp.Or(c.Replicas, 3)
	}
	c.Replicas = cmp.Or(c.Replicas, 1)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	c.Concurrency = cmp.Or(c.Concurrency, 8)
	c.SliceItems = cmp.Or(c.SliceItems, 1000)
	c.SliceTime = cmp.Or(c.SliceTime, time.Second)
	c.Attempts = cmp.Or(c.Attempts, 10)
	c.FirstWait = cmp.Or(c.FirstWait, work.DefaultBackoff.First)
	c.LongestWait = cmp.Or(c.LongestWait, max(work.DefaultBackoff.Longest, c.FirstWait))
	return c, nil
}

// A Generator is any generated machine that yields T and can be saved.
type Generator[T any] = work.Generator[T]

// A Queue holds the jobs of one generator G, which yields T.
type Queue[T any, G Generator[T]] struct {
	journal *journal.Journal
	config  Config
	restore func([]byte) (G, error)
	// send passes an encoded reply to g. It is nil for a generator without receives.
	send func(g G, reply []byte) (T, error)
}

// Open opens the queue of that name, and creates it if need be. restore is the
// generated RestoreX, or a function that calls it with this process's env.
func Open[T any, G Generator[T]](ctx context.Context, js jetstream.JetStream, name string, restore func([]byte) (G, error), config Config) (*Queue[T, G], error) {
	if _, takesReplies := any(*new(G)).(asker[T]); takesReplies {
		return nil, queueError(name, errors.New("its generator has receives, so use OpenDialogue"))
	}
	return open(ctx, js, name, restore, config)
}

func open[T any, G Generator[T]](ctx context.Context, js jetstream.JetStream, name string, restore func([]byte) (G, error), config Config) (*Queue[T, G], error) {
	if err := checkPortable(reflect.TypeFor[T]()); err != nil {
		return nil, queueError(name, fmt.Errorf("its items cannot be sent: %w", err))
	}
	if !js.Conn().IsConnected() {
		// Whether the server is one of a cluster is not known until then.
		if err := js.Conn().FlushTimeout(time.Minute); err != nil {
			return nil, queueError(name, err)
		}
	}
	config, err := config.withDefaults(js)
	if err != nil {
		return nil, queueError(name, err)
	}
	config.Logger = config.Logger.With("queue", name)
	j, err := journal.Open(ctx, js, name, config.Replicas, config.Logger)
	if err != nil {
		return nil, queueError(name, err)
	}
	return &Queue[T, G]{journal: j, config: config, restore: restore}, nil
}

func queueError(name string, err error) error {
	return fmt.Errorf("cluster: queue %.80q: %w", name, err)
}

// withJob calls f with the job of an id, and names the job in its error.
func (q *Queue[T, G]) withJob(id string, f func(journal.Job) error) error {
	job, err := q.journal.Job(id)
	if err == nil {
		err = f(job)
	}
	if err != nil {
		return fmt.Errorf("cluster: job %.80q: %w", id, err)
	}
	return nil
}
