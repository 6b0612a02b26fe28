package runtimelib

// This file is what package migrate needs of the codec. Nothing here refers to
// that package, so a program without frozen versions does not link it.

var upgrader func(data []byte, m Machine) ([]byte, error)

// SetUpgrader is called by package migrate as the program starts. upgrade
// returns nil if the snapshot holds nothing of a frozen version.
func SetUpgrader(upgrade func(data []byte, m Machine) ([]byte, error)) { upgrader = upgrade }

// Upgrade is for generated code whose restore of data failed with err. If the
// cause is a frozen version, of m or of a generator in it, it returns the
// snapshot in the current versions.
func Upgrade(data []byte, err error, m Machine) ([]byte, error) {
	if upgrader == nil || StatusOf(err) != ErrVersion {
		return nil, err
	}
	// The copy is the upgrader's to change, and lets data stay on a caller's stack.
	upgraded, failure := upgrader(append([]byte(nil), data...), m)
	if upgraded == nil && failure == nil {
		return nil, err
	}
	return upgraded, failure
}

// SnapshotLimit returns the limit that SetSnapshotLimit set, or the default.
func SnapshotLimit() int { return limit() }

// Generator returns a nil pointer to m's generator, for calling the methods
// that describe it.
func (m Machine) Generator() any { return m.id }

// Nested returns m, and then each generator that its types lead to.
func (m Machine) Nested() (all []Machine) {
	for _, table := range catalogOf(m).tables[rootScope:] {
		all = append(all, table.types[0].id.(Nestable).DuffCodec())
	}
	return all
}

// TypeAt returns a nil pointer to the type at an index of m's table.
func (m Machine) TypeAt(index int) any { return catalogOf(m).tables[rootScope].types[index].id }

// Registered returns the generators that an interface value may hold.
func Registered() (all []Machine) {
	for r := registrations; r != nil; r = r.next {
		all = append(all, r.generator.DuffCodec())
	}
	return all
}

// Zero returns the bytes of the zero value of the type at an index of m's table.
func (m Machine) Zero(index int) ([]byte, error) {
	c := borrowCodec(m)
	defer c.release()
	c.table, c.budget = c.catalogs[0].tables[rootScope], limit()
	t := c.table.types[index]
	if !attempt(func() { c.value(t, t.alloc(1)) }) {
		c.fail(&StatusError{Status: ErrVersion, Detail: "a new value has no source, and saving its zero panics"})
	}
	return c.buf, c.err
}
