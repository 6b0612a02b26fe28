package gen

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// A history is a spec's lock file, before and after a run.
type history struct {
	path          string
	before, after *lock.File
	exists        bool
	// notices and findings are about the versions that writing after gives up.
	notices  []string
	findings diag.List
}

func readHistory(path string) (*history, error) {
	before, err := lock.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &history{path: path, before: new(lock.File), after: new(lock.File)}, nil
	}
	return &history{path: path, before: before, after: new(lock.File), exists: true}, err
}

// advance makes current the version of g.
func (h *history) advance(g *spec.Generator, current carry.Version) *lock.Generator {
	before := h.before.Generator(g.Name.Value)
	after := before.Advance(current)
	h.after.Generators = append(h.after.Generators, after)
	switch lost := before.Unfrozen(); {
	case lost == "" || lost == after.Current:
	case g.Durable:
		h.findings.Addf(g.Name.Pos, "%s is durable, and this change would replace its version %s, which is not frozen", after.Name, lost).
			Notef("if its snapshots may exist, keep them readable: duffgen freeze NAME").
			Notef("if it never ran anywhere that matters: duffgen freeze --drop %s -g %s", lock.CurrentName, after.Name)
	default:
		h.notices = append(h.notices, fmt.Sprintf("%s: version %s replaces %s, which was not frozen: its snapshots no longer restore",
			after.Name, after.Current, lost))
	}
	return after
}

// retire accounts for the generators that the lock file has and the spec, whose
// findings go to at, no longer saves.
func (h *history) retire(at diag.Pos, wayBack string) {
	for _, g := range h.before.Generators {
		if slices.ContainsFunc(h.after.Generators, func(other *lock.Generator) bool { return other.Name == g.Name }) {
			continue
		}
		if names := g.FrozenNames(); len(names) > 0 {
			h.findings.Addf(at, "%s has frozen versions (%s) in %s, and its spec no longer has a savable generator of that name",
				g.Name, strings.Join(names, ", "), filepath.Base(h.path)).
				Notef("%s", wayBack).
				Notef("or give up their snapshots, oldest first: duffgen freeze --drop %s -g %s", names[0], g.Name)
		} else if lost := g.Unfrozen(); lost != "" {
			h.notices = append(h.notices, fmt.Sprintf("%s is gone, and its version %s was not frozen: its snapshots no longer restore", g.Name, lost))
		}
	}
}

// record adds the lock file to r.
func (h *history) record(r *Result) error {
	if len(h.findings) > 0 {
		return h.findings
	}
	r.Notices = append(r.Notices, h.notices...)
	if len(h.after.Generators) == 0 {
		if h.exists {
			r.Orphans = append(r.Orphans, h.path)
		}
		return nil
	}
	text, err := h.after.Bytes()
	r.Files = append(r.Files, File{Path: h.path, Content: text})
	return err
}

// addStrayLock handles a lock file whose spec is gone.
func (r *Result) addStrayLock(path string) error {
	h, err := readHistory(path)
	if err != nil {
		return err
	}
	h.retire(diag.Pos{File: path, Line: 1, Col: 1}, "if the spec was renamed or moved, do the same to its lock file")
	return h.record(r)
}

// FindLocks returns the absolute paths of the lock files that paths, which are
// as in Config, ask for.
func FindLocks(paths []string) (locks []string, err error) {
	selected, files, err := findFiles(paths, lock.Suffix)
	return slices.DeleteFunc(files, func(path string) bool { return !selected.wants(specOfLock(path)) }), err
}

func specOfLock(path string) string { return strings.TrimSuffix(path, lock.Suffix) + spec.Suffix }
