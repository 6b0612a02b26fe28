package layout

import (
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/duffgen/duffgen/gen/ir"
	"github.com/duffgen/duffgen/gen/load"
	"github.com/duffgen/duffgen/spec/diag"
)

// A Plan ties a Machine to the program that it was laid out for.
//
// A variable that is live at a stop has a field. While the machine runs it is a
// Go local, loaded on resuming and stored if it has changed, unless it is
// Resident. A call is a stop like any other, so no function knows its callers'
// variables, and the code grows with the source however calls nest.
type Plan struct {
	*Machine
	Program *ir.Program
	// Frames are the functions of the machine, the root first.
	Frames  []*Frame
	FrameOf map[*ir.Func]*Frame
	Start   *Stop
	Stops   map[*ir.Stmt]*Stop
	Homes   map[*ir.Var]*Home
	// Pending keeps the item that awaits its reply, if any stop asks for one.
	Pending *Slot
	// Adoptions has the index in Nested for each call that makes such a generator.
	Adoptions map[*ir.Expr]int
	// FuelSet is the field that says whether the fuel has been set.
	FuelSet string
	// Members hands out the names of the machine's fields and methods.
	Members *ir.Names
	// Falls holds the statements of the machine that control can pass.
	Falls map[*ir.Stmt]bool
	// Quiet is set for a Go iterator that only returns once yield is false. The
	// program then has no Stopping register.
	Quiet bool
	// Large is set if the code is too long for Go to compile quickly as one function.
	Large bool
	Options

	// saves counts the Vars of all stops, as far as they are known.
	saves int

	pkg *load.Package
	gen *load.Generator
}

// Options are the choices that do not change what a snapshot holds.
type Options struct {
	// Optimise keeps variables in Go locals, lets them share fields, and keeps a
	// small machine in one function.
	Optimise bool
	// NewName makes the names of package-level declarations.
	NewName func(hint string) string
}

// A Frame is a function of the machine.
type Frame struct {
	*Func
	Source *ir.Func
	// Caller holds the ID of the site to return to. The root has none.
	Caller *ir.Var
	// Callers are the stops that it can return to.
	Callers []*Stop
	// Vars are its variables that have a Home.
	Vars []*ir.Var
	// Takes holds the inputs whose first value is used.
	Takes map[*ir.Var]bool
	// Zeroed are read before they are set, and so are zeroed on entry.
	Zeroed []*ir.Var
	// Clears are the variables whose fields are cleared on leaving.
	Clears []*ir.Var
}

func (f *Frame) inputs() []*ir.Var {
	if f.Caller == nil {
		return f.Source.Inputs()
	}
	return append([]*ir.Var{f.Caller}, f.Source.Inputs()...)
}

// A Stop is a Site with the work that stopping there takes.
type Stop struct {
	*Site
	Stmt  *ir.Stmt
	Frame *Frame
	// Vars are live here, the frame's Caller included.
	Vars []*ir.Var
	// Stores are those that may differ from their fields. BatchStores are the
	// same for Fill, which passes yields without storing.
	Stores, BatchStores []*ir.Var
	// Clears are the variables whose fields may hold a dead reference.
	Clears []*ir.Var
}

// A Home is a variable's place in the machine.
type Home struct {
	*Slot
	// Resident says that the variable is used in its field.
	Resident bool
	staysNil bool
}

// The limits on the depth of recursion, unless the spec sets maxDepth.
const (
	DefaultMaxDepth = 1 << 22
	MaxStackBytes   = 1 << 30
)

// MaxNesting limits recursion through generators that are values, whatever the
// spec sets: each level takes room on Go's stack.
const MaxNesting = 100_000

// Go's compiler takes time and memory that grow with the square of a function's
// labels and locals. Below these figures that is not felt.
const (
	maxSmallSites = 250
	maxSmallSaves = 4000
	// Past them, a variable stays a Go local only if it is saved at few stops,
	// and beside few others.
	fewStops, fewVars = 8, 32
)

// maxSaves limits the live variables, summed over the stops. The schema lists
// each, and a body can have as many as the square of its length.
const maxSaves = 1_000_000

// New lays out the program of gen. It removes the statements and functions that
// cannot be reached. The error is a diag.List.
func New(pkg *load.Package, gen *load.Generator, program *ir.Program, options Options) (*Plan, error) {
	p := &Plan{
		Machine: &Machine{
			Name: gen.Source.Name.Value, Pos: gen.Source.Name.Pos, Package: pkg.Types,
			TypeParams: gen.TypeParams, Source: program.Source, Fuelled: program.Fuel != nil,
		},
		Program: program, FrameOf: map[*ir.Func]*Frame{}, Stops: map[*ir.Stmt]*Stop{}, Homes: map[*ir.Var]*Home{},
		Members: &ir.Names{}, Falls: map[*ir.Stmt]bool{}, pkg: pkg, gen: gen, Options: options,
	}
	root := p.addFrame(program.Root)
	p.Start = &Stop{Site: &Site{ID: StartID, Kind: Start, Name: "(start)", Pos: p.Pos, Func: root.Func}, Frame: root}
	p.Sites = []*Site{p.Start.Site, {ID: FinishedID, Kind: Finished, Name: "(finished)", Pos: p.Pos, Func: root.Func}}

	touched := touches(program)
	var graphs []*graph
	for i := 0; i < len(p.Frames); i++ {
		graphs = append(graphs, newGraph(p.Frames[i], touched, program))
		p.findStops(graphs[i])
	}
	p.Large = len(p.Sites) > maxSmallSites || !p.Optimise
	p.choosePointType()
	p.linkCallers()
	for _, g := range graphs {
		p.analyse(g)
	}
	if p.saves > maxSaves {
		var findings diag.List
		findings.Addf(p.Pos, "%s is too large: its live variables, summed over its points, pass the limit of %d", p.Name, maxSaves).
			Notef("keep long-lived values in state:, or together in an array or a struct")
		return nil, findings
	}
	if p.Quiet = options.Optimise && p.stopsQuietly(graphs); p.Quiet {
		p.dropStopping()
	}
	p.assignFields()
	p.applySettings()
	p.takeInventory()
	return p, nil
}

func (p *Plan) position(pos token.Pos) diag.Pos {
	if at := p.pkg.Position(pos); at.Line > 0 {
		return at
	}
	return p.Pos
}

func (p *Plan) addFrame(f *ir.Func) *Frame {
	if p.FrameOf[f] == nil {
		frame := &Frame{Func: &Func{Name: f.Name}, Source: f, Takes: map[*ir.Var]bool{}}
		if f != p.Program.Root {
			frame.Caller = f.Temp(f.Name+" caller", ir.IntType)
		}
		p.FrameOf[f], p.Frames, p.Funcs = frame, append(p.Frames, frame), append(p.Funcs, frame.Func)
	}
	return p.FrameOf[f]
}

var suspendKinds = map[ir.Mode]SiteKind{ir.Yielding: Yield, ir.Asking: Wait, ir.Waiting: Wait, ir.Pausing: Pause}

// findStops numbers and names the sites of a function, in the order of the source.
func (p *Plan) findStops(g *graph) {
	f := g.frame.Source
	f.Body = ir.Rewrite(f.Body, func(s *ir.Stmt) []*ir.Stmt {
		if !g.before[s].reachable {
			return nil
		}
		p.Falls[s] = g.after[s].reachable
		return []*ir.Stmt{s}
	})
	var stops []*Stop
	under := map[string]int{}
	ir.Walk(f.Body, func(s *ir.Stmt) {
		if s.Kind == ir.Call {
			p.addFrame(s.Func)
		}
		if s.Kind != ir.Suspend && (s.Kind != ir.Call || s.Tail) {
			return
		}
		site := &Site{ID: len(p.Sites), Kind: suspendKinds[s.Mode], Pos: p.position(s.Pos), Func: g.frame.Func}
		if s.Kind == ir.Call {
			site.Kind, site.Stacked = Call, f.Cycle != 0 && s.Func.Cycle == f.Cycle
		}
		p.Sites, p.Stops[s] = append(p.Sites, site), &Stop{Site: site, Stmt: s, Frame: g.frame}
		stops = append(stops, p.Stops[s])
		under[s.Name]++
	})
	counts := map[string]int{}
	for _, stop := range stops {
		label := stop.Stmt.Name
		counts[label]++
		switch number := "#" + strconv.Itoa(counts[label]); {
		case label == "":
			stop.Name = f.Name + number
		case under[label] > 1:
			stop.Name = label + number
		default:
			stop.Name = label
		}
	}
}

// choosePointType leaves room for failed, closed, running, and a running point
// for each function.
func (p *Plan) choosePointType() {
	switch points := len(p.Sites) + 3 + len(p.Frames); {
	case points <= 1<<8:
		p.PointType = types.Typ[types.Uint8]
	case points <= 1<<16:
		p.PointType = types.Typ[types.Uint16]
	default:
		p.PointType = types.Typ[types.Uint32]
	}
	for _, frame := range p.Frames[1:] {
		frame.Caller.Type = p.PointType
	}
}

// linkCallers lets each function return to the sites that call it, and to those
// that call a function that tail-calls it.
func (p *Plan) linkCallers() {
	tails := map[*Frame][]*Frame{}
	for _, frame := range p.Frames {
		ir.Walk(frame.Source.Body, func(s *ir.Stmt) {
			if s.Tail {
				tails[frame] = append(tails[frame], p.FrameOf[s.Func])
			}
		})
	}
	for _, stop := range p.Ordered() {
		if stop.Kind != Call {
			continue
		}
		for work := []*Frame{p.FrameOf[stop.Stmt.Func]}; len(work) > 0; work = work[1:] {
			if callee := work[0]; !slices.Contains(stop.Callees, callee.Func) {
				stop.Callees, callee.Callers = append(stop.Callees, callee.Func), append(callee.Callers, stop)
				work = append(work, tails[callee]...)
			}
		}
	}
}

// Ordered returns the stops by ID, Start first.
func (p *Plan) Ordered() []*Stop {
	stops := []*Stop{p.Start}
	for _, stop := range p.Stops {
		stops = append(stops, stop)
	}
	slices.SortFunc(stops, func(a, b *Stop) int { return a.ID - b.ID })
	return stops
}
