// Package journal keeps jobs in a JetStream stream.
//
// A job is a subject, and each change to it is one record, appended only if the
// record before is the one that the writer saw. A record holds a slice's items
// with the snapshot that follows them, so neither is stored without the other.
// An active record is also the job's ticket: the stream's one consumer delivers
// it to a worker, so a job cannot be stored and not queued.
package journal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The longest names, in bytes. Escaped, a queue's must fit a folder name on the server.
const (
	maxQueueName = 64
	maxJobID     = 512
)

// A topic is the part of a subject between the queue and the job.
type topic string

const (
	records    topic = "job"
	stateParts topic = "state"
	itemParts  topic = "items"
	news       topic = "news" // not stored: the server announces each record there
	anyTopic   topic = "*"
)

// A Journal is one queue's stream. It is safe for concurrent use.
type Journal struct {
	js      jetstream.JetStream
	stream  jetstream.Stream
	prefix  string
	log     *slog.Logger
	maxSize int // of a message in the stream; 0 for no limit
}

// Open creates the queue's stream if there is none.
func Open(ctx context.Context, js jetstream.JetStream, queue string, replicas int, log *slog.Logger) (*Journal, error) {
	if queue == "" || len(queue) > maxQueueName {
		return nil, fmt.Errorf("a queue's name must have 1 to %d bytes, not %d", maxQueueName, len(queue))
	}
	j := &Journal{js: js, prefix: "duffgen." + escape(queue) + ".", log: log}
	want := jetstream.StreamConfig{
		Name:     "duffgen_" + escape(queue),
		Subjects: []string{j.subject(records, "*"), j.subject(stateParts, "*"), j.subject(itemParts, "*")},
		Storage:  jetstream.FileStorage,
		Replicas: replicas,
		// A full stream refuses new records, where the default would drop old ones.
		Discard:   jetstream.DiscardNew,
		RePublish: &jetstream.RePublish{Source: j.subject(records, "*"), Destination: j.subject(news, "{{wildcard(1)}}"), HeadersOnly: true},
	}
	err := j.request(ctx, func(ctx context.Context) (err error) {
		if j.stream, err = js.Stream(ctx, want.Name); errors.Is(err, jetstream.ErrStreamNotFound) {
			j.stream, err = js.CreateStream(ctx, want)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("stream %s with %d replicas: %w", want.Name, replicas, err)
	}
	have := j.stream.CachedInfo().Config
	j.maxSize = max(int(have.MaxMsgSize), 0)
	if problem := unfit(have, want); problem != "" {
		return nil, fmt.Errorf("stream %s %s", want.Name, problem)
	}
	return j, nil
}

// unfit says why a stream that an operator made or edited cannot keep jobs.
func unfit(have, want jetstream.StreamConfig) string {
	switch {
	case slices.ContainsFunc(want.Subjects, func(s string) bool { return !slices.Contains(have.Subjects, s) }):
		return "does not have the subjects " + strings.Join(want.Subjects, ", ")
	case have.Retention != jetstream.LimitsPolicy:
		return "would lose jobs: its retention must be limits"
	case have.MaxAge > 0 || have.MaxMsgsPerSubject > 0:
		return "would lose jobs: it must have no max_age or max_msgs_per_subject"
	case have.Discard != jetstream.DiscardNew && (have.MaxBytes > 0 || have.MaxMsgs > 0):
		return "would lose jobs when full: its discard policy must be new"
	case have.AllowDirect:
		return "would answer from replicas that lag: allow_direct must be off"
	}
	return ""
}

func (j *Journal) subject(t topic, token string) string { return j.prefix + string(t) + "." + token }

// escape makes any text one token of a subject, with no wildcard in it.
func escape(text string) string { return subjectSafe.Replace(url.QueryEscape(text)) }

var subjectSafe = strings.NewReplacer(".", "%2E", "+", "%20")

// IDs returns the ids of all jobs, sorted.
func (j *Journal) IDs(ctx context.Context) (ids []string, err error) {
	var info *jetstream.StreamInfo
	err = j.request(ctx, func(ctx context.Context) (err error) {
		info, err = j.stream.Info(ctx, jetstream.WithSubjectFilter(j.subject(records, "*")))
		return err
	})
	if err != nil {
		return nil, err
	}
	for subject := range info.State.Subjects {
		ids = append(ids, j.jobAt(subject).ID)
	}
	slices.Sort(ids)
	return ids, nil
}

// A Job is one job's subjects.
type Job struct {
	ID string
	*Journal
	token string
}

// Job returns the job of an id, which need not exist.
func (j *Journal) Job(id string) (Job, error) {
	if id == "" || len(id) > maxJobID {
		return Job{}, fmt.Errorf("an id must have 1 to %d bytes, not %d", maxJobID, len(id))
	}
	return Job{id, j, escape(id)}, nil
}

func (j *Journal) jobAt(subject string) Job {
	token := strings.TrimPrefix(subject, j.subject(records, ""))
	id, _ := url.QueryUnescape(token) // only a stranger to the queue writes one that fails
	return Job{id, j, token}
}

// Delete removes the job's records and parts at once.
func (j Job) Delete(ctx context.Context) error {
	return j.request(ctx, func(ctx context.Context) error {
		return j.stream.Purge(ctx, jetstream.WithPurgeSubject(j.subject(anyTopic, j.token)))
	})
}

// Closed reports whether err says that the connection or the stream is gone for good.
func Closed(err error) bool {
	return errors.Is(err, nats.ErrConnectionClosed) || errors.Is(err, nats.ErrConnectionDraining) ||
		errors.Is(err, jetstream.ErrStreamNotFound)
}
