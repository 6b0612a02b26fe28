// Package far holds generators that package behaviour can reach only through
// their methods.
package far

import "errors"

// ErrBusy is the cause of every pause.
var ErrBusy = errors.New("busy")

// A Log records side effects. It is always env, so it outlives a restore.
type Log struct{ Lines []string }

// Add appends a line.
func (l *Log) Add(line string) { l.Lines = append(l.Lines, line) }
