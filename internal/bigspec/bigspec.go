// Package bigspec writes specs of any size, for the tests and benchmarks of how
// the compiler's cost grows.
package bigspec

import (
	"fmt"
	"strconv"
	"strings"
)

// Shapes are ways for a spec to have about n yield points, by name. Each has a
// generator G0 with the params (n int).
var Shapes = map[string]func(n int) string{
	"straight": func(n int) string { return one(repeat(n, "yield(n + @)")) },
	"locals":   func(n int) string { return one(repeat(n, "v@ := n * @\nyield(v@)\nn += v@")) },
	"live": func(n int) string {
		return one(repeat(liveLocals, "v@ := n * @") + repeat(n/4, "yield(@)\nv&++\nyield(v&)\nyield(n)\nyield(n + v&)") + repeat(liveLocals, "n += v@") + "yield(n)")
	},
	"branches": func(n int) string {
		return one("for i := range n {\n" + repeat(n/4, "if i%7 == @%7 {\n  yield(i)\n} else {\n  n--\n}") +
			"switch i {\n" + repeat(n*3/8, "case @:\n  yield(i + @)\n  if n > @ {\n    continue\n  }\n  yield(n)") + "}\n}")
	},
	"labelled": func(n int) string { return one(repeat(n, "step@: yield(n + @)")) },
	"fragments": func(n int) string {
		return one(repeat(n/4, "n += f@(n)")) + "fragments:\n" +
			repeat(n/4, "  - name: f@\n    params: a int\n    returns: int\n    body: |\n      yield(a)\n      yield(a + @)\n      yield(n)\n      return a")
	},
	"pointers": func(n int) string {
		return "declarations: 'type node struct { v int; next *node }'\n" +
			one("var list *node\n"+repeat(n/2, "p@ := &node{n, list}\nyield(p@.v)\nlist = p@\nyield(list.v)"))
	},
	"replies": func(n int) string {
		return one("defer func() { n = 0 }()\n"+repeat(n, "n += yield(n + @)")) + "    receives: int\n"
	},
	"c": func(n int) string {
		return "targets: [go, c]\n" + one(repeat(n/2, "v@ := int32(@)\nyield(n)\nyield(n + int(v@))"))
	},
	"generators": func(n int) string { return Generators(0, n/pointsEach) },
}

const (
	liveLocals = 30
	pointsEach = 20
)

// Generators returns a spec with count small generators, numbered from first.
func Generators(first, count int) string {
	text := "generators:\n"
	for i := range count {
		text += generator(first+i, "for i := range n {\n"+repeat(pointsEach, "  yield(i + @)")+"}")
	}
	return text
}

// AllLive returns a spec in which each of n yields adds a local that stays live
// to the end, so that its snapshots have n*n/2 variables between them.
func AllLive(n int) string {
	return one(repeat(n, "v@ := n * @\nyield(v@)") + repeat(n, "n += v@") + "yield(n)")
}

func one(body string) string { return "generators:\n" + generator(0, body) }

func generator(number int, body string) string {
	const margin = "\n      "
	return fmt.Sprintf("  - name: G%d\n    params: n int\n    yields: int\n    body: |%s%s\n",
		number, margin, strings.ReplaceAll(strings.TrimSuffix(body, "\n"), "\n", margin))
}

// repeat writes lines n times, with @ counting up, and & doing so modulo liveLocals.
func repeat(n int, lines string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(lines, "@", strconv.Itoa(i)), "v&", "v"+strconv.Itoa(i%liveLocals)) + "\n")
	}
	return text.String()
}
