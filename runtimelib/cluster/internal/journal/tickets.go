package journal

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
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
	lease    atomic.Int64 // how long a silent worker keeps a ticket, when last read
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
	d.lease.Store(int64(d.consumer.CachedInfo().Config.AckWait))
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
		t := &Ticket{Job: d.journal.jobAt(msg.Subject()), Seq: meta.Sequence.Stream, Deliveries: int(meta.NumDelivered), msg: msg, from: d}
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
	from       *Dispatcher

	mu      sync.Mutex
	renewal *time.Timer // nil unless the ticket is held
}

// Retire ends the ticket for every worker that has it, so it may be called only
// when a stored record has superseded the ticket.
func (t *Ticket) Retire() { _ = t.msg.Ack() }

// PutOff has the ticket delivered again after a delay.
func (t *Ticket) PutOff(delay time.Duration) { _ = t.msg.NakWithDelay(delay) }

// Hold renews the lease until the function that it returns is called.
func (t *Ticket) Hold() (release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.renewal = time.AfterFunc(t.from.renewEvery(), t.renew)
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.renewal.Stop()
		t.renewal = nil
	}
}

func (d *Dispatcher) renewEvery() time.Duration { return time.Duration(d.lease.Load()) / 4 }

func (t *Ticket) renew() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.renewal != nil {
		_ = t.msg.InProgress()
		t.renewal.Reset(t.from.renewEvery())
	}
}

// RereadLease learns of a lease that another worker has set, for this ticket and later ones.
func (t *Ticket) RereadLease(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if consumer, err := t.Job.stream.Consumer(ctx, consumerName); err == nil {
		t.from.lease.Store(int64(consumer.CachedInfo().Config.AckWait))
		t.renew()
	}
}
