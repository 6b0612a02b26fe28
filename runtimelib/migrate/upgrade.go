package migrate

import (
	"slices"
	"sync"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

func init() { runtimelib.SetUpgrader(upgrade) }

// A link is a Step between two schemas.
type link struct {
	*Step
	from, to *format.Schema
	// targets are the kinds of scalar that the pointers and slices of to lead to.
	targets []format.Kind
	// generic is set if to has type parameters, which may lead to any kind.
	generic bool
}

func (l *link) listTargets() {
	for _, t := range l.to.Types {
		l.generic = l.generic || t.Kind == format.Param
		if t.Kind != format.Pointer && t.Kind != format.Slice {
			continue
		}
		for t = l.to.Types[t.Elem]; t.Kind == format.Array; {
			t = l.to.Types[t.Elem]
		}
		if isScalar := t.Kind.Basic() || t.Kind == format.BigInt || t.Kind == format.Marshaler; isScalar && !slices.Contains(l.targets, t.Kind) {
			l.targets = append(l.targets, t.Kind)
		}
	}
}

// mayReferTo reports whether a body can store a reference to a scalar of a kind.
func (l *link) mayReferTo(kind format.Kind) bool {
	return l.generic || slices.Contains(l.targets, kind)
}

// A build is every version that the snapshots of one generator can hold.
type build struct {
	root     *format.Schema
	library  graph.Library
	links    map[*format.Schema]*link
	machines map[string]runtimelib.Machine // by current version
	schemas  map[string]*format.Schema     // likewise
	nested   map[string]bool
	// passes has those that are not in use.
	passes sync.Pool
}

// builds has a *build for each generator that has needed one.
var builds sync.Map

func buildOf(m runtimelib.Machine) *build {
	if known, ok := builds.Load(m.Generator()); ok {
		return known.(*build)
	}
	b := &build{
		links: map[*format.Schema]*link{}, machines: map[string]runtimelib.Machine{},
		schemas: map[string]*format.Schema{}, nested: map[string]bool{},
	}
	b.root = b.add(m)
	for _, nested := range m.Nested() {
		b.nested[b.add(nested).Version] = true
	}
	// An interface may hold these, and an old version may have nested them.
	for _, registered := range runtimelib.Registered() {
		for _, nested := range registered.Nested() {
			b.add(nested)
		}
	}
	for version, parent := range b.machines {
		b.nest(b.schemas[version], parent)
	}
	builds.Store(m.Generator(), b)
	return b
}

// nest tells the library which generators the types of m are, as names may repeat.
func (b *build) nest(s *format.Schema, m runtimelib.Machine) {
	for i, entry := range s.Types {
		if entry.Kind != format.Generator {
			continue
		}
		if child := b.schemas[schemaOf(m.TypeAt(i)).Version]; child != nil {
			b.library.Nest(s, entry.Name, child)
		}
	}
}

func schemaOf(generator any) *format.Schema {
	return parse(generator.(interface{ DuffSchema() string }).DuffSchema())
}

func parse(text string) *format.Schema {
	s, err := format.Parse(text)
	graph.Check(err)
	return s
}

// add makes the versions of m known, and returns the current one.
func (b *build) add(m runtimelib.Machine) *format.Schema {
	current := schemaOf(m.Generator())
	if _, known := b.machines[current.Version]; known {
		return current
	}
	b.machines[current.Version], b.schemas[current.Version] = m, current
	versions := []*format.Schema{current}
	defer func() { b.library.Add(versions...) }()
	history, ok := m.Generator().(interface{ DuffHistory() []Step })
	if !ok {
		return current
	}
	steps, byID := history.DuffHistory(), map[string]*format.Schema{current.Version: current}
	following := current
	for i := len(steps) - 1; i >= 0; i-- {
		from := parse(steps[i].Schema)
		if byID[from.Version] == nil {
			byID[from.Version], b.links[from] = from, &link{Step: &steps[i], from: from, to: following}
			versions = append(versions, from)
		}
		following = byID[from.Version]
	}
	for _, s := range byID {
		if l := b.links[s]; l != nil {
			if l.Next != "" {
				l.to = byID[l.Next]
			}
			l.listTargets()
		}
	}
	return current
}

// Nests implements graph.Build.
func (b *build) Nests(s *format.Schema) bool { return b.nested[s.Version] }

// Zero implements graph.Build.
func (b *build) Zero(t *graph.Type) ([]byte, error) {
	return b.machines[t.Table.Schema.Version].Zero(t.Index)
}

// upgrade returns data in the current versions, or nil if it is in them already.
func upgrade(data []byte, m runtimelib.Machine) (upgraded []byte, err error) {
	err = graph.Catch(func() {
		b := buildOf(m)
		g, err := graph.Read(data, &b.library)
		graph.Check(err)
		ahead := b.linksFrom(g.Schemas)
		if !b.isOfRoot(g.Root.Gen.Table.Schema) || len(ahead) == 0 {
			return
		}
		p := b.borrowPass()
		for len(ahead) > 0 {
			p.waiting = ofLaterReleases(ahead)
			p.advance(g)
			ahead = p.linksAfter(ahead)
		}
		upgraded, err = graph.Write(g, b)
		graph.Check(err)
		// A failure may leave work half done, so only a success gives its memory back.
		if g.Release() {
			b.passes.Put(p)
		}
	})
	return upgraded, err
}

// isOfRoot keeps bodies from running on a snapshot of another generator.
func (b *build) isOfRoot(s *format.Schema) bool {
	for b.links[s] != nil {
		s = b.links[s].to
	}
	return s == b.root
}
