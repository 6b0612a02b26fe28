package layout

import (
	"go/token"
	"maps"

	"github.com/duffgen/duffgen/gen/load"
)

// applySettings marks what the spec says is not saved.
func (p *Plan) applySettings() {
	if len(p.Env) > 0 && !p.gen.Source.InProcess {
		p.OriginField = p.Members.New("origin")
	}
	p.Settings = p.gen.Settings
	transient := map[token.Pos]bool{}
	maps.Copy(transient, p.Settings.Transient)
	// A body that is compiled into this one has the same settings.
	for _, s := range p.pkg.Specs {
		for _, other := range s.Generators {
			if other.Form == load.Body {
				maps.Copy(transient, other.Settings.Transient)
			}
		}
	}
	p.Settings.Transient = transient
	for v, home := range p.Homes {
		home.Transient = transient[v.Pos] && !v.Hidden
	}
}
