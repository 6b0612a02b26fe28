package runner

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/internal/atomicfile"
	"github.com/duffgen/duffgen/spec"
)

// An entry is the cache's folder for one generator of one spec, under one
// duffgen and one Go setup. Its manifest lists the files that the program was
// built from, so a hit is checked without starting the go command.
type entry struct{ dir string }

type manifest struct {
	Program Program
	Inputs  inputs
	Digest  string
}

// inputs are what a build read, or would have read had it been there.
type inputs struct {
	Files []string
	// Dirs stand for all their source files, so that a new one is noticed.
	Dirs []string
	// Volatile is set where cgo or go:embed may read other files still.
	Volatile bool
}

// unusedFor is how long an entry outlives its last use.
const unusedFor = 14 * 24 * time.Hour

func openEntry(specPath, generator string) (entry, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return entry{}, fmt.Errorf("no folder to keep the build in: %w", err)
	}
	key := sha256.New()
	if err := identifySelf(key); err != nil {
		return entry{}, err
	}
	goCommand, err := exec.LookPath("go")
	if err != nil {
		return entry{}, fmt.Errorf("run compiles the spec, and needs Go installed: %w", err)
	}
	info, err := os.Stat(goCommand)
	if err != nil {
		return entry{}, err
	}
	settings := slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return !strings.HasPrefix(setting, "GO") && !strings.HasPrefix(setting, "CGO_")
	})
	slices.Sort(settings)
	_, _ = fmt.Fprintf(key, "%q %q %q %d %d %q", specPath, generator, goCommand, info.Size(), info.ModTime().UnixNano(), settings)
	return entry{filepath.Join(cache, "duffgen", "run", hex.EncodeToString(key.Sum(nil)[:16]))}, nil
}

// identifySelf describes this binary by its start, where the linker puts the
// build id, and a checksum of the rest. Hashing it all would outlast a cached run.
func identifySelf(w io.Writer) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	self, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = self.Close() }()
	if _, err := io.CopyN(w, self, 64<<10); err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, self)
	_, _ = fmt.Fprintln(w, size, sum.Sum32())
	return err
}

func (e entry) manifestPath() string { return filepath.Join(e.dir, "manifest.json") }

// lookup returns nil unless the entry holds a program that is current.
func (e entry) lookup() *Program {
	var m manifest
	data, err := os.ReadFile(e.manifestPath())
	if err != nil || json.Unmarshal(data, &m) != nil {
		return nil
	}
	if digest, _ := m.Inputs.digest(); m.Inputs.Volatile || digest != m.Digest {
		return nil
	}
	if _, err := os.Stat(m.Program.Path); err != nil {
		return nil
	}
	_ = os.Chtimes(e.dir, time.Time{}, time.Now()) // at worst it is trimmed early
	return &m.Program
}

// store moves a program, whose build began at start, into the entry.
func (e entry) store(program Program, from inputs, start time.Time) (*Program, error) {
	digest, newest := from.digest()
	// A file saved during the build may or may not be in the program.
	from.Volatile = from.Volatile || newest.After(start)

	built := program.Path
	program.Path = filepath.Join(e.dir, "program-"+digest[:16])
	if runtime.GOOS == "windows" {
		program.Path += ".exe"
	}
	if err := os.Rename(built, program.Path); err != nil {
		return nil, err
	}
	data, err := json.Marshal(manifest{program, from, digest})
	if err != nil {
		return nil, err
	}
	removeOld(e.dir, "program-", time.Minute)
	removeOld(filepath.Dir(e.dir), "", unusedFor)
	return &program, atomicfile.Write(e.manifestPath(), data)
}

// removeOld trims the cache. What it fails to remove only takes up room.
func removeOld(dir, prefix string, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && strings.HasPrefix(e.Name(), prefix) && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(dir, e.Name()))
		}
	}
}

// digest hashes the inputs as they are now, and finds the time of the last change.
func (in inputs) digest() (digest string, newest time.Time) {
	files := slices.Clone(in.Files)
	for _, dir := range in.Dirs {
		entries, _ := os.ReadDir(dir) // a folder that is gone changes the digest too
		for _, e := range entries {
			if isSource(e.Name()) {
				files = append(files, filepath.Join(dir, e.Name()))
			}
		}
	}
	h := sha256.New()
	for _, path := range files {
		data, err := os.ReadFile(path)
		_, _ = fmt.Fprintf(h, "%q %t %x\n", path, err == nil, sha256.Sum256(data))
		if info, err := os.Stat(path); err == nil && info.ModTime().After(newest) {
			newest = info.ModTime()
		}
	}
	return hex.EncodeToString(h.Sum(nil)), newest
}

func isSource(name string) bool {
	return slices.ContainsFunc([]string{".go", ".s", ".h", ".syso", ".tmpl", spec.Suffix, lock.Suffix}, func(suffix string) bool {
		return strings.HasSuffix(name, suffix)
	})
}
