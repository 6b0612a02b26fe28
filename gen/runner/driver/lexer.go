package driver

import (
	"errors"
	"fmt"
)

// maxUnread bounds the input that a run which stops early puts in the state file.
const maxUnread = 32 << 20

type lexer interface {
	Feed(chunk []byte)
	FeedEnd()
	Offset() int64
	DuffKeep()
}

// A feeder gives standard input to a lexer.
type feeder struct {
	*session
	lexer lexer
}

// newFeeder returns nil for a generator that is not a lexer.
func (s *session) newFeeder(generator any) (*feeder, error) {
	l, ok := generator.(lexer)
	switch {
	case ok:
		l.DuffKeep()
		return &feeder{s, l}, nil
	case s.lastInput:
		return nil, usagef("%s is not a lexer: leave out --end", s.Name)
	}
	return nil, nil
}

// feed passes on a chunk or the end, and reports whether it had either.
func (f *feeder) feed() (fed bool, err error) {
	chunk, err := f.await(func() ([]byte, error) {
		chunk := make([]byte, f.in.Size())
		n, err := f.in.Read(chunk)
		return chunk[:n], err
	})
	if err := f.give(chunk); err != nil {
		return false, err
	}
	switch {
	case errors.Is(err, errNoMoreInput) && (f.statePath == "" || f.lastInput):
		f.lexer.FeedEnd()
		return true, nil
	case errors.Is(err, errNoMoreInput), errors.Is(err, errInterrupted):
		return false, nil
	}
	return err == nil, err
}

func (f *feeder) give(chunk []byte) (err error) {
	defer func() {
		if recover() != nil { // Feed after FeedEnd
			err = usagef("an earlier run ended the input of %s, so it takes no more", f.Name)
		}
	}()
	f.lexer.Feed(chunk)
	return nil
}

func (f *feeder) waiting() (notes []string) {
	if f.statePath == "" {
		return nil
	}
	return []string{fmt.Sprintf("%s waits for its input from byte %d on; give --end with the last of it", f.Name, f.lexer.Offset())}
}

// keepRest feeds what is left of standard input to a lexer that is about to be
// saved, since a pipe cannot be read again.
func (f *feeder) keepRest() error {
	if f == nil || f.statePath == "" || f.typed && !f.lastInput {
		return nil
	}
	for start := f.lexer.Offset(); !f.interrupted.Load(); {
		before := f.lexer.Offset()
		if _, err := f.feed(); err != nil || f.lexer.Offset() == before {
			return err
		}
		if f.lexer.Offset()-start > maxUnread {
			return usagef("over %d MiB of input is left, too much to keep in %s: give less at a time, or leave out -n", maxUnread>>20, f.statePath)
		}
	}
	f.notef("%s has its input up to byte %d", f.Name, f.lexer.Offset())
	return nil
}
