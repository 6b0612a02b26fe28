package migrate

import (
	"fmt"
	"slices"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

// A Frame is what one call of a Body works on: a generator's state and the
// variables of one function, before and after the step. It is valid during that
// call, on that goroutine.
type Frame struct {
	*session
	move
	index int // among the generator's frames
	// after copies back the variables that an earlier frame had bound.
	after []func()
}

// Point returns the path of the point at which the old version stood.
func (f *Frame) Point() string {
	if f.point == nil {
		path := f.old.Gen.Point()
		f.point = &path
	}
	return *f.point
}

// Run calls body, once the bound variables have their values. What it leaves in
// the new ones, and in all that they lead to, is stored.
func (f *Frame) Run(body func()) {
	f.finishLoading()
	body()
	for _, copyBack := range f.after {
		copyBack()
	}
}

// Old loads the old variable of a name into p, which stays zero if it is not live.
func Old[T any](f *Frame, name string, p *T, view View[T]) {
	if at, ok := f.variable(f.old, name); ok {
		view.load(f.session, at, p)
	}
}

// OldState is Old for a state field.
func OldState[T any](f *Frame, name string, p *T, view View[T]) {
	if at, ok := f.stateField(f.old, name); ok {
		bind(f, at, p, view)
	}
}

// New makes p stand for the new variable of a name. If that is not live, p
// stays zero and what the body gives it is dropped.
func New[T any](f *Frame, name string, p *T, view View[T]) {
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

func bind[T any](f *Frame, at place, p *T, view View[T]) {
	if cell, ok := f.cells[keyOf[T](at)].(*T); ok {
		*p = *cell
		if !at.old {
			f.after = append(f.after, func() { *cell = *p })
		}
		return
	}
	view.loadAt(f.session, at, p)
	if !at.old {
		storeLater(f.session, at, p, view)
	}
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
	}
	return at, at.run != nil
}

// runBody runs a body for every generator that took the link. One session spans
// them, so that an object which many frames share is loaded and stored once.
func (p *pass) runBody(l *link, body Body, moves []move) {
	s := newSession(p)
	for _, m := range moves {
		s.point = nil
		frames := m.new.Gen.Frames
		for i := len(frames) - 1; i >= 0; i-- {
			function := l.to.Sites[frames[i].Site].Func
			if body.In == "" && function == 0 || body.In != "" && body.In == l.to.Funcs[function].Name {
				l.guard(func() { body.Run(&Frame{session: s, move: m, index: i}) })
			}
		}
	}
	l.guard(s.flush)
}

// guard turns a panic in the user's code into an error.
func (l *link) guard(work func()) {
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
		panic(err)
	}
}
