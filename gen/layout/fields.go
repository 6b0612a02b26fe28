package layout

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/duffgen/duffgen/gen/ir"
)

// sizes are fixed, so that the output does not depend on where it was made.
var sizes = types.SizesFor("gc", "amd64")

// maxLocalBytes is the most that is worth copying in and out of a field.
const maxLocalBytes = 64

// SizeOf returns the size of t on a 64-bit machine, taking a type parameter
// for two words.
func SizeOf(t types.Type) int64 {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return u.Len() * SizeOf(u.Elem())
	case *types.Struct:
		var size int64
		for field := range u.Fields() {
			align := AlignOf(field.Type())
			size = (size+align-1)/align*align + SizeOf(field.Type())
		}
		return size
	}
	return sizes.Sizeof(t.Underlying())
}

// AlignOf returns the alignment that goes with SizeOf.
func AlignOf(t types.Type) int64 {
	align := int64(1)
	ir.Holds(t, func(part types.Type) bool {
		align = max(align, sizes.Alignof(part.Underlying()))
		return false
	})
	return align
}

func isLarge(t types.Type) bool { return SizeOf(t) > maxLocalBytes }

// assignFields gives a Slot to each Home, and fills in the Sites.
func (p *Plan) assignFields() {
	program := p.Program
	for _, v := range program.State {
		if v.Hidden {
			p.State = append(p.State, p.settle(v, "."+v.Name, p.Members.New(v.Name)))
			continue
		}
		p.Members.Reserve(v.Name)
		p.State = append(p.State, p.settle(v, v.Name, v.Name))
	}
	p.PointField, p.ErrField = p.Members.New("point"), p.Members.New("err")
	for _, v := range program.Env {
		p.Env = append(p.Env, p.settle(v, v.Name, p.Members.New(v.Name)))
	}
	for _, v := range program.Registers {
		if v == program.Err {
			p.settle(v, v.Name, p.ErrField)
		} else {
			p.settle(v, v.Name, p.Members.New(v.Name))
		}
	}
	if program.Fuel != nil {
		p.Homes[program.Fuel].Resident, p.FuelSet = program.Guarded || !p.Optimise, p.Members.New("fuelSet")
	}
	for _, i := range program.Results {
		t := program.Root.Results[i].Type
		slot := &Slot{Name: ".result" + strconv.Itoa(i+1), Pos: p.Pos, Field: p.Members.New("result"), Type: t}
		p.Sites[FinishedID].Saved = append(p.Sites[FinishedID].Saved, slot)
	}

	stops, stopsOf := p.Ordered(), map[*ir.Var][]*Stop{}
	for _, stop := range stops {
		for _, v := range stop.Vars {
			stopsOf[v] = append(stopsOf[v], stop)
		}
	}
	funcNames := numbering{}
	for _, frame := range p.Frames {
		frame.Name = funcNames.next(frame.Name)
		p.assignFrame(frame, stopsOf)
	}
	for _, stop := range stops {
		p.fillSite(stop)
	}
	p.nameResults(stopsOf)
	for v, home := range p.Homes {
		home.Rebind, home.TakenFrom = p.binding(v.Rebind), p.binding(v.TakenFrom)
		if armed := p.Homes[v.Armed]; armed != nil && home.Rebind != nil {
			home.Rebind.Armed = armed.Slot
		}
	}
	p.defineStacks(stops)
}

// nameResults gives those of a finished machine the names that the source has for them,
// by which a later version finds them.
func (p *Plan) nameResults(stopsOf map[*ir.Var][]*Stop) {
	for i, result := range p.gen.Results {
		name, free := result.Name(), result.Name() != "" && result.Name() != "_"
		for _, v := range p.Frames[0].Vars {
			switch saved := len(stopsOf[v]) > 0; {
			case saved && !v.Hidden && v.Pos == result.Pos():
				p.Sites[FinishedID].Saved[i].Name = p.Homes[v].Name
				free = false
			case saved && p.Homes[v].Name == name:
				name += "#0" // a variable that shadows it has the plain name
			}
		}
		if free {
			p.Sites[FinishedID].Saved[i].Name = name
		}
	}
}

// numbering tells equal names apart: x, x#2.
type numbering map[string]int

func (n numbering) next(name string) string {
	if n[name]++; n[name] > 1 {
		return name + "#" + strconv.Itoa(n[name])
	}
	return name
}

// settle gives v a slot. One that has no Home yet lives as long as the machine.
func (p *Plan) settle(v *ir.Var, name, field string) *Slot {
	if p.Homes[v] == nil {
		p.Homes[v] = &Home{Resident: true}
	}
	p.Homes[v].Slot = &Slot{Name: name, Pos: p.position(v.Pos), Field: field, Type: v.Type, Boxed: v.Boxed, Nil: p.Homes[v].staysNil}
	return p.Homes[v].Slot
}

// assignFrame lets variables of one type share a field if no stop saves both.
func (p *Plan) assignFrame(frame *Frame, stopsOf map[*ir.Var][]*Stop) {
	names := numbering{}
	var shareable []*Slot
	for _, v := range frame.Vars {
		name, field := v.Name, ""
		if v == frame.Caller {
			name = ".caller"
		} else if v.Hidden {
			name = "." + name
		}
		if len(stopsOf[v]) > 0 {
			name = names.next(name)
		}
		shares := !p.Homes[v].Resident && v != frame.Caller
		if shares {
			field = p.freeField(v, shareable, stopsOf[v])
		}
		if field != "" {
			p.settle(v, name, field)
		} else if slot := p.settle(v, name, p.Members.New(v.Name)); shares {
			shareable = append(shareable, slot)
		}
	}
	if home := p.Homes[frame.Caller]; home != nil {
		frame.Func.Caller = home.Slot
	} else if frame.Caller != nil {
		frame.Func.Caller = &Slot{Name: ".caller", Type: p.PointType} // it has no site to be saved at
	}
}

// freeField returns the field of one of slots that v can use too, or "".
func (p *Plan) freeField(v *ir.Var, slots []*Slot, stops []*Stop) (field string) {
	busy := map[string]bool{}
	for _, stop := range stops {
		for _, other := range stop.Vars {
			if slot := p.Homes[other].Slot; slot != nil {
				busy[slot.Field] = true
			}
		}
	}
	for _, slot := range slots {
		if !busy[slot.Field] && types.Identical(slot.Type, v.Type) && (field == "" || slot.Field == v.Name) {
			field = slot.Field
		}
	}
	return field
}

func (p *Plan) fillSite(stop *Stop) {
	inUse := map[string]bool{}
	for _, v := range stop.Vars {
		if inUse[p.Homes[v].Field] = !stop.Stacked; v != stop.Frame.Caller {
			stop.Saved = append(stop.Saved, p.Homes[v].Slot)
		}
	}
	stop.Clears = slices.DeleteFunc(stop.Clears, func(v *ir.Var) bool { return inUse[p.Homes[v].Field] })
	if stop.Stmt != nil && stop.Stmt.Kind == ir.Suspend && stop.Stmt.Mode == ir.Asking {
		if p.Pending == nil {
			p.Pending = &Slot{Name: ".pending item", Pos: stop.Pos, Field: p.Members.New("asked"), Type: p.gen.Yields}
		}
		stop.Saved = append(stop.Saved, p.Pending)
	}
}

func (p *Plan) binding(path *ir.Expr) *Binding {
	if path == nil {
		return nil
	}
	switch path.Op {
	case ir.OpVar:
		return &Binding{Env: p.Homes[path.Var].Slot}
	case ir.OpGlobal:
		return &Binding{Global: path.Obj.(*types.Var)}
	}
	b := p.binding(path.Args[0])
	if path.Op == ir.OpAddr {
		b.Addr = true
	} else if path.Obj.Exported() || path.Obj.Pkg() == p.Package {
		b.Path = append(b.Path, path.Obj.Name())
	}
	return b
}

// maxArrayBytes is the largest stack that is an array in the machine. Go puts
// nothing larger from new on a goroutine's stack.
const maxArrayBytes = 64 << 10

// defineStacks gives each recursive function a stack of what its recursive
// calls have to keep.
func (p *Plan) defineStacks(stops []*Stop) {
	kept := map[*Frame][]*types.Var{}
	for _, stop := range stops {
		if !stop.Stacked {
			continue
		}
		for _, slot := range append([]*Slot{stop.Func.Caller}, stop.Saved...) {
			if !slices.ContainsFunc(kept[stop.Frame], func(f *types.Var) bool { return f.Name() == slot.Field }) {
				kept[stop.Frame] = append(kept[stop.Frame], types.NewField(token.NoPos, p.Package, slot.Field, slot.Type, false))
			}
		}
	}
	limit := int64(DefaultMaxDepth)
	for _, frame := range p.Frames {
		fields := kept[frame]
		if len(fields) == 0 {
			continue
		}
		slices.SortStableFunc(fields, func(a, b *types.Var) int { return int(AlignOf(b.Type()) - AlignOf(a.Type())) })
		frame.Stack = p.Members.New(frame.Source.Name + " stack")
		frame.Frame = ir.NewType(p.Package, p.NewName(ir.Identifier(frame.Source.Name+" frame")), p.TypeParams)
		frame.Frame.Origin().SetUnderlying(types.NewStruct(fields, nil))
		limit = min(limit, MaxStackBytes/SizeOf(frame.Frame))
		if depth := int64(p.gen.Source.MaxDepth); depth > 0 && depth <= maxArrayBytes/SizeOf(frame.Frame) {
			frame.Depth = &Slot{Field: p.Members.New(frame.Source.Name + " depth"), Type: CounterFor(depth)}
		}
	}
	if p.MaxDepth = p.gen.Source.MaxDepth; p.MaxDepth == 0 {
		p.MaxDepth = int(limit)
	}
}
