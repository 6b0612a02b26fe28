package driver

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"

	"github.com/duffgen/duffgen/internal/atomicfile"
	"github.com/duffgen/duffgen/runtimelib"
)

// start restores the generator from the state file, or makes a fresh one.
func (s *session) start() (reflect.Value, error) {
	snapshot, err := s.readState()
	if err != nil {
		return reflect.Value{}, err
	}
	args, err := s.arguments(snapshot != nil)
	if err != nil {
		return reflect.Value{}, err
	}
	if snapshot != nil {
		return s.restore(args, snapshot)
	}
	construct := reflect.ValueOf(s.New)
	if construct.Type().IsVariadic() {
		return construct.CallSlice(args)[0], nil
	}
	return construct.Call(args)[0], nil
}

// readState returns nil if there is nothing to continue from.
func (s *session) readState() ([]byte, error) {
	if s.statePath == "" {
		return nil, nil
	}
	if s.Restore == nil {
		return nil, usagef("%s has snapshot: false, so it cannot be used with --state", s.Name)
	}
	snapshot, err := os.ReadFile(s.statePath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, usageError{err}
	}
	// Better to learn now than after the work that it cannot be saved.
	if err := atomicfile.Probe(s.statePath); err != nil {
		return nil, usageError{err}
	}
	return snapshot, nil
}

func (s *session) restore(args []reflect.Value, snapshot []byte) (reflect.Value, error) {
	var env []reflect.Value
	for i, p := range s.Params {
		if p.Env {
			env = append(env, args[i])
		}
	}
	results := reflect.ValueOf(s.Restore).Call(append(env, reflect.ValueOf(snapshot)))
	if err, failed := results[1].Interface().(error); failed {
		why := "it cannot be restored"
		switch {
		case len(snapshot) == 0:
			why = "it is empty"
		case errors.Is(err, runtimelib.ErrVersion):
			why = "another generator saved it, or the spec has changed since"
		case errors.Is(err, runtimelib.ErrCorrupt):
			why = "it is damaged, or is not a state file"
		}
		return reflect.Value{}, fmt.Errorf("cannot continue %s from %s: %s (%w)\n\tthe file is unchanged; remove it, or name another, to start again",
			s.Name, s.statePath, why, err)
	}
	for _, p := range s.Params {
		if _, given := s.args[p.Name]; given && !p.Env {
			s.notef("--arg %s is not used: the run continues from %s with the values saved there", p.Name, s.statePath)
		}
	}
	return results[0], nil
}

// save writes the state file, once the items that it has passed are out.
func (s *session) save(g runtimelib.Savable) error {
	if err := s.out.flush(); err != nil {
		return err
	}
	snapshot, err := g.MarshalBinary()
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", s.Name, err)
	}
	if err := atomicfile.Write(s.statePath, snapshot); err != nil {
		return usageError{err}
	}
	s.saved = true
	return nil
}
