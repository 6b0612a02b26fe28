// Package diag is the one form in which every stage reports a finding.
package diag

import (
	"fmt"
	"strings"
)

// Pos is a place in a file that the user wrote. Line and Col count from 1,
// Col in code points; zero means unknown.
type Pos struct {
	File      string
	Line, Col int
}

// A Diagnostic is one finding.
type Diagnostic struct {
	Pos     Pos
	Message string
	// Notes give the chain of causes and the ways out, one to a line.
	Notes []string
}

// A List is the findings of one run. As an error it is never empty.
type List []Diagnostic

// Addf appends a finding, and returns it so that notes can be added.
func (l *List) Addf(pos Pos, format string, args ...any) *Diagnostic {
	*l = append(*l, Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)})
	return &(*l)[len(*l)-1]
}

// Notef appends a note.
func (d *Diagnostic) Notef(format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
	return d
}

// Err returns the list as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

func (l List) Error() string {
	lines := make([]string, 0, len(l))
	for _, d := range l {
		lines = append(lines, heading(d.Pos, d.Message))
		for _, note := range d.Notes {
			lines = append(lines, "\t"+note)
		}
	}
	return strings.Join(lines, "\n")
}

// heading puts the known parts of pos before message.
func heading(pos Pos, message string) string {
	switch {
	case pos.File == "":
		return message
	case pos.Line == 0:
		return fmt.Sprintf("%s: %s", pos.File, message)
	case pos.Col == 0:
		return fmt.Sprintf("%s:%d: %s", pos.File, pos.Line, message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", pos.File, pos.Line, pos.Col, message)
}
