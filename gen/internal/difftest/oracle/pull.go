package oracle

import (
	"iter"
	"reflect"

	"github.com/duffgen/duffgen/runtimelib"
)

// A Pull steps a Go iterator of any type with iter.Pull2.
type Pull struct {
	next func() (any, error, bool)
	stop func()
	end  error
}

// NewPull steps the iter.Seq or iter.Seq2 that open returns on the first Next.
func NewPull(open func() reflect.Value) *Pull {
	next, stop := iter.Pull2(func(yield func(any, error) bool) { Items(open())(yield) })
	return &Pull{next: next, stop: stop}
}

// Items ranges over an iter.Seq or iter.Seq2 of any type. A second value is an
// error if it is declared as one, and otherwise half of a Pair.
func Items(seq reflect.Value) iter.Seq2[any, error] {
	return func(yield func(any, error) bool) {
		yieldType := seq.Type().In(0)
		seq.Call([]reflect.Value{reflect.MakeFunc(yieldType, func(in []reflect.Value) []reflect.Value {
			item, err := in[0].Interface(), error(nil)
			if len(in) == 2 {
				if yieldType.In(1) == reflect.TypeFor[error]() {
					err, _ = in[1].Interface().(error)
				} else {
					item = runtimelib.Pair[any, any]{Key: item, Value: in[1].Interface()}
				}
			}
			return []reflect.Value{reflect.ValueOf(yield(item, err))}
		})})
	}
}

// Next runs to the next yield. An iterator that yields an error is stopped.
func (p *Pull) Next() (any, error) {
	if p.end != nil {
		return nil, p.end
	}
	p.end = runtimelib.ErrRunning
	item, err, ok := p.next()
	if !ok {
		err = runtimelib.ErrStopIteration
	}
	if err != nil {
		p.stop()
	}
	p.end = err
	return item, err
}

// Close is iter.Pull's stop.
func (p *Pull) Close() error {
	if p.end == nil {
		p.end = runtimelib.ErrRunning
		p.stop()
		p.end = runtimelib.ErrStopIteration
	}
	return nil
}

// A Plain runs a function that yields nothing, on the first Next.
type Plain struct {
	*Pull
	result any
}

// NewPlain returns the generator that calls f.
func NewPlain(f func() any) *Plain {
	p := new(Plain)
	p.Pull = NewPull(func() reflect.Value {
		return reflect.ValueOf(func(func(struct{}) bool) { p.result = f() })
	})
	return p
}

// Result is what the function returned.
func (p *Plain) Result() any { return p.result }
