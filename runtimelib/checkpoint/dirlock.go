package checkpoint

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"sync"

	"github.com/gofrs/flock"
)

// A heldLock is a key that a Dir has locked. Its mutex orders the changes that
// go through that Dir meanwhile.
type heldLock struct {
	mu       sync.Mutex
	released bool
}

// Lock implements Locker with a file lock, which the system drops when the
// process ends. unlock may be repeated.
func (d *Dir) Lock(_ context.Context, key string) (unlock func(), err error) {
	unlockFile, err := d.lockFile(key)
	if err != nil {
		return nil, err
	}
	held := new(heldLock)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.held[key] = held
	return sync.OnceFunc(func() {
		d.mu.Lock()
		delete(d.held, key)
		d.mu.Unlock()
		held.mu.Lock()
		defer held.mu.Unlock()
		held.released = true
		unlockFile()
	}), nil
}

// exclude keeps every other writer from the key until done is called.
func (d *Dir) exclude(key string) (done func(), err error) {
	d.mu.Lock()
	held := d.held[key]
	d.mu.Unlock()
	if held != nil {
		held.mu.Lock()
		if !held.released {
			return held.mu.Unlock, nil
		}
		held.mu.Unlock()
	}
	return d.lockFile(key)
}

// lockFile takes the key's lock file. unlock also clears up after a writer that was killed.
func (d *Dir) lockFile(key string) (unlock func(), err error) {
	stem := d.stem(key)
	for {
		file := flock.New(stem + lockSuffix)
		if locked, err := file.TryLock(); err != nil {
			return nil, err
		} else if !locked {
			return nil, ErrBusy
		}
		// The last holder may have removed the file between our open and our lock.
		current, err := stillNamed(file)
		if current {
			return func() {
				_ = os.Remove(stem + tempSuffix)
				removeLockFile(file)
			}, nil
		}
		if err := errors.Join(err, file.Unlock()); err != nil {
			return nil, err
		}
	}
}

func stillNamed(file *flock.Flock) (bool, error) {
	opened, err := file.Stat()
	if err != nil {
		return false, err
	}
	named, err := os.Stat(file.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && os.SameFile(opened, named), err
}

// removeLockFile ignores errors, as a file that is left behind does no harm.
func removeLockFile(file *flock.Flock) {
	if runtime.GOOS == "windows" {
		// Windows refuses to remove an open file: ours, and also the next holder's.
		_ = file.Unlock()
		_ = os.Remove(file.Path())
		return
	}
	_ = os.Remove(file.Path())
	_ = file.Unlock()
}
