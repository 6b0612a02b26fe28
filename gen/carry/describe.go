package carry

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/gen/schema"
)

type describer struct {
	*Shape
	*outline
	plan *layout.Plan
	// described has, for each variable that is in the Shape, the sorted positions
	// past which its definitions can have run.
	described map[*ir.Var][]token.Pos
}

// ShapeOf describes the source of a generator that has been laid out.
func ShapeOf(pkg *load.Package, gen *load.Generator, plan *layout.Plan, typed *schema.Typed) *Shape {
	d := &describer{
		Shape: &Shape{Points: make([]Point, len(plan.Sites))}, outline: newOutline(pkg.Info, plan.Program.Syntax),
		plan: plan, described: map[*ir.Var][]token.Pos{},
	}
	for _, v := range plan.Program.State {
		d.variable(nil, v)
		d.initial(&d.Variables[len(d.Variables)-1], v, gen)
	}
	for _, frame := range plan.Frames {
		pos := frame.Source.Pos
		if frame.Caller == nil && gen.Literal != nil {
			pos = gen.Literal.Pos()
		}
		d.Funcs = append(d.Funcs, d.source(pos))
	}
	inStatement := map[*layout.Frame]map[*place]int{}
	for _, stop := range plan.Ordered() {
		if inStatement[stop.Frame] == nil {
			inStatement[stop.Frame] = map[*place]int{}
		}
		d.Points[stop.ID] = d.point(stop, typed, inStatement[stop.Frame])
	}
	for _, value := range typed.GoFuncValues {
		source := ""
		if at := slices.IndexFunc(plan.Program.Funcs, func(f *ir.Func) bool { return f.Record == value.Record }); value.Record != nil {
			source = d.source(plan.Program.Funcs[at].Pos)
			d.captures(len(d.Closures), plan.Program.Funcs[at])
		}
		d.Closures = append(d.Closures, source)
	}
	d.constants(typed)
	d.enumerations(pkg)
	d.dynamic(typed)
	d.stacks()
	d.tails()
	d.bodies(pkg)
	return d.Shape
}

// source returns a digest of the function at pos, or "" if the compiler wrote it.
func (d *describer) source(pos token.Pos) string {
	if fn := d.funcs[pos]; fn != nil {
		return digest(oneLine(fn.node))
	}
	return ""
}

func (d *describer) captures(closure int, f *ir.Func) {
	for _, v := range f.Captured {
		var definitions strings.Builder
		for _, definition := range d.definitions[v.Pos] {
			definitions.WriteString(definition.String() + "\n")
		}
		_, live := d.described[v]
		d.Captures = append(d.Captures, Capture{closure, v.Name, digest(definitions.String()), live})
	}
}

func (d *describer) stacks() {
	for i, frame := range d.plan.Frames {
		stack := DeferStack{Func: i}
		for _, pos := range frame.Source.Stacked {
			stack.Statements = append(stack.Statements, cmp.Or(d.places[pos], &place{}).String())
		}
		if len(stack.Statements) > 0 {
			d.Stacks = append(d.Stacks, stack)
		}
	}
}

func (d *describer) point(stop *layout.Stop, typed *schema.Typed, inStatement map[*place]int) Point {
	var point Point
	var reach token.Pos
	if stop.Stmt != nil && d.places[stop.Stmt.Pos] != nil {
		pos := stop.Stmt.Pos
		at := d.places[pos]
		point.Labelled, point.Statement, reach = stop.Name == stop.Stmt.Name, at.String(), at.reach(pos)
		if inStatement[at]++; inStatement[at] > 1 {
			point.Statement += " #" + strconv.Itoa(inStatement[at])
		}
		if call := d.calls[pos]; call != nil && stop.Kind == layout.Call {
			point.Arguments = brief(oneLine(call))
		}
		for _, loop := range at.loops {
			point.Loops = append(point.Loops, d.places[loop.Pos()].String())
		}
		for _, deferred := range at.fn.defers {
			if deferred.Pos() < reach {
				point.Defers = append(point.Defers, d.places[deferred.Pos()].String())
			}
		}
	}
	live := make(map[string]*ir.Var, len(stop.Vars))
	for _, v := range slices.Backward(stop.Vars) {
		live[d.plan.Homes[v].Name] = v
	}
	for _, saved := range typed.LiveSets[typed.Sites[stop.ID].LiveSet] {
		count := 0
		if v := live[saved.Name]; v != nil {
			count, _ = slices.BinarySearch(d.variable(stop.Frame, v), reach)
		}
		point.Defined = append(point.Defined, count)
	}
	return point
}

// variable adds v to the Shape, once. One of the compiler's own is defined by
// the statement that it serves.
func (d *describer) variable(frame *layout.Frame, v *ir.Var) (starts []token.Pos) {
	if known, ok := d.described[v]; ok {
		return known
	}
	definitions := slices.Clone(d.definitions[v.Pos])
	if at := d.places[v.Pos]; v.Hidden && at != nil && at.stmt != nil {
		definitions = []definition{{place: at}}
	}
	slices.SortStableFunc(definitions, func(a, b definition) int {
		if a.elsewhere == b.elsewhere {
			return 0
		} else if a.elsewhere {
			return -1
		}
		return 1
	})
	variable := Variable{Name: d.plan.Homes[v].Name}
	if frame != nil {
		variable.Func = frame.Name
		variable.Param = frame.Caller != nil && slices.ContainsFunc(frame.Source.Params, func(p *ir.Var) bool { return p.Pos == v.Pos })
	}
	for _, definition := range definitions {
		variable.Definitions = append(variable.Definitions, definition.String())
		if v.Hidden || definition.elsewhere {
			starts = append(starts, token.NoPos-1)
		} else {
			starts = append(starts, definition.stmt.Pos())
		}
	}
	slices.Sort(starts)
	d.described[v], d.Variables = starts, append(d.Variables, variable)
	return starts
}

func (d *describer) initial(variable *Variable, v *ir.Var, gen *load.Generator) {
	for _, decl := range gen.StateDecls {
		for _, spec := range decl.Decl.(*ast.GenDecl).Specs {
			value := spec.(*ast.ValueSpec)
			at := slices.IndexFunc(value.Names, func(name *ast.Ident) bool { return name.Pos() == v.Pos })
			if at < 0 || len(value.Values) == 0 {
				continue
			}
			source := value.Values[min(at, len(value.Values)-1)]
			variable.Initial, variable.FromParams = oneLine(source), len(value.Values) != len(value.Names)
			ast.Inspect(source, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.FuncLit:
					variable.FromParams = true
				case *ast.Ident:
					used, _ := d.info.Uses[n].(*types.Var)
					variable.FromParams = variable.FromParams || slices.Contains(gen.Params, used) || slices.Contains(gen.State, used)
				}
				return true
			})
		}
	}
}

func (d *describer) tails() {
	indexes := map[*ir.Func]int{}
	for i, frame := range d.plan.Frames {
		indexes[frame.Source] = i
	}
	for i, frame := range d.plan.Frames {
		ir.Walk(frame.Source.Body, func(s *ir.Stmt) {
			if s.Kind != ir.Call || !s.Tail {
				return
			}
			text := s.Func.Name + "(...)"
			if call := d.calls[s.Pos]; call != nil {
				text = brief(oneLine(call))
			}
			d.Tails = append(d.Tails, Tail{i, indexes[s.Func], text})
		})
	}
}

func (d *describer) bodies(pkg *load.Package) {
	for _, s := range pkg.Specs {
		for _, g := range s.Generators {
			if g.Literal == nil || len(g.Source.Migrate) == 0 ||
				!slices.ContainsFunc(d.plan.Frames[1:], func(f *layout.Frame) bool { return f.Source.Pos == g.Literal.Pos() }) {
				continue
			}
			for _, entry := range g.Source.Migrate {
				if name := g.Source.Name.Value; entry.Body.IsSet() {
					d.Bodies = append(d.Bodies, Body{name, entry.From.Value, cmp.Or(entry.In.Value, name)})
				}
			}
		}
	}
}
