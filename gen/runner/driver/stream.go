package driver

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"reflect"
	"sync"
	"time"
)

// An output buffers lines, and shows those of a slow generator without delay.
type output struct {
	mu   sync.Mutex
	buf  *bufio.Writer
	used bool
}

func newOutput(w io.Writer) *output { return &output{buf: bufio.NewWriterSize(w, 64<<10)} }

func (o *output) write(line []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.used = true
	if len(line) > o.buf.Available() {
		_ = o.buf.Flush() // so that only whole lines go out; Write repeats its error
	}
	_, err := o.buf.Write(line)
	return outputError(err)
}

func (o *output) flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return outputError(o.buf.Flush())
}

// flushOften flushes in the background until the function that it returns is called.
func (o *output) flushOften() (stop func()) {
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(50 * time.Millisecond):
				_ = o.flush() // the next write repeats its error
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}

func outputError(err error) error {
	if err == nil {
		return nil
	}
	return usagef("cannot print: %w", err)
}

// readReply parses the next line of input that is not blank.
func (s *session) readReply(t reflect.Type) (reflect.Value, error) {
	for {
		line, err := s.readLine()
		if err != nil {
			return reflect.Value{}, err
		}
		s.linesRead++
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		reply := reflect.New(t).Elem()
		if err := decode(line, reply); err != nil {
			return reply, usagef("line %d of standard input is not a JSON reply of type %s: %w", s.linesRead, t, err)
		}
		return reply, nil
	}
}

func (s *session) readLine() ([]byte, error) {
	if waiting, _ := s.in.Peek(s.in.Buffered()); bytes.Contains(waiting, []byte("\n")) {
		return s.in.ReadBytes('\n')
	}
	line, err := s.await(func() ([]byte, error) { return s.in.ReadBytes('\n') })
	if errors.Is(err, errNoMoreInput) && len(line) > 0 {
		return line, nil
	}
	return line, err
}

// await reads standard input, unless it is interrupted first.
func (s *session) await(read func() ([]byte, error)) ([]byte, error) {
	s.progress.erase()
	// Whoever replies must see the question first.
	if err := s.out.flush(); err != nil {
		return nil, err
	}
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case <-s.interrupt:
		// A read that is under way has taken its bytes from the pipe for good.
		select {
		case err := <-done:
			return data, errors.Join(errInterrupted, err)
		case <-time.After(50 * time.Millisecond):
			return nil, errInterrupted
		}
	case err := <-done:
		switch {
		case err == nil:
			return data, nil
		case errors.Is(err, io.EOF):
			return data, errNoMoreInput
		}
		return nil, usagef("cannot read standard input: %w", err)
	}
}
