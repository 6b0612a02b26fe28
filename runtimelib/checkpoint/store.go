package checkpoint

import (
	"context"
	"errors"
	"fmt"
)

// The errors of a Store.
var (
	// ErrNotFound says that a key has no checkpoint.
	ErrNotFound = errors.New("no checkpoint")
	// ErrBusy refuses a key that another runner has locked.
	ErrBusy = errors.New("another runner has the job")
	// ErrConflict refuses to replace a checkpoint that has changed since it was read.
	ErrConflict = errors.New("another runner has changed the checkpoint")
)

// ErrEmptyKey refuses the key "", which is usually a variable that was never set.
var ErrEmptyKey = errors.New("the key is empty")

// A Revision identifies what a key holds. It is opaque, and differs whenever
// the bytes do: a counter that outlives Remove, a hash and an ETag all serve.
// The empty Revision is that of a key that holds nothing.
type Revision string

// A Store keeps one value for each key, and is safe for concurrent use.
type Store interface {
	// Load returns the key's value and its revision, or ErrNotFound.
	Load(ctx context.Context, key string) ([]byte, Revision, error)
	// Swap replaces the value, atomically and durably, if the key is at
	// revision old. Otherwise it reports ErrConflict. It must not keep data.
	// Run never cancels ctx, so a remote store sets its own timeout.
	Swap(ctx context.Context, key string, old Revision, data []byte) (Revision, error)
	// Remove deletes the value, on the same condition.
	Remove(ctx context.Context, key string, old Revision) error
}

// A Locker is a Store that refuses a second runner before it starts. With any
// other Store both run until one of them saves, and the other's next save fails.
type Locker interface {
	Store
	// Lock takes the key, or reports ErrBusy without waiting. The lock must
	// not outlive its process.
	Lock(ctx context.Context, key string) (unlock func(), err error)
}

// Inspect returns the last checkpoint of a job, which may be running, or ErrNotFound.
func Inspect(ctx context.Context, store Store, key string) (progress Progress, err error) {
	defer nameKey(&err, key)
	if key == "" {
		return Progress{}, ErrEmptyKey
	}
	progress, _, err = load(ctx, store, key)
	return progress, err
}

// Delete forgets a job, so that the next Run starts it again. It runs none of
// the generator's pending defers. It takes a damaged checkpoint too, does
// nothing if there is none, and reports ErrBusy if a runner has locked the key.
func Delete(ctx context.Context, store Store, key string) (err error) {
	defer nameKey(&err, key)
	unlock, err := lock(ctx, store, key)
	if err != nil {
		return err
	}
	defer unlock()
	_, revision, err := store.Load(ctx, key)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return store.Remove(ctx, key, revision)
}

func lock(ctx context.Context, store Store, key string) (unlock func(), err error) {
	if key == "" {
		return nil, ErrEmptyKey
	}
	if locker, ok := store.(Locker); ok {
		return locker.Lock(ctx, key)
	}
	return func() {}, nil
}

func load(ctx context.Context, store Store, key string) (Progress, Revision, error) {
	data, revision, err := store.Load(ctx, key)
	if err != nil {
		return Progress{}, "", err
	}
	progress, err := parseRecord(data, key)
	return progress, revision, err
}

func nameKey(err *error, key string) {
	if *err != nil {
		*err = fmt.Errorf("checkpoint %.200q: %w", key, *err)
	}
}
