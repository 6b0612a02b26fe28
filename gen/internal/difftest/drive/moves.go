package drive

import "github.com/duffgen/duffgen/runtimelib"

// A Move is what Point said before and after a call that advanced a machine.
type Move struct {
	From, To string
	Thrown   bool
}

// point is empty in a native run.
func (s *session) point() string {
	if s.moves == nil {
		return ""
	}
	return s.g.MethodByName("Point").Call(nil)[0].String()
}

func (s *session) moved(method, from string, err error) {
	if s.moves == nil || method != "Next" && method != "Send" && method != "Throw" {
		return
	}
	status := runtimelib.StatusOf(err)
	refused := status == runtimelib.ErrNeedInput || status == runtimelib.ErrNotWaiting || status == runtimelib.ErrStopIteration
	if to := s.point(); to != from || !refused {
		s.moves[Move{from, to, method == "Throw"}] = true
	}
}
