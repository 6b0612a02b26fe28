package runtimelib

// These are the intrinsics for plain Go functions. In a function that duffgen
// compiles they mean what pause, consume and the rest mean in a body. Called
// uncompiled they do nothing, unless they say otherwise.

// Pause suspends the generator with no item. Next reports ErrPaused, wrapping
// the cause.
func Pause(cause ...error) {}

// Consume spends n units of fuel, and pauses if none is left.
func Consume(n int) {}

// Fuel returns the fuel that is left. Uncompiled, that is MaxFuel.
func Fuel() int { return MaxFuel }

// SetFuel sets the fuel that is left.
func SetFuel(n int) {}

// OnSuspend has hook called before each suspension, until the function returns.
func OnSuspend(hook func()) {}

// OnResume has hook called after each suspension, until the function returns.
func OnResume(hook func()) {}

// OnClose has hook called if Close ends the function.
func OnClose(hook func()) {}

// OnRestore has hook called when a snapshot is loaded, until the function
// returns. Its error fails the restore.
func OnRestore(hook func() error) {}

// OnReturn has hook called if the function returns. It is written under defer,
// and uncompiled it calls hook unless the function is panicking.
func OnReturn(hook func()) {
	if value := recover(); value != nil {
		panic(value)
	}
	hook()
}

// OnExit has hook called however this copy of the generator leaves the
// function, Release included. It is written under defer, and uncompiled it
// calls hook.
func OnExit(hook func()) { hook() }
