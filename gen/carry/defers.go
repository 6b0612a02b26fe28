package carry

import (
	"slices"
	"strings"
)

// A pending defer is kept as a flag and its operands or, in a function that has a defer
// in a loop, as a number on a stack. A hook has a flag in both. Zero means that the
// statement has not run, which must be true of whatever has no source.

const (
	flagName  = ".armed"
	stackName = ".deferred"
)

// statement returns the one that a variable of the compiler's serves, or "".
func (v saved) statement() string {
	if !v.hidden() || len(v.definitions) != 1 {
		return ""
	}
	return v.definitions[0]
}

func (v saved) is(name string) bool { return BaseName(v.Name) == name }

// ofDefer reports whether v keeps part of a pending defer.
func (v saved) ofDefer() bool {
	return v.is(".pending") || v.is(".result") || v.is(stackName) || strings.HasPrefix(v.statement(), "defer ")
}

// matchOperands pairs, in order, the renamed operands of the defers whose flags are paired.
func matchOperands(before, after []saved, sources []int) {
	for i, flag := range after {
		if !flag.is(flagName) || sources[i] < 0 {
			continue
		}
		var old, now []int
		for k, v := range before {
			if v.ofDefer() && v.statement() == before[sources[i]].statement() && !slices.Contains(sources, k) {
				old = append(old, k)
			}
		}
		for k, v := range after {
			if v.ofDefer() && v.statement() == flag.statement() && sources[k] < 0 {
				now = append(now, k)
			}
		}
		for n := 0; len(old) == len(now) && n < len(now); n++ {
			sources[now[n]] = old[n]
		}
	}
}

// lostDefer says how a defer or hook that is pending at the old site would not run as it should.
func (p *planner) lostDefer(old, site int, before, after []saved, sources []int) (why string) {
	has := func(list []saved, name string) bool {
		return slices.ContainsFunc(list, func(v saved) bool { return v.is(name) })
	}
	was, is := p.from.Sites[old].Func, p.to.Sites[site].Func
	switch stacked, stacks := has(before, stackName), has(after, stackName); {
	case stacked && stacks && !p.stackedAlike(old, site),
		stacked && !stacks && has(after, flagName),
		stacks && !stacked && has(before, flagName):
		return "with a defer in a loop, they are kept on a stack, and the old one cannot be matched with the new"
	}
	running, dropped := map[string]bool{}, false
	for k, v := range before {
		dropped = dropped || v.is(flagName) && !slices.Contains(sources, k)
	}
	for i, v := range after {
		running[v.statement()] = running[v.statement()] || sources[i] >= 0
	}
	for i, v := range after {
		switch statement := v.statement(); {
		case sources[i] >= 0:
			if v.is(flagName) && !v.ofDefer() && p.from.Schema.Funcs[was].HasStack != p.to.Schema.Funcs[is].HasStack {
				return "`" + statement + "` is kept in another way in a recursive function"
			}
		case !v.ofDefer() || statement == "":
		case running[statement] || slices.Contains(p.from.Points[old].Defers, statement):
			return "they do not hold all that `" + statement + "` needs"
		case dropped && v.is(flagName):
			return "`" + statement + "` may be one of them, changed; make one change at a time"
		}
	}
	return ""
}

// stackedAlike reports whether each number on the stack stands for the same defer, edited or not.
func (p *planner) stackedAlike(old, site int) bool {
	before, after := p.from.stackedIn(p.from.Sites[old].Func), p.to.stackedIn(p.to.Sites[site].Func)
	for i, statement := range before {
		if strings.HasPrefix(statement, "defer ") && !slices.Contains(p.from.Points[old].Defers, statement) {
			continue // it has yet to run
		}
		if i >= len(after) || after[i] != statement && (slices.Contains(after, statement) || slices.Contains(before, after[i])) {
			return false
		}
	}
	return len(p.from.Points[old].Defers) == len(p.to.Points[site].Defers)
}

func (s side) stackedIn(function int) []string {
	if at := slices.IndexFunc(s.Stacks, func(stack DeferStack) bool { return stack.Func == function }); at >= 0 {
		return s.Stacks[at].Statements
	}
	return nil
}
