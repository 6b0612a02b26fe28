package ir

import (
	"go/token"
	"strconv"
	"strings"
	"unicode"
)

// Names hands out distinct identifiers. The zero value is ready.
type Names struct {
	// Taken, if set, reports the names that are in use elsewhere.
	Taken func(name string) bool
	used  map[string]int
}

// Reserve keeps names from being handed out.
func (n *Names) Reserve(names ...string) {
	if n.used == nil {
		n.used = map[string]int{}
	}
	for _, name := range names {
		n.used[name] = max(n.used[name], 1)
	}
}

// New returns an unused identifier that is close to hint.
func (n *Names) New(hint string) string {
	n.Reserve()
	hint = Identifier(hint)
	name := hint
	for n.used[name] > 0 || token.IsKeyword(name) || n.Taken != nil && n.Taken(name) {
		n.used[hint] = max(n.used[hint], 1) + 1
		name = hint + strconv.Itoa(n.used[hint])
	}
	n.Reserve(name)
	return name
}

// Identifier returns text as an unexported identifier.
func Identifier(text string) string {
	var name strings.Builder
	upper := false
	for _, r := range text {
		switch {
		case !unicode.IsLetter(r) && r != '_' && (!unicode.IsDigit(r) || name.Len() == 0):
			upper = true
			continue
		case name.Len() == 0:
			r = unicode.ToLower(r)
		case upper:
			r = unicode.ToUpper(r)
		}
		name.WriteRune(r)
		upper = false
	}
	if name.Len() == 0 || name.String() == "_" {
		return "unnamed"
	}
	return name.String()
}
