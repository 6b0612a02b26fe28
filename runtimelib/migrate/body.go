package migrate

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

// A Frame is what one call of a Body works on: a generator's state and the
// variables of one function, before and after the step. It is valid during that
// call.
type Frame struct {
	*session
	move
	index int     // among the generator's frames
	point *string // shared by the generator's frames; empty until asked for
}

// Point returns the path of the point at which the old version stood.
func (f *Frame) Point() string {
	if *f.point == "" {
		*f.point = f.old.Gen.Point()
	}
	return *f.point
}

// Run has body called, once every frame has bound its variables. What it leaves
// in the new ones, and in all that they lead to, is stored.
func (f *Frame) Run(body func()) { f.bodies = graph.Push(f.bodies, body) }

// Old loads the old variable of a name into p, which stays zero if it is not live.
func Old[T any](f *Frame, name string, p *T, view View[T]) {
	f.Spend(1, unsafe.Sizeof(*p))
	if at, ok := f.variable(f.old, name); ok {
		view.load(f.session, at, p)
	}
}

// OldState is Old for a state field.
func OldState[T any](f *Frame, name string, p *T, view View[T]) {
	f.Spend(1, unsafe.Sizeof(*p))
	if at, ok := f.stateField(f.old, name); ok && !at.t.Empty() {
		field := &valuesAt(f.session, at, 1, view)[0]
		f.Run(func() { *p = *field }) // by then its references are set
	}
}

// New makes p stand for the new variable of a name. If that is not live, p
// stays zero and what the body gives it is dropped.
func New[T any](f *Frame, name string, p *T, view View[T]) {
	f.Spend(1, unsafe.Sizeof(*p))
	if at, ok := f.variable(f.new, name); ok {
		bind(f, at, p, view)
	}
}

// NewState is New for a state field.
func NewState[T any](f *Frame, name string, p *T, view View[T]) {
	if at, ok := f.stateField(f.new, name); ok {
		bind(f, at, p, view)
	}
}

// SharedState returns the new state field of a name, to a body that runs for
// several frames: it is the same variable in all of them.
func SharedState[T any](f *Frame, name string, view View[T]) *T {
	if at, ok := f.stateField(f.new, name); ok && !at.t.Empty() {
		return &valuesAt(f.session, at, 1, view)[0]
	}
	return new(T)
}

func bind[T any](f *Frame, at place, p *T, view View[T]) {
	if _, bound := f.cells[at.run]; bound {
		refuseSharing(at.t)
	}
	view.loadAt(f.session, at, p)
	storeLater(f.session, at, p, view)
}

func (f *Frame) variable(of *graph.Value, name string) (place, bool) {
	frame := of.Gen.Frames[f.index]
	return f.find(of, of.Gen.Table.Vars(frame.Site), name, func(i int) *graph.Value { return frame.Vars[i] })
}

func (f *Frame) stateField(of *graph.Value, name string) (place, bool) {
	return f.find(of, of.Gen.Table.Schema.State, name, of.Field)
}

func (f *Frame) find(of *graph.Value, vars []format.Var, name string, value func(int) *graph.Value) (place, bool) {
	i := slices.IndexFunc(vars, func(v format.Var) bool { return v.Name == name })
	if i < 0 {
		return place{}, false
	}
	at := place{run: value(i), t: typeOf(of.Gen.Table, vars[i]), old: of == f.old}
	if vars[i].Boxed {
		at.run, at.start = at.run.To, int(at.run.Start)
		if at.run != nil && (at.run.Type.Table == nil || at.start != 0 || int(at.run.Count) != at.t.Leaves()) {
			graph.Fail(runtimelib.ErrCorrupt, "a variable is a part of another value")
		}
	}
	f.Spend(1, loadCost)
	return at, at.run != nil
}

// runBody runs a body for every generator that took the link. One session spans
// them, so that an object which many frames share is loaded and stored once.
func (p *pass) runBody(l *link, body Body, moves []move) {
	s := &p.session
	s.link = l
	for _, m := range moves {
		point := new(string)
		frames := m.new.Gen.Frames
		for i := len(frames) - 1; i >= 0; i-- {
			function := l.to.Sites[frames[i].Site].Func
			if body.In == "" && function == 0 || body.In != "" && body.In == l.to.Funcs[function].Name {
				s.Spend(1, frameCost)
				l.guard(func() { body.Run(&Frame{s, m, i, point}) })
			}
		}
	}
	l.guard(func() {
		s.finishLoading()
		for _, run := range s.bodies {
			run()
		}
		s.flush()
	})
	s.reset(p)
}

// guard turns a panic in the user's code into an error.
func (l *link) guard(work func()) { graph.Check(l.attempt(work)) }

func (l *link) attempt(work func()) error {
	defer func() {
		if r := recover(); r != nil {
			cause, ok := r.(error)
			if !ok {
				cause = fmt.Errorf("%v", r)
			}
			detail := "the migration of " + l.from.Name + " from " + l.Name + " failed"
			graph.Check(&runtimelib.StatusError{Status: runtimelib.ErrVersion, Detail: detail, Cause: cause})
		}
	}()
	if err := graph.Catch(work); err != nil {
		if status := runtimelib.StatusOf(err); status == runtimelib.ErrTooLarge || status == runtimelib.ErrCorrupt {
			return err
		}
		panic(err)
	}
	return nil
}
