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

// A keyLock is a Dir's hold on a key's lock file.
type keyLock struct {
	stem string
	file *flock.Flock

	mu      sync.Mutex // orders the changes that are made under the lock
	written Revision   // by the last of them
}

// Lock implements Locker with a file lock, which the system drops when the
// process ends. unlock may be repeated.
func (d *Dir) Lock(_ context.Context, key string) (unlock func(), err error) {
	lock, err := takeLock(d.stem(key))
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.held[key] != nil { // and its file has been deleted
		lock.release()
		return nil, ErrBusy
	}
	d.held[key] = lock
	return sync.OnceFunc(func() {
		d.mu.Lock()
		delete(d.held, key)
		d.mu.Unlock()
		lock.mu.Lock()
		defer lock.mu.Unlock()
		lock.release()
	}), nil
}

// exclude keeps every other writer from the key until done is called. It uses
// the lock that d holds, unless that lock's file has been deleted.
func (d *Dir) exclude(key string) (lock *keyLock, done func(), err error) {
	d.mu.Lock()
	lock = d.held[key]
	d.mu.Unlock()
	if lock != nil {
		lock.mu.Lock()
		if valid, _ := lock.valid(); valid {
			return lock, lock.mu.Unlock, nil
		}
		lock.mu.Unlock()
	}
	if lock, err = takeLock(d.stem(key)); err != nil {
		return nil, nil, err
	}
	return lock, lock.release, nil
}

func takeLock(stem string) (*keyLock, error) {
	lock := &keyLock{stem: stem, file: flock.New(stem + lockSuffix)}
	for {
		if locked, err := lock.file.TryLock(); err != nil {
			return nil, err
		} else if !locked {
			return nil, ErrBusy
		}
		// The last holder may have removed the file between our open and our lock.
		valid, err := lock.valid()
		if valid {
			return lock, nil
		}
		if err := errors.Join(err, lock.file.Unlock()); err != nil {
			return nil, err
		}
	}
}

// valid reports whether the lock is held, on the file that others would open.
func (l *keyLock) valid() (bool, error) {
	if !l.file.Locked() {
		return false, nil
	}
	opened, err := l.file.Stat()
	if err != nil {
		return false, err
	}
	named, err := os.Stat(l.file.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && os.SameFile(opened, named), err
}

// release unlocks, and clears up, also after a writer that was killed. It
// ignores errors, as a file that is left behind does no harm.
func (l *keyLock) release() {
	if valid, _ := l.valid(); valid {
		_ = os.Remove(l.stem + tempSuffix)
		if runtime.GOOS == "windows" {
			// Windows refuses to remove an open file: ours, and also the next holder's.
			_ = l.file.Unlock()
		}
		_ = os.Remove(l.file.Path())
	}
	_ = l.file.Unlock()
}
