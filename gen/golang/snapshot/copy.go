package snapshot

import (
	"fmt"
	"go/types"

	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/schema"
)

// A Copy is how Clone does without a snapshot, for a machine that saving and
// restoring would only copy. It takes the fields of all sites, as those that
// are not live at the point are never read.
type Copy struct {
	// Fields are assigned, and Stacks are slices of frames.
	Fields, Stacks []string
	// Sizes count the bytes that those refer to, which the snapshot limit bounds.
	Sizes []string
}

// planCopy returns nil if a restore would do more than copy.
func (p *planner) planCopy() *Copy {
	if !p.Flat {
		return nil
	}
	plan, taken := &Copy{Fields: []string{p.PointField}}, map[string]bool{}
	take := func(slots []*layout.Slot, stacked bool) bool {
		return all(slots, func(slot *layout.Slot) bool {
			if slot.Transient || slot.Rebind != nil {
				return false
			}
			if slot.Nil || taken[slot.Field] && !stacked {
				return true
			}
			sizes, ok := p.stringSizes(p.Names.G+"."+slot.Field, p.schema.Index(slot.Type))
			if stacked {
				return ok && len(sizes) == 0
			}
			taken[slot.Field], plan.Fields, plan.Sizes = true, append(plan.Fields, slot.Field), append(plan.Sizes, sizes...)
			return ok
		})
	}
	takeSite := func(site *layout.Site) bool {
		if f := site.Func; f != nil && f.Caller != nil && !site.Stacked && !taken[f.Caller.Field] {
			taken[f.Caller.Field], plan.Fields = true, append(plan.Fields, f.Caller.Field)
		}
		return take(site.Saved, site.Stacked)
	}
	if !take(p.machine.State, false) || !all(p.machine.Sites, takeSite) {
		return nil
	}
	for _, f := range p.machine.Funcs {
		if f.Depth != nil {
			plan.Fields = append(plan.Fields, f.Stack, f.Depth.Field)
		} else if f.Stack != "" {
			plan.Stacks = append(plan.Stacks, f.Stack)
			plan.Sizes = append(plan.Sizes, fmt.Sprintf("%sStackSize(%s.%s)", p.Runtime, p.Names.G, f.Stack))
		}
	}
	return plan
}

// stringSizes returns the lengths of the strings in a flat value, as Go text. It
// is not ok if they are in an array, or if a part of the value is not saved.
func (p *planner) stringSizes(value string, index int) (sizes []string, ok bool) {
	switch t := p.schema.Types[index]; {
	case t.Empty:
	case t.Kind == "string":
		return []string{"len(" + value + ")"}, true
	case t.Kind == schema.Array:
		sizes, ok = p.stringSizes(value, t.Elem)
		return nil, ok && len(sizes) == 0
	case t.Kind == schema.Struct:
		ok = !p.isPartial(index) && all(t.Fields, func(field schema.Var) bool {
			inner, ok := p.stringSizes(value+"."+field.Name, field.Type)
			sizes = append(sizes, inner...)
			return ok
		})
		return sizes, ok
	}
	return nil, true
}

// isPartial reports whether a struct type has fields that are not saved.
func (p *planner) isPartial(index int) bool {
	return len(p.schema.Types[index].Fields) < p.schema.GoTypes[index].Underlying().(*types.Struct).NumFields()
}
