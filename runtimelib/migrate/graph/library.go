package graph

import (
	"strings"
	"sync"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// A Library is the schemas that snapshots may be of. Once filled, it may be shared.
type Library struct {
	byVersion map[uint64]*format.Schema
	// current has, by the id of any version, the current one of that generator.
	current map[string]*format.Schema
	// named has the generator that a name stands for, and nil if that is several.
	named map[generatorKey]*format.Schema
	// spares has the universes that have been released.
	spares sync.Pool
}

// A generatorKey is a name as the types of a parent spell it, or a bare name without a parent.
type generatorKey struct {
	parent *format.Schema
	name   string
}

// Add makes the versions of one generator known, the current one first.
func (l *Library) Add(versions ...*format.Schema) {
	if l.byVersion == nil {
		l.byVersion, l.current, l.named = map[uint64]*format.Schema{}, map[string]*format.Schema{}, map[generatorKey]*format.Schema{}
	}
	current := versions[0]
	if known := l.current[current.Version]; known != nil {
		current = known
	}
	l.name(generatorKey{nil, current.Name}, current)
	for _, s := range versions {
		if l.current[s.Version] == nil {
			l.byVersion[versionOf(s)], l.current[s.Version] = s, current
		}
	}
}

// Nest records which generator a type of parent's is. Both have been added.
func (l *Library) Nest(parent *format.Schema, typeName string, child *format.Schema) {
	l.name(l.keyOf(parent, typeName), l.current[child.Version])
}

func (l *Library) keyOf(parent *format.Schema, typeName string) generatorKey {
	name, _, _ := strings.Cut(typeName, "[")
	return generatorKey{l.current[parent.Version], name}
}

func (l *Library) name(key generatorKey, s *format.Schema) {
	if known, taken := l.named[key]; taken && known != s {
		s = nil
	}
	l.named[key] = s
}

// Schema returns that of a version, or nil.
func (l *Library) Schema(version uint64) *format.Schema { return l.byVersion[version] }

// generatorOf returns the current version of the generator of type t, or nil.
func (l *Library) generatorOf(t *Type) *format.Schema {
	if t.Kind == format.Self {
		return l.current[t.Table.Schema.Version]
	}
	s, known := l.named[l.keyOf(t.Table.Schema, t.Name)]
	if !known {
		s, known = l.named[generatorKey{nil, generatorName(t.Name)}]
	}
	if known && s == nil {
		Fail(runtimelib.ErrVersion, "it holds a type of a generic generator, and "+t.Name+" on the way there could be one of several generators of that name")
	}
	return s
}
