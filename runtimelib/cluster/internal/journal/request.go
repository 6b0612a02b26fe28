package journal

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/duffgen/duffgen/runtimelib/internal/work"
)

const (
	// A request that reaches a server as it stops is never answered.
	requestTimeout = 3 * time.Second
	// patience outlasts several elections.
	patience = time.Minute
)

var requestBackoff = work.Backoff{First: 5 * time.Millisecond, Longest: time.Second}

// Codes of the server's that the client has no name for.
const (
	codeClusterUnavailable jetstream.ErrorCode = 10008
	codeNotLeader          jetstream.ErrorCode = 10009
	codeStreamOffline      jetstream.ErrorCode = 10118
	codeTooManyRequests    jetstream.ErrorCode = 10167
)

// request repeats call, which must be safe to repeat, while the servers are
// unreachable or busy.
func (j *Journal) request(ctx context.Context, call func(context.Context) error) error {
	start, timeout := time.Now(), requestTimeout
	for failures := 1; ; failures++ {
		attempt, cancel := context.WithTimeout(ctx, timeout)
		err := call(attempt)
		cancel()
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case !passing(err) || time.Since(start) > patience:
			return err
		case errors.Is(err, context.DeadlineExceeded):
			timeout += requestTimeout // the link may only be slow
		}
		j.log.DebugContext(ctx, "repeating a request to JetStream", "error", err)
		if err := work.Sleep(ctx, requestBackoff.Delay(failures)); err != nil {
			return err
		}
	}
}

func passing(err error) bool {
	switch codeOf(err) {
	case codeClusterUnavailable, codeNotLeader, codeStreamOffline, codeTooManyRequests:
		return true
	case jetstream.JSErrCodeStreamWrongLastSequenceConstant:
		return true // another record of the job is on its way to the replicas, and may not arrive
	}
	if _, broken := errors.AsType[*net.OpError](err); broken {
		return true // a large message is written at once, to a server that may just have gone
	}
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, nats.ErrTimeout) ||
		errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrNoStreamResponse) ||
		errors.Is(err, nats.ErrReconnectBufExceeded) || errors.Is(err, nats.ErrDisconnected)
}

func codeOf(err error) jetstream.ErrorCode {
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		return api.ErrorCode
	}
	return 0
}

// Refused reports whether err says that a message was not stored and will not be,
// as when the stream is full.
func Refused(err error) bool {
	return codeOf(err) != 0 && !passing(err) || errors.Is(err, nats.ErrMaxPayload)
}
