// Package drive is the program that the harness builds: it steps each case
// natively and as a machine, and reports the first difference.
//
// It reaches generators by reflection, so that one copy of it serves every item
// type and adds no compile time per case.
package drive

import (
	"reflect"

	"github.com/duffgen/duffgen/gen/internal/difftest/oracle"
)

// A Native is the uncompiled side of a case.
type Native struct {
	// Func is a Go iterator, a function that returns one, or a plain function.
	// New, in its place, is a constructor that returns an oracle.Coroutine.
	Func, New any
	Args      func() []any
	// Receives says that the generator has Send.
	Receives bool
	// Replies are sent in turn; where there are none, some are made up.
	Replies []any
}

// A Machine is the generated side of a case.
type Machine struct {
	// New, Restore and Seq are the generated functions. The last two are nil
	// where the generator has none.
	New, Restore, Seq any
	Args              func() []any
	// Env holds the indexes of the env params.
	Env []int
}

// Natives and Machines are filled by the packages of the scratch module.
var (
	Natives  = map[string]Native{}
	Machines = map[string]Machine{}
)

func (n Native) open() reflect.Value {
	if n.New != nil {
		return call(reflect.ValueOf(n.New), n.Args()...)[0]
	}
	if f := reflect.ValueOf(n.Func); f.Type().NumOut() == 1 && f.Type().Out(0).Kind() != reflect.Func {
		return reflect.ValueOf(oracle.NewPlain(func() any { return call(f, n.Args()...)[0].Interface() }))
	}
	return reflect.ValueOf(oracle.NewPull(func() reflect.Value {
		f, args := reflect.ValueOf(n.Func), n.Args()
		t := f.Type()
		if t.NumIn() == len(args) || t.IsVariadic() {
			return call(f, args...)[0]
		}
		seqType := reflect.FuncOf([]reflect.Type{t.In(len(args))}, nil, false)
		return reflect.MakeFunc(seqType, func(yield []reflect.Value) []reflect.Value {
			call(f, append(args, yield[0].Interface())...)
			return nil
		})
	}))
}

func (m Machine) open() reflect.Value { return call(reflect.ValueOf(m.New), m.Args()...)[0] }

func (m Machine) restore(data []byte) (reflect.Value, error) {
	all := m.Args()
	var args []any
	for _, i := range m.Env {
		args = append(args, all[i])
	}
	out := call(reflect.ValueOf(m.Restore), append(args, data)...)
	return out[0], errorOf(out[1])
}

// call converts the arguments as the compiler converts untyped constants.
func call(f reflect.Value, args ...any) []reflect.Value {
	t := f.Type()
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		param := t.In(min(i, t.NumIn()-1))
		if t.IsVariadic() && i >= t.NumIn()-1 {
			param = param.Elem()
		}
		in[i] = reflect.Zero(param)
		if arg != nil {
			in[i] = reflect.ValueOf(arg).Convert(param)
		}
	}
	return f.Call(in)
}

func errorOf(v reflect.Value) error {
	err, _ := v.Interface().(error)
	return err
}
