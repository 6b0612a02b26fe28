package cluster_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib/cluster"
	"github.com/duffgen/duffgen/runtimelib/cluster/internal/jobs"
)

const (
	benchJobs  = 64
	benchSlots = 8 // in each worker
)

// BenchmarkStep times slices of one item beside the bare operations of one: a delivery,
// a read of the job's last record, a conditional publish and an acknowledgement. The
// blind side leaves out the read, and so would run a job that had been cancelled.
func BenchmarkStep(b *testing.B) {
	for _, servers := range []int{1, 3} {
		b.Run(fmt.Sprint("servers=", servers), func(b *testing.B) {
			var s *site
			if servers == 1 {
				s = newSite(b, 0)
			} else {
				s, _ = startCluster(b)
			}
			for _, workers := range []int{1, 2, 4} {
				for _, side := range []struct {
					name string
					run  func(s *site, workers, steps int)
				}{{"duffgen", runJobs}, {"bare", bare{read: true}.run}, {"blind", bare{}.run}} {
					b.Run(fmt.Sprintf("workers=%d/%s", workers, side.name), func(b *testing.B) {
						steps := max(b.N/benchJobs, 1)
						side.run(&site{b, s.ctx, s.url, s.js}, workers, steps)
						b.ReportMetric(float64(steps*benchJobs)/b.Elapsed().Seconds(), "steps/s")
					})
				}
			}
		})
	}
}

func runJobs(s *site, workers, steps int) {
	var running sync.WaitGroup
	var queues []*walks
	for range workers {
		queues = append(queues, s.walks(s.connect(), func(event string, _ int) error {
			if event == "defer" {
				running.Done()
			}
			return nil
		}, cluster.Config{SliceItems: 1, Concurrency: benchSlots}))
	}
	defer func() { check(s, s.js.DeleteStream(s.ctx, "duffgen_q")) }()
	running.Add(benchJobs)
	for i := range benchJobs {
		check(s, queues[0].Submit(s.ctx, fmt.Sprint(i), jobs.NewWalk(nil, 1, steps-1, nil)))
	}
	s.TB.(*testing.B).ResetTimer()
	for _, q := range queues {
		defer s.work(q)()
	}
	running.Wait()
	s.TB.(*testing.B).StopTimer()
}

type bare struct{ read bool }

func (b bare) run(s *site, workers, steps int) {
	replicas := 1
	if s.js.Conn().ConnectedClusterName() != "" {
		replicas = 3
	}
	stream, err := s.js.CreateStream(s.ctx, jetstream.StreamConfig{Name: "bare", Subjects: []string{"bare.*"}, Replicas: replicas})
	check(s, err)
	defer func() { check(s, s.js.DeleteStream(s.ctx, "bare")) }()
	payload := noise(80) // about a record's size
	for i := range benchJobs {
		_, err := s.js.Publish(s.ctx, fmt.Sprint("bare.", i), payload)
		check(s, err)
	}
	s.TB.(*testing.B).ResetTimer()
	_, err = stream.CreateConsumer(s.ctx, jetstream.ConsumerConfig{Durable: "bare", AckPolicy: jetstream.AckExplicitPolicy})
	check(s, err)

	ctx, finish := context.WithCancel(s.ctx)
	defer finish()
	var left atomic.Int64
	left.Store(int64(steps * benchJobs))
	var running sync.WaitGroup
	for range workers {
		js := s.connect()
		stream, err := js.Stream(s.ctx, "bare")
		check(s, err)
		consumer, err := stream.Consumer(s.ctx, "bare")
		check(s, err)
		messages, err := consumer.Messages(jetstream.PullMaxMessages(benchSlots), jetstream.PullExpiry(2*time.Second))
		check(s, err)
		context.AfterFunc(ctx, messages.Stop)
		deliveries := make(chan jetstream.Msg)
		running.Go(func() {
			defer close(deliveries)
			for msg, err := messages.Next(); err == nil; msg, err = messages.Next() {
				deliveries <- msg
			}
		})
		for range benchSlots {
			running.Go(func() {
				for msg := range deliveries {
					meta, err := msg.Metadata()
					if err == nil && b.read {
						_, err = stream.GetLastMsgForSubject(s.ctx, msg.Subject())
					}
					if err == nil {
						_, err = js.Publish(s.ctx, msg.Subject(), payload, jetstream.WithExpectLastSequencePerSubject(meta.Sequence.Stream))
					}
					if err == nil {
						err = msg.Ack()
					}
					if err != nil {
						s.Error(err)
					}
					if left.Add(-1) == 0 || err != nil {
						finish()
					}
				}
			})
		}
	}
	<-ctx.Done()
	s.TB.(*testing.B).StopTimer()
	running.Wait()
}
