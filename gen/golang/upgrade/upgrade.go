// Package upgrade turns a generator's frozen versions and migrate entries into
// the data of the "upgrade" template, which renders the steps that carry old
// snapshots forward.
package upgrade

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/gen/gosrc"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/gen/schema"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// Data is what the "upgrade" template renders. Its strings are Go text.
type Data struct {
	// Migrate is the qualifier of runtimelib/migrate, with its dot.
	Migrate string
	Steps   []Step
	// LookAlikes and Views are the declarations that the bodies need.
	LookAlikes []LookAlike
	Views      []View
}

// A Step carries the snapshots of the version frozen as Name.
type Step struct {
	Name, Schema string
	// Next is the id of the version that it leads to, unless that is the following one.
	Next string
	// Also are the later names of the version.
	Also   []string
	Funcs  []int
	Sites  []Site
	State  []int
	Fields []carry.Field
	Bodies []Body
	// From and To are its ends, for the C target.
	From, To lock.Version
}

// A Site is the move of one site, with the names of both ends.
type Site struct {
	carry.SiteStep
	Was, Is string
}

// A Source is the current version of a generator, and its history up to that.
type Source struct {
	Package   *load.Package
	Generator *load.Generator
	Machine   *layout.Machine
	Schema    *schema.Typed
	History   *lock.Generator
}

type planner struct {
	Source
	*catalogue
	findings diag.List
}

// Plan returns nil if there is no older version to carry. If one cannot be
// carried, the error is a diag.List.
func Plan(file *gosrc.File, src Source) (*Data, error) {
	p := &planner{Source: src, catalogue: newCatalogue(file, src)}
	entries := p.entriesByVersion()
	older := slices.DeleteFunc(src.History.Frozen(), func(v lock.Version) bool { return v.Next == "" })
	for i, from := range older {
		m := &migration{planner: p, from: from, to: src.History.Chain(from)[1], entries: entries[from.ID()]}
		step := m.plan()
		following := src.History.Current
		if i+1 < len(older) {
			following = older[i+1].ID()
		}
		if from.Next != following {
			step.Next = from.Next
		}
		p.data.Steps = append(p.data.Steps, step)
	}
	if len(p.findings) > 0 || len(older) == 0 {
		return nil, p.findings.Err()
	}
	p.data.Migrate = p.migrate("")
	return &p.data, nil
}

// entriesByVersion groups the migrate entries by the id of their from.
func (p *planner) entriesByVersion() map[string][]*spec.Migration {
	entries := map[string][]*spec.Migration{}
	for _, entry := range p.Generator.Source.Migrate {
		from, names := entry.From, p.History.FrozenNames()
		switch i := p.History.Named(from.Value); {
		case len(names) == 0:
			p.findings.Addf(from.Pos, "%s has no frozen version, so there is no %s to migrate from", p.History.Name, from.Value).
				Notef("duffgen freeze %s keeps the version that was last generated; if %[1]s was dropped, remove this entry", from.Value)
		case i < 0:
			p.unknown(from, p.History.Name+" has no frozen version", names).Notef("if %s was dropped, remove this entry", from.Value)
		case p.History.Versions[i].Next == "":
			p.findings.Addf(from.Pos, "this entry is not used: %s is the current version of %s", from.Value, p.History.Name).
				Notef("an entry carries a frozen version to the one after it: change the generator, or remove the entry")
		default:
			id := p.History.Versions[i].ID()
			entries[id] = append(entries[id], entry)
		}
	}
	return entries
}

// unknown reports a name that is not among those known.
func (p *planner) unknown(name spec.Text, lack string, known []string) *diag.Diagnostic {
	finding := p.findings.Addf(name.Pos, "%s %s", lack, name.Value)
	if nearest := diag.Suggest(name.Value, known); nearest != "" {
		return finding.Notef("did you mean %s?", nearest)
	}
	return finding.Notef("it has: %s", cmp.Or(strings.Join(slices.Compact(slices.Sorted(slices.Values(known))), ", "), "none"))
}

// note keeps the findings in err, which go to at if they have no place.
func (p *planner) note(at diag.Pos, err error) {
	var findings diag.List
	if errors.As(err, &findings) {
		p.findings = append(p.findings, findings...)
	} else {
		p.findings.Addf(at, "%v", err)
	}
}

// A migration is the way from one frozen version to the next version.
type migration struct {
	*planner
	from, to lock.Version
	entries  []*spec.Migration
	answers  carry.Answers
}

// label names a version in a message.
func label(v lock.Version) string { return cmp.Or(v.Frozen, "the current version") }

func (m *migration) plan() Step {
	before := len(m.findings)
	bodies := m.readAnswers()
	if len(m.findings) > before {
		return Step{}
	}
	moves, problems := carry.Plan(m.from.Version, m.to.Version, m.answers)
	if len(problems) > 0 {
		m.refuse(problems)
		return Step{}
	}
	m.reportUnused(moves)
	step := Step{
		Name: m.from.Frozen, Schema: format.Literal(m.from.Schema), State: moves.State, From: m.from, To: m.to,
		Also: m.from.Also, Funcs: moves.Funcs, Fields: m.answers.Fields,
	}
	for i, move := range moves.Sites {
		site := Site{move, m.from.Schema.Sites[i].Name, carry.Refuse}
		if move.To >= 0 {
			site.Is = m.to.Schema.Sites[move.To].Name
		}
		step.Sites = append(step.Sites, site)
	}
	for _, body := range append(m.initialisers(moves.Initialise), bodies...) {
		step.Bodies = append(step.Bodies, m.print(body))
	}
	return step
}
