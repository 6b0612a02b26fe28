package runtimelib

// A Status is one of the sentinel errors. They are constants of one concrete
// type so that a program without a heap can tell them apart with StatusOf.
type Status uint8

// The sentinel errors.
const (
	// OK is what StatusOf gives for a nil error. No method returns it.
	OK Status = iota
	// ErrStopIteration is the clean end of a generator, reported ever after.
	ErrStopIteration
	// ErrPaused says that the generator stopped without an item, and can go on.
	ErrPaused
	// ErrNeedInput says that the generator waits for Send or Throw.
	ErrNeedInput
	// ErrNotWaiting refuses a Send whose value the body would not see.
	ErrNotWaiting
	// ErrRunning refuses a call made from inside the generator, or after a
	// panic left it.
	ErrRunning
	// ErrYieldOnClose says that a deferred call yielded under Close.
	ErrYieldOnClose
	// ErrTooDeep is the failure of a generator that recursed past its limit.
	ErrTooDeep
	// ErrNilThrow refuses Throw(nil).
	ErrNilThrow
	// ErrNotSuspended refuses to save a failed, closed or running generator.
	ErrNotSuspended
	// ErrUnsavable says that a live value cannot be saved.
	ErrUnsavable
	// ErrCorrupt says that a snapshot is cut short or damaged.
	ErrCorrupt
	// ErrVersion says that a snapshot is of another generator, or of a version
	// that this build does not know.
	ErrVersion
	// ErrTooLarge says that a snapshot is past the limit, or holds a number
	// that this architecture cannot.
	ErrTooLarge
	// Failed is what StatusOf gives for any other error. No method returns it.
	Failed
)

var statusText = [...]string{
	OK:               "ok",
	ErrStopIteration: "stop iteration",
	ErrPaused:        "generator paused",
	ErrNeedInput:     "generator needs input",
	ErrNotWaiting:    "generator is not waiting for a reply",
	ErrRunning:       "generator is running, or has panicked",
	ErrYieldOnClose:  "generator yielded while being closed",
	ErrTooDeep:       "generator recursed past its depth limit",
	ErrNilThrow:      "Throw needs a non-nil error",
	ErrNotSuspended:  "generator is failed, closed or running, and cannot be saved",
	ErrUnsavable:     "value cannot be saved",
	ErrCorrupt:       "snapshot is corrupt",
	ErrVersion:       "snapshot is of an unknown version",
	ErrTooLarge:      "snapshot is too large",
	Failed:           "generator failed",
}

func (s Status) Error() string { return statusText[min(s, Failed)] }

// A StatusError is a Status with details. errors.Is finds both the Status and
// the Cause.
type StatusError struct {
	Status Status
	Detail string
	Cause  error
}

func (e *StatusError) Error() string {
	text := e.Status.Error()
	if e.Detail != "" {
		text += ": " + e.Detail
	}
	if e.Cause != nil {
		text += ": " + e.Cause.Error()
	}
	return text
}

// Is reports whether target is e's Status.
func (e *StatusError) Is(target error) bool {
	s, ok := target.(Status)
	return ok && s == e.Status
}

// Unwrap returns the cause.
func (e *StatusError) Unwrap() error { return e.Cause }

// StatusOf classifies an error of a generator's method without comparing
// interfaces, which needs a heap under TinyGo.
func StatusOf(err error) Status {
	switch err := err.(type) {
	case nil:
		return OK
	case Status:
		return err
	case *StatusError:
		return err.Status
	}
	return Failed
}
