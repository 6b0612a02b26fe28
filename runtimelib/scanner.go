package runtimelib

import (
	"slices"
	"strconv"
	"unicode/utf8"
)

// A Scanner is a lexer's input. It joins up the tokens that cross chunks, and finds
// those that generated code leaves to it, as for backtracking. It is for generated code.
type Scanner struct {
	// Window is what generated code may scan, from Pos. Base is its offset.
	Window []byte
	Pos    int
	Base   int64
	// Resume is the state in which to go on after ScanAgain, or 0 to start the token.
	Resume int

	// data is the buffer that Window is a prefix of: a chunk or, if own, a copy.
	data []byte
	own  bool
	// spare is room for copies. They are never overwritten, so the text of every
	// token of a batch stays valid.
	spare []byte
	// growing is set while data ends where spare begins.
	growing bool
	source
	scan
	// paused is how far generated code had come when the input ran out, if it can go on.
	paused pause
	// doomed are states that are known to accept nothing more from Pos on. They
	// step along with each scan, which gives up on meeting one, so that
	// backtracking never covers the same ground twice in the same state.
	doomed, doomedAtEnd []int
	tooLong             int
}

// A pause is a state of generated code, and how many bytes led to it.
type pause struct{ state, at int }

// scan is a token in progress. Its positions count from Pos.
type scan struct {
	scanning bool
	state    int
	at       int
	// The longest match so far ends at end, in the state accepted.
	accepted, end int
}

// What Scan returns in place of a rule.
const (
	ScanAgain   = -1 - iota // Window has new input
	ScanStarved             // there is none
	ScanEnded               // and there will be none
	ScanFailed              // see Failure
)

// Why generated code calls Scan, unless Window ended in a state that it can resume.
const (
	StoppedStuck = -iota // it cannot decide the token
	StoppedShort         // Window ended
)

// A SyntaxError is input that no rule of a lexer matches.
type SyntaxError struct {
	// Offset is where the token would have started, in bytes.
	Offset int64
	// Text is the first character there.
	Text string
}

func (e *SyntaxError) Error() string {
	return "no rule matches " + strconv.Quote(e.Text) + " at offset " + strconv.FormatInt(e.Offset, 10)
}

// A TokenSizeError is a token that, with its lookahead, is past maxToken.
type TokenSizeError struct {
	Offset int64
	Limit  int
}

func (e *TokenSizeError) Error() string {
	return "the token at offset " + strconv.FormatInt(e.Offset, 10) + " is longer than maxToken, " + strconv.Itoa(e.Limit) + " bytes"
}

// Failure says why Scan has failed.
func (s *Scanner) Failure() error {
	offset := s.Base + int64(s.Pos)
	if s.tooLong > 0 {
		return &TokenSizeError{offset, s.tooLong}
	}
	// Only the first rune is sure to be at hand, however the input is cut.
	_, size := utf8.DecodeRune(s.data[s.Pos:])
	return &SyntaxError{offset, string(s.data[s.Pos:][:size])}
}

// LostMode is the error for a mode that only an earlier version had. Naming the
// constant in the lexer would put every Status into its version id.
func (*Scanner) LostMode() error { return ErrVersion }

// Scan finds the token at start in Window, from the state entry. stopped is why
// the caller gave up, or the state in which it can resume. Scan returns the rule,
// and where the token, or as much of it as has been read, is in what is now Window.
func (s *Scanner) Scan(a *Automaton, entry, start, stopped int) (rule, from, to int) {
	if !s.scanning {
		seen, cut := len(s.Window)-start, stopped != StoppedStuck
		if seen > 0 && stopped > 0 {
			s.paused = pause{stopped, seen}
		}
		s.Pos = start
		fresh := s.rejoin() || seen == 0
		partial, waiting := len(s.data)-s.Pos, len(s.chunk)-s.taken
		// read counts the bytes that the caller has been through, now or before it waited.
		read := max(seen, s.paused.at)
		switch {
		case partial == 0 && s.ended:
			return ScanEnded, 0, 0
		case partial == 0:
			return s.starve()
		case len(s.doomed) > 0 || !cut && !fresh:
		case cut && read == partial && waiting == 0 && !s.ended:
			return s.starve()
		case read >= a.MaxToken:
		case seen > 0 && seen < partial:
			return s.handBack(a)
		case waiting >= partial || waiting > 0 && s.paused.state > 0:
			// The caller is much the faster. If it cannot resume, it starts again only as the token doubles.
			s.borrow(partial)
			return s.handBack(a)
		case fresh && !s.own:
			return s.handBack(a)
		}
		s.scan, s.paused = scan{scanning: true, state: entry}, pause{}
	}
	for !s.advance(a) {
		if s.taken == len(s.chunk) {
			return s.starve()
		}
		s.borrow(s.at)
	}
	if s.end == 0 || s.tooLong > 0 {
		return ScanFailed, 0, 0
	}
	return s.finish(a)
}

// handBack lets generated code go on with more of the input.
func (s *Scanner) handBack(a *Automaton) (rule, from, to int) {
	s.show(a, s.Pos)
	s.Resume, to = s.paused.state, s.Pos+s.paused.at
	s.paused = pause{}
	return ScanAgain, s.Pos, to
}

// rejoin goes back to the chunk once all that is left of data is in it too.
func (s *Scanner) rejoin() bool {
	left := len(s.data) - s.Pos
	if left > s.borrowed {
		return false
	}
	if s.growing {
		s.spare = s.data[s.Pos:s.Pos] // no token has had these copies
	}
	s.Base += int64(s.Pos)
	s.data, s.Pos, s.own, s.growing = s.chunk[s.taken-left:], 0, false, false
	s.taken, s.borrowed = len(s.chunk), 0
	return true
}

// borrow copies about n more bytes of the chunk to the end of data.
func (s *Scanner) borrow(n int) {
	const least = 32
	more := s.chunk[s.taken:][:min(len(s.chunk)-s.taken, max(least, n))]
	s.keep(len(more))
	s.data, s.taken, s.borrowed = append(s.data, more...), s.taken+len(more), s.borrowed+len(more)
	s.spare = s.data[len(s.data):]
}

// starve lets go of the chunk, which the caller may now reuse.
func (s *Scanner) starve() (rule, from, to int) {
	if s.Pos < len(s.data) {
		s.keep(0)
	} else {
		s.data = nil
	}
	s.Window, s.chunk, s.taken, s.borrowed, s.queued = s.data[:s.Pos], nil, 0, 0, false
	return ScanStarved, 0, 0
}

// show opens Window as far as a token at pos may go.
func (s *Scanner) show(a *Automaton, pos int) {
	s.Window = s.data[:pos+min(len(s.data)-pos, a.MaxToken)]
}

// advance runs the automaton over data, and reports whether the token is decided.
func (s *Scanner) advance(a *Automaton) bool {
	text, complete := s.data[s.Pos:], s.ended && s.taken == len(s.chunk)
	for s.at < len(text) {
		var class, size int
		if c := text[s.at]; c < utf8.RuneSelf {
			class, size = int(a.ASCII[c]), 1
		} else if complete || utf8.FullRune(text[s.at:]) {
			class, size = a.class(text[s.at:])
		} else {
			// Like generated code, do not wait for the rest of a rune that cannot match.
			return s.end > 0 && !a.takesWide(s.state)
		}
		next := a.next(s.state, class)
		if next == 0 {
			return true
		}
		if s.state, s.at = next, s.at+size; s.at > a.MaxToken {
			s.tooLong = a.MaxToken
			return true
		}
		hopeless := len(s.doomed) > 0 && s.stepDoomed(a, class)
		outcome := entryAt(a.Outcomes, 2*next)
		if outcome > 1 {
			s.accepted, s.end, s.doomedAtEnd = next, s.at, append(s.doomedAtEnd[:0], s.doomed...)
		}
		if hopeless || outcome&1 != 0 {
			return true
		}
	}
	return complete
}

// stepDoomed reports whether the scan has met a doomed state.
func (s *Scanner) stepDoomed(a *Automaton, class int) bool {
	alive := s.doomed[:0]
	for _, state := range s.doomed {
		if next := a.next(state, class); next != 0 && !slices.Contains(alive, next) {
			alive = append(alive, next)
		}
	}
	s.doomed = alive
	return slices.Contains(alive, s.state)
}

// keep makes data a copy that can grow by extra bytes.
func (s *Scanner) keep(extra int) {
	const least, usual = 64, 4 << 10
	if s.growing && cap(s.data)-len(s.data) >= extra {
		return
	}
	partial := s.data[s.Pos:]
	if need := len(partial) + extra; cap(s.spare) < need {
		// An input that is short so far is likely to stay so.
		soFar := s.Base + int64(len(s.data))
		s.spare = make([]byte, 0, max(2*need, int(min(max(least, 4*soFar), usual))))
	}
	s.Base += int64(s.Pos)
	s.data, s.Pos, s.own, s.growing = append(s.spare, partial...), 0, true, true
	s.spare = s.data[len(s.data):]
}

func (s *Scanner) finish(a *Automaton) (rule, from, to int) {
	from, to = s.Pos, s.Pos+s.end
	s.doomed, s.doomedAtEnd = s.doomedAtEnd, s.doomed[:0]
	if s.at > s.end && !slices.Contains(s.doomed, s.accepted) {
		s.doomed = append(s.doomed, s.accepted)
	}
	if s.Window = s.data[:to]; len(s.doomed) == 0 {
		s.show(a, to)
	}
	rule = entryAt(a.Outcomes, 2*s.accepted)>>1 - 1
	s.scan = scan{}
	return rule, from, to
}
