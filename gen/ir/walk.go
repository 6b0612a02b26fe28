package ir

import "slices"

// Lists calls visit for each list of statements directly under s.
func (s *Stmt) Lists(visit func(list *[]*Stmt)) {
	for _, list := range [...]*[]*Stmt{&s.Body, &s.Else, &s.Post} {
		if len(*list) > 0 {
			visit(list)
		}
	}
	for _, c := range s.Cases {
		visit(&c.Bind)
		visit(&c.Body)
	}
}

// Operands returns the expressions of s itself, in the order they are written.
func (s *Stmt) Operands() []*Expr {
	operands := slices.Concat(s.Lhs, s.Args)
	for _, c := range s.Cases {
		operands = append(operands, c.Args...)
	}
	return operands
}

// Declared returns the variables that s and its clauses declare.
func (s *Stmt) Declared() []*Var {
	vars := slices.Clone(s.Vars)
	for _, c := range s.Cases {
		vars = append(vars, c.Vars...)
	}
	return vars
}

// Walk visits each statement, parents first. It does not enter closures.
func Walk(list []*Stmt, visit func(*Stmt)) {
	for _, s := range list {
		visit(s)
		s.Lists(func(list *[]*Stmt) { Walk(*list, visit) })
	}
}

// Walk visits e and then its operands, which visit may have replaced.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Any reports whether e or anything under it satisfies match.
func (e *Expr) Any(match func(*Expr) bool) bool {
	return match(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Any(match) })
}

// WalkExprs visits each expression under list. It does not enter closures.
func WalkExprs(list []*Stmt, visit func(*Expr)) {
	walk := func(operands []*Expr) {
		for _, e := range operands {
			e.Walk(visit)
		}
	}
	// This is most of a pass's time, so it does without the list that Operands makes.
	Walk(list, func(s *Stmt) {
		walk(s.Lhs)
		walk(s.Args)
		for _, c := range s.Cases {
			walk(c.Args)
		}
	})
}

// Rewrite replaces each statement, children first, with what replace returns.
func Rewrite(list []*Stmt, replace func(*Stmt) []*Stmt) []*Stmt {
	var out []*Stmt
	for _, s := range list {
		s.Lists(func(list *[]*Stmt) { *list = Rewrite(*list, replace) })
		out = append(out, replace(s)...)
	}
	return out
}

// Containing returns the statements under list that match or hold a match.
func Containing(list []*Stmt, match func(*Stmt) bool) map[*Stmt]bool {
	found := map[*Stmt]bool{}
	var search func(list []*Stmt) bool
	search = func(list []*Stmt) (any bool) {
		for _, s := range list {
			holds := match(s)
			s.Lists(func(list *[]*Stmt) { holds = search(*list) || holds })
			if holds {
				found[s], any = true, true
			}
		}
		return any
	}
	search(list)
	return found
}

// Suspends reports whether s itself, apart from the statements under it, needs
// the machine.
func (s *Stmt) Suspends() bool {
	return s.Kind == Call || s.Kind == Suspend ||
		slices.ContainsFunc(s.Operands(), func(e *Expr) bool { return e.Any((*Expr).Suspends) })
}

// Unbind makes the variables that a Range or a clause declares into ordinary
// ones, set from temporaries, wherever move says so.
func (s *Stmt) Unbind(move func(*Var) bool) {
	unbind := func(vars []*Var) (bind []*Stmt) {
		for i, v := range vars {
			if move(v) {
				vars[i] = v.Owner.Temp(v.Name, v.Type)
				bind = append(bind, Let(v, Ref(vars[i])))
			}
		}
		return bind
	}
	if s.Kind == Range {
		s.Body = append(unbind(s.Vars), s.Body...)
	}
	for _, c := range s.Cases {
		if len(c.Bind) == 0 {
			c.Bind = unbind(c.Vars)
		}
	}
}

// Repeated returns the statements of a function that can run twice in one call:
// those in a loop, and those after a label that a later goto names.
func Repeated(body []*Stmt) map[*Stmt]bool {
	var order []*Stmt
	index := map[*Stmt]int{}
	reach := map[int]int{} // the last index that control can come back to this one from
	var number func(list []*Stmt)
	number = func(list []*Stmt) {
		for _, s := range list {
			index[s] = len(order)
			order = append(order, s)
			s.Lists(func(list *[]*Stmt) { number(*list) })
			if s.Kind == Loop || s.Kind == Range {
				reach[index[s]] = len(order) - 1
			} else if at, placed := index[s.Target]; s.Kind == Goto && placed {
				reach[at] = index[s]
			}
		}
	}
	number(body)
	repeated, until := map[*Stmt]bool{}, -1
	for i, s := range order {
		if i <= until {
			repeated[s] = true
		}
		until = max(until, reach[i])
	}
	return repeated
}

// WalkFlows visits each value that list assigns, or passes to a function of the
// machine, with the variable that gets it. That is nil for any other destination.
func WalkFlows(list []*Stmt, visit func(to *Var, value *Expr)) {
	Walk(list, func(s *Stmt) {
		for i, value := range s.Args {
			if s.Kind == Call {
				visit(s.Func.Inputs()[i], value)
			} else if s.Kind == Assign && len(s.Lhs) == len(s.Args) {
				visit(s.Lhs[i].Var, value)
			}
		}
	})
}
