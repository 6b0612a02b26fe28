package journal

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	consumerName = "workers"
	defaultLease = 30 * time.Second
	// A pull that a restarted server has forgotten is noticed only when it expires.
	pullTimeout = 2 * time.Second
)

// A Dispatcher is the consumer that hands a queue's tickets to its workers.
type Dispatcher struct {
	journal  *Journal
	consumer jetstream.Consumer
	// Lease is how long a silent worker keeps a ticket.
	Lease time.Duration
}

// Dispatcher creates the consumer if there is none. A lease of 0 keeps the one it has.
func (j *Journal) Dispatcher(ctx context.Context, lease time.Duration) (*Dispatcher, error) {
	d := &Dispatcher{journal: j}
	config := jetstream.ConsumerConfig{
		Durable:       consumerName,
		FilterSubject: j.subject(records, "*"),
		AckPolicy:     jetstream.AckExplicitPolicy,
		AckWait:       defaultLease,
		HeadersOnly:   true,
		// Tickets that are put off count as pending, and 1,000 would stop the queue.
		MaxAckPending: -1,
		MaxWaiting:    1 << 16, // a pull for each worker; the default is 512
	}
	if lease > 0 {
		config.AckWait = lease
	}
	err := j.request(ctx, func(ctx context.Context) (err error) {
		d.consumer, err = j.stream.Consumer(ctx, consumerName)
		if errors.Is(err, jetstream.ErrConsumerNotFound) || err == nil && lease > 0 && d.consumer.CachedInfo().Config.AckWait != lease {
			d.consumer, err = j.stream.CreateOrUpdateConsumer(ctx, config)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	d.Lease = d.consumer.CachedInfo().Config.AckWait
	return d, nil
}

// Pull passes up to n tickets to take as they arrive, and returns after a while
// if there are fewer.
func (d *Dispatcher) Pull(ctx context.Context, n int, take func(*Ticket)) error {
	pull, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	batch, err := d.consumer.Fetch(n, jetstream.FetchContext(pull))
	if err != nil {
		return err
	}
	for msg := range batch.Messages() {
		meta, err := msg.Metadata()
		if err != nil {
			return err
		}
		t := &Ticket{d.journal.jobAt(msg.Subject()), meta.Sequence.Stream, int(meta.NumDelivered), msg, d.Lease}
		if msg.Headers().Get(ticketHeader) == "" {
			t.Retire()
			continue
		}
		take(t)
	}
	if pull.Err() != nil {
		return nil
	}
	return batch.Error()
}

// A Ticket is one delivery of an active record. Its methods report no error: if the
// server does not hear one, it delivers the ticket again when the lease ends.
type Ticket struct {
	Job        Job
	Seq        uint64
	Deliveries int
	msg        jetstream.Msg
	lease      time.Duration
}

// Retire ends the ticket for every worker that has it, so it may be called only
// when a stored record has superseded the ticket.
func (t *Ticket) Retire() { _ = t.msg.Ack() }

// PutOff has the ticket delivered again after a delay.
func (t *Ticket) PutOff(delay time.Duration) { _ = t.msg.NakWithDelay(delay) }

// Hold renews the lease until the function that it returns is called.
func (t *Ticket) Hold() (release func()) {
	var (
		mu    sync.Mutex
		renew *time.Timer
	)
	mu.Lock()
	defer mu.Unlock()
	renew = time.AfterFunc(t.lease/4, func() {
		mu.Lock()
		defer mu.Unlock()
		if renew != nil {
			_ = t.msg.InProgress()
			renew.Reset(t.lease / 4)
		}
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		renew.Stop()
		renew = nil
	}
}
