package upgrade

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/gen/schema"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

// readAnswers checks the names in the entries, and returns their bodies.
func (m *migration) readAnswers() (bodies []*body) {
	m.answers.Points = map[string]string{}
	keepable := append(keepableIn(m.to.Schema), keepableIn(m.from.Schema)...)
	for _, constant := range m.from.Shape.Constants {
		keepable = append(keepable, constant.Name)
	}
	for _, entry := range m.entries {
		for _, move := range entry.Points {
			m.readMove(move)
		}
		for _, name := range entry.Keep {
			if !slices.Contains(keepable, name.Value) {
				m.unknown(name, label(m.to)+" saves no variable, type, field or function", keepable)
			}
			m.answers.Keep = append(m.answers.Keep, name.Value)
		}
		bodies = append(bodies, m.readBodies(entry)...)
	}
	return bodies
}

func (m *migration) readMove(move spec.PointMove) {
	if _, twice := m.answers.Points[move.From.Value]; twice {
		m.findings.Addf(move.From.Pos, "another entry from %s also says where %s goes", m.from.Frozen, move.From.Value)
	}
	m.answers.Points[move.From.Value] = move.To.Value
	check := func(name spec.Text, version string, known []string) {
		if slices.Contains(known, name.Value) {
			return
		}
		if finding := m.unknown(name, version+" has no point", known); strings.Contains(name.Value, "/") {
			finding.Notef("give each part of a path by itself")
		}
	}
	check(move.From, label(m.from), siteNames(m.from.Schema))
	check(move.To, label(m.to), append(siteNames(m.to.Schema), carry.Refuse))
}

func siteNames(s *schema.Schema) (names []string) {
	for _, site := range s.Sites {
		names = append(names, site.Name)
	}
	return names
}

// keepableIn lists what keep may name.
func keepableIn(s *schema.Schema) (names []string) {
	for _, v := range append(slices.Concat(s.LiveSets...), s.State...) {
		if !isHidden(v) {
			names = append(names, carry.BaseName(v.Name))
		}
	}
	for _, t := range s.Types[2:] {
		name := carry.LocalName(t.Name)
		if name != "" {
			names = append(names, name)
		}
		for _, field := range t.Fields {
			names = append(names, name+"."+field.Name)
		}
	}
	for _, function := range s.Funcs {
		names = append(names, carry.BaseName(function.Name))
	}
	for _, value := range s.FuncValues {
		names = append(names, value.Name)
	}
	return names
}

// isHidden reports whether the compiler made the variable.
func isHidden(v schema.Var) bool { return strings.HasPrefix(v.Name, ".") }

// reportUnused reports the points and keeps without which the step is the same.
// Left in, they would vouch for a later change that nobody has looked at.
func (m *migration) reportUnused(step *carry.Step) {
	needed := m.answers
	check := func(name spec.Text, key string, without carry.Answers) {
		if other, problems := carry.Plan(m.from.Version, m.to.Version, without); len(problems) == 0 && reflect.DeepEqual(other, step) {
			needed = without
			m.findings.Addf(name.Pos, "%s under %s: is not used: %s is carried in the same way without it", name.Value, key, m.from.Frozen).
				Notef("remove it")
		}
	}
	for _, entry := range m.entries {
		for _, move := range entry.Points {
			without := needed
			without.Points = maps.Clone(needed.Points)
			delete(without.Points, move.From.Value)
			check(move.From, "points", without)
		}
		for _, name := range entry.Keep {
			without, i := needed, slices.Index(needed.Keep, name.Value)
			without.Keep = slices.Concat(needed.Keep[:i], needed.Keep[i+1:])
			check(name, "keep", without)
		}
	}
}

// place is where a finding about the whole migration goes.
func (m *migration) place() diag.Pos {
	if len(m.entries) > 0 {
		return m.entries[0].From.Pos
	}
	return m.Generator.Source.Name.Pos
}

// refuse reports each problem, and the entries that would answer them.
func (m *migration) refuse(problems []carry.Problem) {
	// Findings are shown in order of position, and this one is to come first.
	summary := m.findings.Addf(m.Generator.Source.Name.Pos, "%s cannot carry the snapshots of %s to %s",
		m.History.Name, m.from.Frozen, label(m.to))
	summary.Notef("check each answer, fill in any ..., and add this to the generator:")
	summary.Notes = append(summary.Notes, starter(m.from.Frozen, problems)...)
	summary.Notef("or give up those snapshots: duffgen freeze --drop %s -g %s", m.from.Frozen, m.History.Name)
	for _, problem := range problems {
		var at diag.Pos
		if problem.Site >= 0 && m.to.ID() == m.History.Current {
			at = m.Machine.Sites[problem.Site].Pos
		}
		m.findings.Addf(cmp.Or(at, m.place()), "from %s: %s [%s]", m.from.Frozen, problem.Message, problem.Rule)
	}
}

// starter returns the lines of the migrate entries that answer problems.
func starter(from string, problems []carry.Problem) []string {
	var points, keep []string
	statements := map[string][]string{}
	add := func(list []string, item string) []string {
		if slices.Contains(list, item) {
			return list
		}
		return append(list, item)
	}
	moved := map[string]bool{}
	for _, p := range problems {
		switch {
		case p.Statement != "":
			statements[carry.BaseName(p.In)] = add(statements[carry.BaseName(p.In)], "      "+p.Statement)
		case p.Keep != "":
			keep = add(keep, p.Keep)
		case p.Point[0] != "" && !moved[p.Point[0]]:
			moved[p.Point[0]], points = true, append(points, fmt.Sprintf("      %s: %s", p.Point[0], p.Point[1]))
		}
	}
	lines, opening := []string{"migrate:"}, "  - from: "+from
	if len(points)+len(keep)+len(statements[""]) > 0 {
		lines = append(lines, opening)
	}
	if len(points) > 0 {
		lines = append(append(lines, "    points:"), points...)
	}
	if len(keep) > 0 {
		lines = append(lines, "    keep: ["+strings.Join(keep, ", ")+"]")
	}
	for _, in := range slices.Sorted(maps.Keys(statements)) {
		if in != "" {
			lines = append(lines, opening, "    in: "+in)
		}
		lines = append(append(lines, "    body: |"), statements[in]...)
	}
	return lines
}
