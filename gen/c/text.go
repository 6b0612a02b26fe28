package c

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// reserved are the words of C and C++, the macros that compilers predefine, and
// the names that generated functions use for their own variables.
var reserved = strings.Fields(`alignas alignof and and_eq asm auto bitand bitor bool break case catch char class
	co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default
	delete do double dynamic_cast else enum errno explicit export extern false float for friend goto i386 if inline int
	linux long main mutable namespace new noexcept not not_eq nullptr offsetof operator or or_eq private protected public
	register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch
	template this thread_local throw true try typedef typeid typename typeof union unix unsigned using virtual void
	volatile while xor xor_eq g out reply codec buf size`)

func isReserved(name string) bool {
	return slices.Contains(reserved, name) || strings.HasSuffix(name, "_t") || strings.HasPrefix(name, "duff_")
}

// identifier returns a Go name in snake case and ASCII.
func identifier(name string) string {
	var words strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		startsWord := i > 0 && unicode.IsUpper(r) &&
			(!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
		switch {
		case r > unicode.MaxASCII:
			fmt.Fprintf(&words, " u%04x ", r)
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			words.WriteByte(' ')
		case startsWord:
			words.WriteString(" " + string(unicode.ToLower(r)))
		default:
			words.WriteRune(unicode.ToLower(r))
		}
	}
	text := strings.Join(strings.Fields(words.String()), "_")
	if text == "" || unicode.IsDigit(rune(text[0])) || text == "duff" || strings.HasPrefix(text, "duff_") {
		return "x" + text
	}
	return text
}
