package checkpoint

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/duffgen/duffgen/runtimelib/internal/work"
)

// An Option changes how Run saves or retries.
type Option func(*settings)

type settings struct {
	every       int
	interval    time.Duration
	beforeSave  func() error
	backoff     work.Backoff
	maxAttempts int
	logger      *slog.Logger
}

// Every saves once n items have been accepted since the last save. Interval
// applies as well. The default, 0, does not count.
func Every(n int) Option { return func(s *settings) { s.every = n } }

// Interval saves at the first item or pause that comes d after the last save.
// The default is a second, and 0 does not save by time.
func Interval(d time.Duration) Option { return func(s *settings) { s.interval = d } }

// BeforeSave calls flush before each save, on the handler's goroutine. A handler
// that buffers its output needs it, as an item is never given again once it is
// behind a checkpoint. An error stops Run as the handler's would.
func BeforeSave(flush func() error) Option { return func(s *settings) { s.beforeSave = flush } }

// Backoff sets the wait after a pause with a cause. It doubles from first to
// longest, less up to half at random. The default is 100 ms to 30 s.
func Backoff(first, longest time.Duration) Option {
	return func(s *settings) { s.backoff = work.Backoff{First: first, Longest: longest} }
}

// MaxAttempts makes Run report ErrGaveUp at the nth pause with a cause in a row.
// An item, or a pause without a cause, ends a row. The default, 0, never gives up.
func MaxAttempts(n int) Option { return func(s *settings) { s.maxAttempts = n } }

// Logger sets where retries are logged. The default, or nil, is slog.Default().
func Logger(logger *slog.Logger) Option { return func(s *settings) { s.logger = logger } }

func settingsOf(options []Option) (settings, error) {
	s := settings{interval: time.Second, backoff: work.DefaultBackoff}
	for _, option := range options {
		option(&s)
	}
	if s.logger == nil {
		s.logger = slog.Default()
	}
	switch {
	case s.every < 0:
		return s, fmt.Errorf("the option Every(%d) is negative", s.every)
	case s.interval < 0:
		return s, fmt.Errorf("the option Interval(%v) is negative", s.interval)
	case s.maxAttempts < 0:
		return s, fmt.Errorf("the option MaxAttempts(%d) is negative", s.maxAttempts)
	case s.backoff.First <= 0 || s.backoff.Longest < s.backoff.First:
		return s, fmt.Errorf("the option Backoff(%v, %v) needs 0 < first <= longest", s.backoff.First, s.backoff.Longest)
	}
	return s, nil
}
