package snapshot

import (
	"go/types"
	"slices"

	"github.com/duffgen/duffgen/gen/layout"
	"github.com/duffgen/duffgen/gen/load"
)

// A Codec is an entry of the spec's codecs. Load uses Env, which are fields of
// the variable Machine.
type Codec struct {
	Type, As, Save, Load string
	Nillable, Fallible   bool
	Machine              string
	Env                  []Env
}

func (p *planner) codec(source *load.Codec) *Codec {
	p.file.Claim("v")
	codec := &Codec{Nillable: types.AssignableTo(types.Typ[types.UntypedNil], source.Type), Fallible: source.Fallible, Machine: "_"}
	for _, param := range source.Env {
		p.file.Claim(param.Name())
		at := slices.IndexFunc(p.machine.Env, func(slot *layout.Slot) bool { return slot.Name == param.Name() })
		codec.Env, codec.Machine = append(codec.Env, Env{Param: param.Name(), Field: p.machine.Env[at].Field}), p.Names.G
	}
	if slices.ContainsFunc(codec.Env, func(env Env) bool { return env.Param == p.Names.G }) {
		codec.Machine = p.file.Name("machine")
	}
	codec.Type, codec.As = p.file.Type(source.Type), p.file.Type(source.As)
	codec.Save, codec.Load = source.Save.Text(p.file.Object), source.Load.Text(p.file.Object)
	return codec
}
