package c

import (
	"go/types"

	"github.com/duffgen/duffgen/gen/schema"
)

// A lexer's input is the same in every version, so an image holds only where it
// is in the snapshot, and install loads it from there.

var inputOffset = types.Typ[types.Uint32]

func (g *generator) isSavedInput(entry schema.Type) bool {
	return g.Lexer != nil && entry.Name == g.spec.Runtime.Name()+".Scanner"
}

// skipInput emits what checks the input, and notes where it starts.
func (p *printer) skipInput(offset part) {
	p.data.Upgrades.Lexes = true
	p.emitf("%s = duff_skip_scanner(codec, %d);", offset.text, p.Lexer.room())
}

// loadInput emits what loads it. A version that was no lexer has none.
func (p *printer) loadInput(offset part) {
	delete(p.unread, "codec")
	p.emitBlock("if ((codec->at = "+offset.text+") != 0)", func() { p.codeInput() })
}
