package checkpoint

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"

	"github.com/rogpeppe/go-internal/robustio"
)

// A Dir is a Locker that keeps each key in a file of one folder. Any number of
// goroutines and processes may share the folder. It needs no closing.
type Dir struct {
	path string

	mu   sync.Mutex
	held map[string]*keyLock
}

// The files of a key. Only the first outlasts a run that was not killed.
const (
	checkpointSuffix = ".checkpoint"
	tempSuffix       = ".tmp"
	lockSuffix       = ".lock"
)

// OpenDir opens the folder at path. If it is missing, it is made for this user alone.
func OpenDir(path string) (*Dir, error) {
	if path == "" {
		return nil, errors.New("checkpoint: the folder's path is empty")
	}
	path, err := filepath.Abs(path)
	if err == nil {
		err = makeFolder(path)
	}
	if err != nil {
		return nil, fmt.Errorf("checkpoint: %w", err)
	}
	return &Dir{path: path, held: map[string]*keyLock{}}, nil
}

// Path returns the name of the file that holds the key's checkpoint.
func (d *Dir) Path(key string) string { return d.stem(key) + checkpointSuffix }

// stem is the path of a key's files without their suffix. The start of the key
// is there for people. The hash keeps keys apart on any file system, and keeps
// a name from being one that Windows reserves.
func (d *Dir) stem(key string) string {
	const readable, hashed = 64, 16
	name := []byte(key[:min(len(key), readable)])
	for i, c := range name {
		if plain := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' && i > 0; !plain {
			name[i] = '_'
		}
	}
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(d.path, fmt.Sprintf("%s-%x", name, sum[:hashed]))
}

// Load implements Store.
func (d *Dir) Load(_ context.Context, key string) ([]byte, Revision, error) {
	// On Windows a read and a rename briefly shut each other out; robustio retries.
	data, err := robustio.ReadFile(d.Path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", ErrNotFound
	} else if err != nil {
		return nil, "", err
	}
	return data, revisionOf(data), nil
}

var revisionSeed = maphash.MakeSeed()

// revisionOf is a hash, which means nothing to another process.
func revisionOf(data []byte) Revision {
	return Revision(strconv.FormatUint(maphash.Bytes(revisionSeed, data), 16))
}

// Swap implements Store. It reports ErrBusy if another Dir has locked the key.
func (d *Dir) Swap(ctx context.Context, key string, old Revision, data []byte) (Revision, error) {
	revision := revisionOf(data)
	err := d.change(ctx, key, old, revision, func(stem string) error {
		// One temporary name for each key, so that crashes cannot pile files up.
		temp := stem + tempSuffix
		err := writeDurably(temp, data)
		if err == nil {
			err = robustio.Rename(temp, stem+checkpointSuffix)
		}
		if err != nil {
			_ = os.Remove(temp)
			return err
		}
		// If the next save's file is made now, one sync of the folder serves both saves.
		_ = os.WriteFile(temp, nil, 0o600)
		return nil
	})
	if err != nil {
		return "", err
	}
	return revision, nil
}

// Remove implements Store. It reports ErrBusy if another Dir has locked the key.
func (d *Dir) Remove(ctx context.Context, key string, old Revision) error {
	return d.change(ctx, key, old, "", func(stem string) error {
		return robustio.RemoveAll(stem + checkpointSuffix)
	})
}

// change calls apply to take the key from revision old to next, and makes that durable.
func (d *Dir) change(ctx context.Context, key string, old, next Revision, apply func(stem string) error) error {
	lock, done, err := d.exclude(key)
	if err != nil {
		return err
	}
	defer done()
	// No other writer can have come since a write under this same lock.
	if old == "" || old != lock.written {
		if _, current, err := d.Load(ctx, key); err != nil && !errors.Is(err, ErrNotFound) {
			return err
		} else if current != old {
			return ErrConflict
		}
	}
	if err := apply(d.stem(key)); err != nil {
		return err
	}
	lock.written = next
	return syncFolder(d.path)
}

func writeDurably(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// makeFolder is os.MkdirAll, and syncs the parent of each folder that it makes.
func makeFolder(path string) error {
	var parents []string
	for child := path; child != filepath.Dir(child); child = filepath.Dir(child) {
		if _, err := os.Stat(child); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		parents = append(parents, filepath.Dir(child))
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	for _, parent := range parents {
		if err := syncFolder(parent); err != nil {
			return err
		}
	}
	return nil
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a folder
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
