package runtimelib

import "slices"

// A Sentinel is a package-level error, which keeps its identity in a snapshot.
type Sentinel struct {
	Name string
	Err  error
}

type listedSentinel struct {
	Sentinel
	table *Table
}

// ListSentinels gives the table's sentinels. They are read for each snapshot,
// since they are variables.
func ListSentinels(t *Table, list func() []Sentinel) { t.sentinels = list }

func (t *Table) listSentinels() []Sentinel {
	if t.sentinels == nil {
		return nil
	}
	return t.sentinels()
}

// reflexive reports whether v == v holds, and does not panic.
func reflexive(v any) (equal bool) {
	same := v
	attempt(func() { equal = v == same })
	return equal
}

// allSentinels returns those that an error can be compared with.
func (c *Codec) allSentinels() []listedSentinel {
	if c.sentinels != nil {
		return c.sentinels
	}
	c.sentinels = []listedSentinel{}
	for _, known := range c.catalogs {
		for _, table := range known.tables {
			for _, s := range table.listSentinels() {
				if s.Err != nil && reflexive(s.Err) {
					c.sentinels = append(c.sentinels, listedSentinel{s, table})
				}
			}
		}
	}
	return c.sentinels
}

func (c *Codec) sentinelOf(err error) *listedSentinel {
	for i, s := range c.allSentinels() {
		if any(s.Err) == any(err) {
			return &c.sentinels[i]
		}
	}
	return nil
}

func (c *Codec) readSentinel(static *typ, p address) {
	var name string
	table := c.scope(nil)
	if c.string(&name); c.err != nil {
		return
	}
	index := slices.IndexFunc(c.sentinels, func(s listedSentinel) bool { return s.table == table })
	if index < 0 {
		for _, s := range table.listSentinels() {
			c.sentinels = append(c.sentinels, listedSentinel{s, table})
		}
	}
	for _, s := range c.sentinels {
		if s.table == table && s.Name == name {
			c.Require(static.store(p, s.Err))
			return
		}
	}
	c.fail(&StatusError{Status: ErrVersion, Detail: "it holds the error " + name + ", which this build does not know"})
}

// errorText is what is kept of an error whose type is not known.
type errorText struct {
	message string
	matches []error // the sentinels that its Is method accepted
}

func (e *errorText) Error() string { return e.message }

func (e *errorText) Is(target error) bool {
	return reflexive(target) && slices.Contains(e.matches, target)
}

// savedError and savedErrors stand in for errors that wrap one and several.
type (
	savedError struct {
		errorText
		cause error
		home  *catalog // set by a restore
	}
	savedErrors struct {
		errorText
		causes []error
	}
)

func (e *savedError) Unwrap() error { return e.cause }

// Is also accepts, by its text, a package-level error that no table lists: the
// snapshot could keep nothing else of it.
func (e *savedError) Is(target error) bool {
	if e.errorText.Is(target) {
		return true
	}
	if e.home == nil || e.cause != nil || len(e.matches) > 0 {
		return false
	}
	switch any(target).(type) {
	case interface{ Unwrap() error }, interface{ Unwrap() []error }, interface{ Is(error) bool }:
		return false
	}
	alike := false
	attempt(func() { alike = target.Error() == e.message })
	return alike && !e.home.knows(target)
}

// knows reports whether a snapshot keeps the identity or the type of err.
func (c *catalog) knows(err error) bool {
	if c.dynamic[typeWord(err)] != nil {
		return true
	}
	return reflexive(err) && slices.ContainsFunc(c.tables, func(t *Table) bool {
		return slices.ContainsFunc(t.listSentinels(), func(s Sentinel) bool { return any(s.Err) == any(err) })
	})
}

func (e *savedErrors) Unwrap() []error { return e.causes }

// standIn returns what is saved in place of err: the same for the same error,
// so that == between two variables still holds. It is nil on failure.
func (c *Codec) standIn(err error) any {
	var identity any = err
	if !reflexive(err) {
		identity = wordsOf(err)
	}
	if c.foreign == nil {
		c.foreign = map[any]error{}
	}
	if c.foreign[identity] == nil && c.charge(1, objectCost) {
		if !attempt(func() { c.foreign[identity] = c.copyError(err) }) {
			c.unsavable("a method of this error panics")
		}
	}
	return c.foreign[identity]
}

func (c *Codec) copyError(err error) error {
	text := errorText{message: err.Error()}
	c.charge(len(text.message), 1)
	if matcher, ok := err.(interface{ Is(error) bool }); ok {
		for _, s := range c.allSentinels() {
			if matcher.Is(s.Err) && !text.Is(s.Err) {
				text.matches = append(text.matches, s.Err)
			}
		}
		for status := OK + 1; status < Failed; status++ {
			if matcher.Is(status) {
				text.matches = append(text.matches, status)
			}
		}
		text.matches = slices.Clip(text.matches)
	}
	switch err := any(err).(type) {
	case interface{ Unwrap() error }:
		return &savedError{errorText: text, cause: err.Unwrap()}
	case interface{ Unwrap() []error }:
		return &savedErrors{text, slices.Clip(slices.Clone(err.Unwrap()))}
	}
	return &savedError{errorText: text}
}

// errorIndex is the place of error among the built-in types.
const errorIndex = 20

func describeErrors(t *Table) {
	DescribeInterface[error](t)
	DescribeSlice[[]error](t)
	DescribeBasic[Status](t, KindUint8)
	DescribeStruct(t, func(e *StatusError) []Field {
		return []Field{FieldAt(t, "Status", &e.Status), FieldAt(t, "Detail", &e.Detail), FieldAt(t, "Cause", &e.Cause)}
	})
	DescribePointer[*StatusError](t)
	DescribePartial(t, func(e *savedError) []Field {
		return []Field{FieldAt(t, "message", &e.message), FieldAt(t, "matches", &e.matches), FieldAt(t, "cause", &e.cause)}
	})
	DescribePointer[*savedError](t)
	DescribeStruct(t, func(e *savedErrors) []Field {
		return []Field{FieldAt(t, "message", &e.message), FieldAt(t, "matches", &e.matches), FieldAt(t, "causes", &e.causes)}
	})
	DescribePointer[*savedErrors](t)
}
