package behaviour

import (
	"iter"

	"github.com/duffgen/duffgen/gen/internal/behaviour/far"
	"github.com/duffgen/duffgen/runtimelib"
)

// plainOuter is Outer in plain Go, with a pause for the yield.
func plainOuter(log *far.Log, end string) error {
	runtimelib.OnSuspend(func() { log.Add("outer onSuspend") })
	runtimelib.OnResume(func() { log.Add("outer onResume") })
	defer runtimelib.OnExit(func() { log.Add("outer onExit") })
	defer log.Add("outer defer")
	defer runtimelib.OnReturn(func() { log.Add("outer onReturn") })
	runtimelib.OnClose(func() { log.Add("outer onClose") })
	runtimelib.OnRestore(func() error { log.Add("outer onRestore"); return nil })
	return plainInner(log, end)
}

func plainInner(log *far.Log, end string) error {
	runtimelib.OnSuspend(func() { log.Add("inner onSuspend") })
	runtimelib.OnResume(func() { log.Add("inner onResume") })
	defer runtimelib.OnExit(func() { log.Add("inner onExit") })
	defer log.Add("inner defer")
	defer runtimelib.OnReturn(func() { log.Add("inner onReturn") })
	runtimelib.OnClose(func() { log.Add("inner onClose") })
	runtimelib.OnRestore(func() error { log.Add("inner onRestore"); return nil })
	runtimelib.Pause()
	runtimelib.Consume(runtimelib.Fuel())
	return far.End(end)
}

// iteratorOuter is Outer as an iterator.
func iteratorOuter(log *far.Log, end string) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		runtimelib.OnSuspend(func() { log.Add("outer onSuspend") })
		runtimelib.OnResume(func() { log.Add("outer onResume") })
		defer runtimelib.OnExit(func() { log.Add("outer onExit") })
		defer log.Add("outer defer")
		defer runtimelib.OnReturn(func() { log.Add("outer onReturn") })
		runtimelib.OnClose(func() { log.Add("outer onClose") })
		runtimelib.OnRestore(func() error { log.Add("outer onRestore"); return nil })
		if err := iteratorInner(log, end, yield); err != nil {
			yield(0, err)
		}
	}
}

func iteratorInner(log *far.Log, end string, yield func(int, error) bool) error {
	runtimelib.OnSuspend(func() { log.Add("inner onSuspend") })
	runtimelib.OnResume(func() { log.Add("inner onResume") })
	defer runtimelib.OnExit(func() { log.Add("inner onExit") })
	defer log.Add("inner defer")
	defer runtimelib.OnReturn(func() { log.Add("inner onReturn") })
	runtimelib.OnClose(func() { log.Add("inner onClose") })
	runtimelib.OnRestore(func() error { log.Add("inner onRestore"); return nil })
	if !yield(1, nil) {
		return nil
	}
	runtimelib.Pause()
	return far.End(end)
}
