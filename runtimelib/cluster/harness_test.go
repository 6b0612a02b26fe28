package cluster_test

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib/cluster"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/jobs"
)

type walks = cluster.Queue[uint64, *jobs.Walk]

var quiet = slog.New(slog.DiscardHandler)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

// A site is a lone server on loopback, for one test.
type site struct {
	testing.TB
	ctx context.Context
	url string
	js  jetstream.JetStream
}

func newSite(t testing.TB, maxPayload int32) *site {
	s, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(),
		NoSigs: true, NoLog: true, MaxPayload: maxPayload,
	})
	check(t, err)
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	return siteAt(t, s.ClientURL())
}

func siteAt(t testing.TB, url string) *site {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	s := &site{TB: t, ctx: ctx, url: url}
	s.js = s.connect()
	return s
}

func (s *site) connect(options ...nats.Option) jetstream.JetStream {
	js, err := connect(s.url, options...)
	check(s, err)
	s.Cleanup(js.Conn().Close)
	return js
}

func connect(url string, options ...nats.Option) (jetstream.JetStream, error) {
	conn, err := nats.Connect(url, append(options, nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), nats.ReconnectWait(20*time.Millisecond))...)
	if err != nil {
		return nil, err
	}
	return jetstream.New(conn)
}

func noHook(string, int) error { return nil }

func quick(config cluster.Config) cluster.Config {
	config.Logger = quiet
	if config.FirstWait == 0 {
		config.FirstWait, config.LongestWait = time.Millisecond, 4*time.Millisecond
	}
	return config
}

func openWalks(ctx context.Context, js jetstream.JetStream, hook jobs.Hook, config cluster.Config) (*walks, error) {
	return cluster.Open(ctx, js, "q", func(data []byte) (*jobs.Walk, error) { return jobs.RestoreWalk(hook, data) }, config)
}

func (s *site) walks(js jetstream.JetStream, hook jobs.Hook, config cluster.Config) *walks {
	q, err := openWalks(s.ctx, js, hook, quick(config))
	check(s, err)
	return q
}

// work runs a worker until stop is called, or the test ends.
func (s *site) work(q interface{ Work(context.Context) error }) (stop func()) {
	ctx, cancel := context.WithCancel(s.ctx)
	done := make(chan error)
	go func() { done <- q.Work(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			s.Error(err)
		}
	})
	s.Cleanup(stop)
	return stop
}

func (s *site) stream() jetstream.Stream {
	stream, err := s.js.Stream(s.ctx, "duffgen_q")
	check(s, err)
	return stream
}

func (s *site) until(done func() bool) {
	s.Helper()
	for !done() {
		check(s, s.ctx.Err())
		time.Sleep(2 * time.Millisecond)
	}
}

func (s *site) status(q interface {
	Status(context.Context, string) (cluster.Status, error)
}, id string) cluster.Status {
	s.Helper()
	status, err := q.Status(s.ctx, id)
	check(s, err)
	return status
}

// noise returns bytes that a snapshot cannot shorten.
func noise(size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(b)
	return b
}

// native is the oracle: what Walk yields and returns.
func native(x uint64, n int) (items []uint64, sum uint64) {
	for range n {
		x = jobs.Step(x)
		items, sum = append(items, x), sum+x
	}
	return items, sum
}

// follow collects a job's items, and fails on a gap or a repeat in their numbers.
func follow[T any, G cluster.Generator[T]](ctx context.Context, q *cluster.Queue[T, G], id string, from uint64) (values []T, err error) {
	for item, err := range q.Follow(ctx, id, from) {
		if err != nil {
			return values, err
		}
		if item.Seq != from+uint64(len(values)) {
			return values, errors.New("an item is out of sequence")
		}
		values = append(values, item.Value)
	}
	return values, nil
}

// wantWalk checks a job's items and result against the native ones.
func (s *site) wantWalk(q *walks, id string, x uint64, n int) (ballast []byte) {
	s.Helper()
	want, wantSum := native(x, n)
	got, err := follow(s.ctx, q, id, 0)
	if err != nil || !slices.Equal(got, want) {
		s.Errorf("job %q: got %d items and %v, which are not the %d of the native walk", id, len(got), err, n)
		return nil
	}
	g, err := q.Result(s.ctx, id)
	if err != nil {
		s.Errorf("job %q: %v", id, err)
		return nil
	}
	sum, ballast := g.Result()
	if sum != wantSum {
		s.Errorf("job %q: got the sum %d, want %d", id, sum, wantSum)
	}
	return ballast
}

// A diary is a hook that notes the steps at which each event happened.
type diary struct {
	mu     sync.Mutex
	events map[string][]int
}

func (d *diary) hook(event string, n int) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.events == nil {
		d.events = map[string][]int{}
	}
	d.events[event] = append(d.events[event], n)
	return nil
}

func (d *diary) of(event string) []int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.events[event])
}

// A gate is a hook that holds the first job to reach a step.
type gate struct {
	step          int
	once          sync.Once
	reached, open chan struct{}
}

func newGate(step int) *gate {
	return &gate{step: step, reached: make(chan struct{}), open: make(chan struct{})}
}

func (g *gate) hook(event string, n int) error {
	if event == "step" && n == g.step {
		g.once.Do(func() {
			close(g.reached)
			<-g.open
		})
	}
	return nil
}
