// Package atomicfile changes a set of files together, so that no reader sees
// half of one and a failure leaves them all as they were. It uses only the
// standard library, because duffgen run compiles it into users' programs.
package atomicfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Change is one file's content before and after. Nil means no file.
type Change struct {
	Path     string
	Old, New []byte
}

// A Plan is the changes that are still to be made.
type Plan []Change

// Set plans for path to hold content, or to be removed if content is nil. It
// plans nothing if that is so already.
func (p *Plan) Set(path string, content []byte) error {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if (old == nil) != (content == nil) || !bytes.Equal(old, content) {
		*p = append(*p, Change{path, old, content})
	}
	return nil
}

// Contents returns what each changed file will hold, nil if it is removed.
func (p Plan) Contents() map[string][]byte {
	contents := map[string][]byte{}
	for _, c := range p {
		contents[c.Path] = c.New
	}
	return contents
}

// Write makes path hold content.
func Write(path string, content []byte) error {
	var p Plan
	if err := p.Set(path, content); err != nil {
		return err
	}
	return p.Apply()
}

// Apply stages every file beside its target, and only then renames them. If a
// rename fails, the earlier ones are undone.
func (p Plan) Apply() error {
	done, err := p.apply()
	if err != nil {
		return errors.Join(err, p[:done].undo())
	}
	return nil
}

// undo reverses an applied plan.
func (p Plan) undo() error {
	var reverse Plan
	for _, c := range p {
		reverse = append(reverse, Change{c.Path, c.New, c.Old})
	}
	_, err := reverse.apply()
	return err
}

func (p Plan) apply() (done int, err error) {
	staged := make([]string, len(p))
	defer func() {
		for _, name := range slices.Backward(staged[done:]) {
			_ = os.Remove(name) // the error that matters is the one being returned
		}
	}()
	for i, c := range p {
		if c.New == nil {
			continue
		}
		if staged[i], err = stage(resolve(c.Path), c.New); err != nil {
			return 0, writeError(c.Path, err)
		}
	}
	for i, c := range p {
		if c.New == nil {
			err = os.Remove(c.Path)
		} else {
			err = os.Rename(staged[i], resolve(c.Path))
		}
		if err != nil {
			return i, writeError(c.Path, err)
		}
	}
	return len(p), nil
}

// Probe reports whether path could be written, and leaves it as it is.
func Probe(path string) error {
	f, err := createBeside(resolve(path))
	if err != nil {
		return writeError(path, err)
	}
	return errors.Join(f.Close(), os.Remove(f.Name()))
}

// resolve follows symbolic links, which a rename would otherwise replace.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func createBeside(path string) (*os.File, error) {
	name := filepath.Join(filepath.Dir(path), ".duffgen-"+rand.Text())
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func stage(path string, content []byte) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	f, err := createBeside(path)
	if err != nil {
		return "", err
	}
	var modeErr error
	if info, err := os.Stat(path); err == nil {
		modeErr = f.Chmod(info.Mode().Perm())
	}
	_, err = f.Write(content)
	return f.Name(), errors.Join(modeErr, err, f.Sync(), f.Close())
}

// writeError names the file that the user knows, not the staged one.
func writeError(path string, err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
