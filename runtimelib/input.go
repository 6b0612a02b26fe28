package runtimelib

import (
	"io"
	"iter"
	"slices"
)

// A Lexer is a generator that is given bytes.
type Lexer[T any] interface {
	Producer[T]
	// Feed adds input, which the caller leaves alone until ErrNeedInput.
	Feed(chunk []byte)
	// FeedEnd says that there is no more.
	FeedEnd()
	// From has the lexer read its input.
	From(r io.Reader)
	// Offset says where the input of a snapshot taken now has to continue.
	Offset() int64
}

// source is where a Scanner's input comes from.
type source struct {
	// chunk is the latest input, of which the Scanner has taken some.
	chunk []byte
	taken int
	// borrowed counts the last bytes of the Scanner's data that are copies of
	// those that it took last.
	borrowed int
	// queued is set if chunk is a copy, of several that were fed in a row.
	queued, ended bool
	// A snapshot holds all the input, since nobody could give it again to a lexer
	// inside a generator. Only one of the outermost lexer leaves out the chunk,
	// unless keeps is set.
	outermost, keeps bool

	reader   io.Reader
	buffer   []byte
	lastRead int
	// readErr came with the last bytes that were read, and waits its turn.
	readErr error
	// batching keeps the buffer, which tokens may refer to, from being read into.
	batching bool
}

// Feed adds input.
func (s *Scanner) Feed(chunk []byte) {
	switch {
	case len(chunk) == 0:
	case s.ended:
		panic("runtimelib: Feed after FeedEnd")
	case s.taken == len(s.chunk):
		s.chunk, s.taken, s.borrowed, s.queued = chunk, 0, 0, false
	case s.queued:
		s.chunk = append(s.chunk, chunk...)
	default:
		s.chunk, s.taken, s.borrowed, s.queued = slices.Concat(s.chunk[s.taken:], chunk), 0, 0, true
	}
}

// FeedEnd ends the input.
func (s *Scanner) FeedEnd() { s.ended = true }

// From sets the reader that Refill uses.
func (s *Scanner) From(r io.Reader) { s.reader, s.readErr = r, nil }

// KeepInput says whether even the lexer's own snapshots hold all the input that
// it has been given, and returns the former setting.
func (s *Scanner) KeepInput(keeps bool) (was bool) {
	was, s.keeps = s.keeps, keeps
	return was
}

// SetOutermost says whether the snapshot that is being taken is the lexer's own.
func (s *Scanner) SetOutermost(outermost bool) { s.outermost = outermost }

// Refill reads more input, or says why it cannot.
func (s *Scanner) Refill() error {
	const patience = 100
	if s.reader == nil || s.batching {
		return ErrNeedInput
	}
	for range patience {
		if err := s.readErr; err != nil {
			if s.readErr = nil; err == io.EOF {
				s.ended = true
				return nil
			}
			return Failure(err)
		}
		var n int
		if n, s.readErr = s.reader.Read(s.readRoom()); n > 0 {
			s.lastRead = n
			s.Feed(s.buffer[:n])
			return nil
		}
	}
	return io.ErrNoProgress
}

// readRoom returns the buffer, which starts small and grows while reads fill it.
func (s *Scanner) readRoom() []byte {
	const first, growth, most = 512, 16, 64 << 10
	if size := len(s.buffer); s.lastRead == size && size < most {
		s.buffer = make([]byte, min(max(first, growth*size), most))
	}
	return s.buffer
}

// FillFrom is a lexer's Fill, given that of its machine. It reads only while it
// has no tokens, which it would hold up and whose text it would overwrite.
func FillFrom[T any](s *Scanner, dst []T, fill func(dst []T) (int, error)) (int, error) {
	for {
		s.batching = true
		n, err := fill(dst)
		s.batching = false
		if s.reader == nil || StatusOf(err) != ErrNeedInput {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
		if err := s.Refill(); err != nil {
			return 0, err
		}
	}
}

// held returns the input that a snapshot holds, and whether that is all of it.
func (s *Scanner) held(outermost bool) (first, second []byte, all bool) {
	first, second = s.data[s.Pos:], s.chunk[s.taken:]
	switch {
	case s.keeps || !outermost || len(second) == 0 && (s.own || len(first) == 0):
		return first, second, true
	case s.own:
		return first, nil, false
	}
	return nil, nil, false
}

// Offset returns where the input of a snapshot has to continue.
func (s *Scanner) Offset() int64 {
	first, second, _ := s.held(true)
	return s.Base + int64(s.Pos+len(first)+len(second))
}

const (
	scannerEnded  = 1
	scannerHeader = 1 + 8
)

// MarshalBinary returns a byte of flags, the offset of the next token in eight,
// and the input that is held from there on.
func (s *Scanner) MarshalBinary() ([]byte, error) {
	first, second, all := s.held(s.outermost)
	var flags byte
	if s.ended && all {
		flags = scannerEnded
	}
	data := append(make([]byte, 0, scannerHeader+len(first)+len(second)), flags)
	return append(append(appendVersion(data, uint64(s.Base+int64(s.Pos))), first...), second...), nil
}

// UnmarshalBinary is the inverse of MarshalBinary.
func (s *Scanner) UnmarshalBinary(data []byte) error {
	if len(data) < scannerHeader || data[0] > scannerEnded {
		return ErrCorrupt
	}
	*s = Scanner{Base: int64(bigEndian64(data[1:])), data: slices.Clone(data[scannerHeader:]), own: true}
	s.ended = data[0] == scannerEnded
	return nil
}

// ReadChunks returns a reader of what chunks yields, for a lexer's From. Close
// it if it may not be read to its end.
func ReadChunks(chunks iter.Seq[[]byte]) io.ReadCloser {
	next, stop := iter.Pull(chunks)
	return &chunkReader{next: next, stop: stop}
}

// ReadBytes is ReadChunks for single bytes. It takes one for each Read, so that
// the lexer never waits for a byte that it does not need.
func ReadBytes(bytes iter.Seq[byte]) io.ReadCloser {
	return ReadChunks(func(yield func([]byte) bool) {
		var one [1]byte
		for one[0] = range bytes {
			if !yield(one[:]) {
				return
			}
		}
	})
}

type chunkReader struct {
	next func() ([]byte, bool)
	stop func()
	rest []byte
}

func (r *chunkReader) Read(p []byte) (int, error) {
	for len(r.rest) == 0 {
		var more bool
		if r.rest, more = r.next(); !more {
			return 0, io.EOF
		}
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

func (r *chunkReader) Close() error {
	r.stop()
	return nil
}
