// Cluster searches for long Collatz chains on workers that share a JetStream queue.
//
// With no flags it starts a server of its own, and two workers. With -url it joins a
// real deployment: run "-limit 0" on each machine that should only work, and
// "-workers 0" to submit and follow. Running that again follows the same job.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"math"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/duffgen/duffgen/runtimelib/cluster"
)

type settings struct {
	url, creds string
	workers    int
	limit      uint64
	cancel     bool
}

func main() {
	var s settings
	flag.StringVar(&s.url, "url", "", "NATS servers, separated by commas; without it, an embedded one on loopback")
	flag.StringVar(&s.creds, "creds", "", "NATS credentials `file`")
	flag.IntVar(&s.workers, "workers", 2, "workers to run in this process")
	flag.Uint64Var(&s.limit, "limit", 1_000_000, "search the numbers below this; 0 only works, until interrupted")
	flag.BoolVar(&s.cancel, "cancel", false, "cancel the search for that limit")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, s, os.Stdout); err != nil {
		slog.Error("stopping", "error", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings, out io.Writer) error {
	switch {
	case s.limit > math.MaxUint32:
		return errors.New("-limit must fit 32 bits")
	case s.url == "" && (s.creds != "" || s.workers < 1 || s.limit == 0 || s.cancel):
		return errors.New("-creds, -cancel, -workers 0 and -limit 0 need -url")
	}
	options := []nats.Option{nats.MaxReconnects(-1), nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
		slog.Warn("NATS connection", "error", err)
	})}
	if s.creds != "" {
		options = append(options, nats.UserCredentials(s.creds))
	}
	if s.url == "" {
		server, err := startServer()
		if err != nil {
			return err
		}
		defer server.stop()
		s.url = server.url
	}
	conn, err := nats.Connect(s.url, options...)
	if err != nil {
		return err
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		return err
	}
	queue, err := cluster.Open(ctx, js, "collatz", RestoreCollatz, cluster.Config{SliceTime: 50 * time.Millisecond})
	if err != nil {
		return err
	}

	ctx, done := context.WithCancel(ctx)
	defer done()
	group, ctx := errgroup.WithContext(ctx)
	for range s.workers {
		group.Go(func() error { return queue.Work(ctx) })
	}
	if s.limit > 0 {
		group.Go(func() error {
			defer done()
			id := fmt.Sprint("below ", s.limit)
			if s.cancel {
				return queue.Cancel(ctx, id)
			}
			return search(ctx, queue, id, uint32(s.limit), out)
		})
	}
	return group.Wait()
}

func search(ctx context.Context, queue *cluster.Queue[Chain, *Collatz], id string, limit uint32, out io.Writer) error {
	if err := queue.Submit(ctx, id, NewCollatz(limit)); err != nil && !errors.Is(err, cluster.ErrExists) {
		return err
	}
	for item, err := range queue.Follow(ctx, id, 0) {
		if err == nil {
			_, err = fmt.Fprintf(out, "%d takes %d steps\n", item.Value.Start, item.Value.Steps)
		}
		if err != nil {
			return err
		}
	}
	finished, err := queue.Result(ctx, id)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "the longest chain below %d starts at %d\n", limit, finished.Result().Start)
	return err
}
