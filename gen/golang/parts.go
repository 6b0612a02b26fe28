package golang

import (
	"strconv"

	"github.com/duffgen/duffgen/gen/ir"
)

// Go's compiler needs minutes and gigabytes for a function with thousands of
// labels. So a large machine is cut, at labels, into function literals. A goto
// to another part lands on a label of the same name, which leaves this one:
//
//	for way := int(point); ; {
//		next := -1
//		switch way {
//		case start, at1:
//			item, err = func() (int, error) {
//				switch way { case at1: goto after1 }
//				...
//				goto loop
//			loop:
//				next = 900
//				return 0, nil
//			}()
//		case at2, 900:
//			...
//		}
//		if next < 0 { return item, err }
//		way = next
//	}

// partStatements is the length at which a part is ended.
const partStatements = 300

// A partition assigns runs and locals to parts.
type partition struct {
	whole *Body
	// runAt has the run that each label starts, and partOf the part of each run.
	runAt  map[*ir.Stmt]int
	partOf []*Part
	// scopes has where each local is declared. That is its part if it can be,
	// since all that the whole declares are zeroed on each resumption.
	scopes map[*ir.Var]*Body
	// current is being printed. If control can have come from another part
	// since the machine resumed, set has the variables that are given a value first.
	current *Body
	set     map[*ir.Var]bool
}

func (p *partition) mention(v *ir.Var) {
	if scope := p.scopes[v]; scope != nil && scope != p.current || p.set != nil && !p.set[v] {
		p.scopes[v] = p.whole
	} else {
		p.scopes[v] = p.current
	}
}

func (m *machinePrinter) printParts(runs [][]*ir.Stmt) {
	m.body.Parts = &Parts{Way: m.newName("way"), Next: m.newName("next"), Item: m.newName("result"), Err: m.newName("status")}
	p := &partition{whole: m.body, current: m.body, runAt: map[*ir.Stmt]int{}, scopes: map[*ir.Var]*Body{}}
	m.parts = p
	m.cut(runs)
	m.dispatch(func(label *ir.Stmt) *Body {
		p.current = p.partOf[p.runAt[label]].Body
		return p.current
	})
	arrivals := m.linkParts(runs)
	for i, run := range runs {
		if p.current, p.set = p.partOf[i].Body, nil; arrivals[i] {
			p.set = m.setBy(run)
		}
		p.current.Nodes = append(p.current.Nodes, m.run(run)...)
	}
}

// cut groups runs into parts, and ends each part with a jump.
func (m *machinePrinter) cut(runs [][]*ir.Stmt) {
	limit := partStatements
	if !m.plan.Optimise {
		limit = 10
	}
	var part *Part
	length := 0
	for i, run := range runs {
		if part == nil {
			part, length = &Part{Body: &Body{Machine: m.Machine, Mode: m.body.Mode, Idle: m.body.Idle}}, 0
			m.body.Parts.List = append(m.body.Parts.List, part)
		}
		m.parts.runAt[run[0]], m.parts.partOf = i, append(m.parts.partOf, part)
		if ir.Walk(run, func(*ir.Stmt) { length++ }); length < limit || i == len(runs)-1 {
			continue
		}
		last := run[len(run)-1]
		if part, m.needless[last] = nil, false; m.code.falls(last) {
			runs[i] = append(run, goTo(runs[i+1][0]))
		}
	}
}

// linkParts adds the ways from one part to another. It returns the runs that
// control can reach from those without a suspension.
func (m *machinePrinter) linkParts(runs [][]*ir.Stmt) (arrivals []bool) {
	type exit struct {
		from *Part
		to   int
	}
	p := m.parts
	follow, ways, exits := make([][]int, len(runs)), map[int]Resume{}, map[exit]bool{}
	var work []int
	for i, run := range runs {
		if m.code.falls(run[len(run)-1]) {
			follow[i] = append(follow[i], i+1)
		}
		for _, s := range run {
			for _, label := range m.code.jumps(s) {
				if to, starts := p.runAt[label]; starts {
					follow[i] = append(follow[i], to)
				}
			}
		}
		for _, to := range follow[i] {
			from, into := p.partOf[i], p.partOf[to]
			if from == into || exits[exit{from, to}] {
				continue
			}
			if _, known := ways[to]; !known {
				ways[to] = Resume{Point: strconv.Itoa(len(m.Points) + to), Label: m.label(runs[to][0])}
				into.Resumes, work = append(into.Resumes, ways[to]), append(work, to)
			}
			exits[exit{from, to}], from.Exits = true, append(from.Exits, ways[to])
		}
	}
	arrivals = make([]bool, len(runs))
	for len(work) > 0 {
		at := work[len(work)-1]
		if work = work[:len(work)-1]; !arrivals[at] {
			arrivals[at], work = true, append(work, follow[at]...)
		}
	}
	return arrivals
}

// setBy returns the variables whose earlier value a run cannot read.
func (m *machinePrinter) setBy(run []*ir.Stmt) map[*ir.Var]bool {
	set := map[*ir.Var]bool{}
	for _, s := range run {
		vars := s.Vars
		if stop := m.resumed[s]; stop != nil && stop.Stmt.Kind == ir.Call {
			vars = stop.Vars
		}
		for _, v := range vars {
			set[v] = true
		}
	}
	return set
}
