package snapshot

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/schema"
)

// A Step saves or restores one variable, with Call; or else on restore assigns
// Source to Target, provided that none of Guards is nil.
type Step struct {
	Call           string
	Target, Source string
	Guards         []Guard
	// Name is that of Source. Holds is true while Target is still Source, which it need not be until Armed is.
	Name, Holds, Armed string
	// Origin, for a Source in env, says whether that has been replaced.
	Origin string
	// Append and Read do the work of Call without a Codec, where the type allows.
	Append, Read string
}

// A Guard is a pointer that a Source goes through.
type Guard struct{ Name, Expr string }

// A Stack is the frames of a recursive function. Left counts those not yet
// coded. If Field is an array, Depth is the field that counts those in use.
type Stack struct{ Field, Depth, Left string }

// A Case is the sites that are saved alike.
type Case struct {
	// IDs are in lines of a readable length.
	IDs [][]int
	// Func is the index of their function, and Callees those of the functions
	// that can be under them. The innermost site has the callee -1.
	Func    int
	Callees []int
	// Stack is set if the variables are in a frame, and UsesFrame if there are any.
	Stack     *Stack
	UsesFrame bool
	Steps     []Step
	// Caller is where the next site of the chain is, or empty in the root.
	Caller string
}

// A Helper codes a struct or an array of a flat machine. For an array, Calls is
// the body of a loop over the elements.
type Helper struct {
	Name, Type string
	Loop       bool
	Calls      []string
}

// A Part is some of the Cases. Where there are several, each is a function
// literal, because Go is slow to compile one very long function.
type Part struct {
	// IDs are those of all its Cases.
	IDs   [][]int
	Cases []Case
}

const (
	idsPerLine = 16
	// partCalls is the length at which a Part is ended.
	partCalls = 500
)

func withID(lines [][]int, id int) [][]int {
	if len(lines) == 0 || len(lines[len(lines)-1]) == idsPerLine {
		lines = append(lines, nil)
	}
	lines[len(lines)-1] = append(lines[len(lines)-1], id)
	return lines
}

func (p *planner) planParts() {
	calls := partCalls
	for _, c := range p.Cases {
		if calls >= partCalls {
			calls, p.Parts = 0, append(p.Parts, Part{})
		}
		part := &p.Parts[len(p.Parts)-1]
		calls, part.Cases = calls+1+len(c.Steps), append(part.Cases, c)
		for _, id := range slices.Concat(c.IDs...) {
			part.IDs = withID(part.IDs, id)
		}
	}
}

func (p *planner) planWalk() {
	p.State = p.steps(p.Names.G, p.machine.State)
	stacks := map[*layout.Func]*Stack{}
	for _, f := range p.machine.Funcs {
		p.Calls = p.Calls || f.Caller != nil || f.Stack != ""
		if f.Stack != "" {
			stacks[f] = &Stack{Field: f.Stack, Left: p.file.Local("left" + strconv.Itoa(len(p.Stacks)+1))}
			if f.Depth != nil {
				stacks[f].Depth = f.Depth.Field
			}
			p.Stacks = append(p.Stacks, *stacks[f])
		}
	}
	// Live sets that differ may still be coded alike, since variables share fields.
	cases, byCode := map[string]int{}, map[string]int{}
	for id, site := range p.machine.Sites {
		saved := p.schema.Sites[id]
		key := fmt.Sprint(saved.Func, saved.LiveSet, saved.Stacked, site.Kind == layout.Call, saved.Callees)
		if _, ok := cases[key]; !ok {
			c := p.newCase(site, saved, stacks[site.Func])
			code := fmt.Sprint(c)
			if _, ok := byCode[code]; !ok {
				byCode[code], p.Cases = len(p.Cases), append(p.Cases, c)
			}
			cases[key] = byCode[code]
		}
		c := &p.Cases[cases[key]]
		c.IDs = withID(c.IDs, id)
	}
	p.Calls = p.Calls || slices.ContainsFunc(p.machine.Sites, func(s *layout.Site) bool { return s.Kind == layout.Call })
	if !p.Calls {
		p.Cases = slices.DeleteFunc(p.Cases, func(c Case) bool { return len(c.Steps) == 0 })
	}
	p.planParts()
}

func (p *planner) newCase(site *layout.Site, saved schema.Site, stack *Stack) Case {
	c, holder := Case{Func: saved.Func, Callees: []int{-1}}, p.Names.G
	if site.Kind == layout.Call {
		c.Callees = slices.Compact(slices.Sorted(slices.Values(saved.Callees)))
	}
	if site.Stacked {
		c.Stack, holder = stack, p.Names.Frame
	}
	c.Steps = p.steps(holder, site.Saved)
	if site.Func != nil && site.Func.Caller != nil {
		c.Caller = holder + "." + site.Func.Caller.Field
	}
	c.UsesFrame = site.Stacked && (len(c.Steps) > 0 || c.Caller != "")
	return c
}

func (p *planner) steps(holder string, slots []*layout.Slot) (steps []Step) {
	for _, slot := range slots {
		target := holder + "." + slot.Field
		switch index := p.schema.Index(slot.Type); {
		case slot.Rebind != nil:
			step := p.rebind(target, slot.Rebind)
			if armed := slot.Rebind.Armed; slices.Contains(slots, armed) {
				step.Armed = holder + "." + armed.Field
			}
			if slot.Rebind.Env != nil && p.OriginField != "" {
				step.Origin = p.Names.G + "." + p.OriginField
			}
			steps = append(steps, step)
		case slot.Transient && slot.Boxed:
			steps = append(steps, Step{Call: fmt.Sprintf("%sCodeTransient(%s, %q, &%s)", p.Runtime, p.Names.Codec, slot.Name, target)})
		case slot.Transient, p.schema.Types[index].Empty:
		case p.Flat && slot.Nil:
			steps = append(steps, Step{Call: fmt.Sprintf("%sCodeNil(%s, %s)", p.Runtime, p.Names.Codec, target)})
		case p.Flat:
			save, restore := p.straightStatements(target, index)
			steps = append(steps, Step{Call: p.flatCall(target, index), Append: save, Read: restore})
		default:
			call := fmt.Sprintf("%sCodeValue(%s, %d, %q, &%s)", p.Runtime, p.Names.Codec, index, slot.Name, target)
			steps = append(steps, Step{Call: call})
		}
	}
	return steps
}

func (p *planner) rebind(target string, from *layout.Binding) Step {
	step := Step{Target: target}
	var name string
	var t types.Type
	if from.Env != nil {
		name, step.Source, t = from.Env.Name, p.Names.G+"."+from.Env.Field, from.Env.Type
	} else {
		name, step.Source, t = from.Global.Name(), p.file.Object(from.Global), from.Global.Type()
	}
	for _, field := range from.Path {
		if _, ok := t.Underlying().(*types.Pointer); ok {
			step.Guards = append(step.Guards, Guard{name, step.Source})
		}
		name, step.Source = name+"."+field, step.Source+"."+field
		if obj, _, _ := types.LookupFieldOrMethod(t, true, p.machine.Package, field); obj != nil {
			t = obj.Type()
		}
	}
	step.Name, step.Holds = name, fmt.Sprintf("%sSameBits(&%s, &%s)", p.Runtime, target, step.Source)
	if from.Addr {
		step.Source = "&" + step.Source
		step.Holds = target + " == " + step.Source
	}
	return step
}

// flatCall returns the call that codes the variable target.
func (p *planner) flatCall(target string, index int) string {
	t := p.schema.Types[index]
	if t.Kind.Basic() {
		return fmt.Sprintf("%sCode%s(%s, &%s)", p.Runtime, scalarEncoding(t.Kind), p.Names.Codec, target)
	}
	if elem := p.schema.Types[t.Elem].Kind; t.Kind == schema.Array && elem.Basic() && elem != "bool" && elem != "string" {
		return fmt.Sprintf("%sCodeNumbers(%s, %s[:], %s)", p.Runtime, p.Names.Codec, target, p.kindConstant(elem))
	}
	return fmt.Sprintf("%s(%s, &%s)", p.helper(index), p.Names.Codec, target)
}

func scalarEncoding(kind schema.Kind) string {
	if kind == "int8" || kind == "uint8" {
		return "Byte"
	}
	return capitalised(strings.TrimSuffix(strings.TrimRight(string(kind), "0123456789"), "ptr"))
}

func (p *planner) kindConstant(kind schema.Kind) string {
	return p.Runtime + "Kind" + capitalised(string(kind))
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (p *planner) helper(index int) string {
	if name, ok := p.helpers[index]; ok {
		return name
	}
	t := p.schema.Types[index]
	hint := capitalised(string(t.Kind))
	if named, ok := p.schema.GoTypes[index].(*types.Named); ok {
		hint = "_" + named.Obj().Name()
	}
	h := Helper{Name: p.file.Name(p.prefix + "code" + hint), Type: p.goType(index), Loop: t.Kind == schema.Array}
	if h.Loop {
		h.Calls = append(h.Calls, p.flatCall(p.Names.Value+"["+p.Names.Index+"]", t.Elem))
	}
	for _, field := range t.Fields {
		if !p.schema.Types[field.Type].Empty {
			h.Calls = append(h.Calls, p.flatCall(p.Names.Value+"."+field.Name, field.Type))
		}
	}
	p.helpers[index] = h.Name
	p.Helpers = append(p.Helpers, h)
	return h.Name
}
