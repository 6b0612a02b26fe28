package dfa

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// The source has two paths. The states, as labels and gotos, find a token that
// needs no backtracking. Anything else goes to runtimelib.Scanner, which starts the
// token again from tables. So does a token that reaches the end of the input at
// hand, but the Scanner hands that back once it has joined more input to it:
//
//	token:
//		start = pos
//	state1:
//		if pos >= len(in) { stopped = 1; goto tabled }
//		switch in[pos] { case '"': pos++; goto state2 ... }
//	again:
//		switch input.Resume { case 1: goto state1 ... }
//	tabled:
//		rule, start, pos = input.Scan(tables, mode, start, stopped)
//		switch rule { case ScanAgain: goto again; case 0: goto rule0 ... }
//		input: wait for more
//	rule0:
//		BODY
//
// No state of the automaton is ever saved: only the token's bytes are.

// Names that start with duffgen_ are the compiler's own, and lose the prefix in
// the output. $ stands for it below.
const prefix = "duffgen_"

// InputField is the state field that holds the runtimelib.Scanner.
const InputField = prefix + "input"

// Mirrors has the variables that are copies of a field of the Scanner. They are
// loaded whenever the machine resumes, and so are never saved.
var Mirrors = map[string]string{prefix + "in": "Window", prefix + "pos": "Pos"}

// Needed lists the names that the source uses and does not declare.
var Needed = []string{"runtimelib", "bool", "byte", "false", "int", "int64", "len", "nil", "string", "true", "uint", "uint32"}

// A Part is Go of the compiler's, followed by the body of a rule if Rule is not
// negative.
type Part struct {
	Code string
	Rule int
}

// A Source is the Go that stands for a lexer's rules.
type Source struct {
	// State declares fields. Prologue comes before the fragments, and Body after.
	State, Prologue string
	Body            []Part
}

type writer struct {
	*Automaton
	strings.Builder
	parts []Part
	// wanted holds the labels that something jumps to.
	wanted map[string]bool
	queue  []int
	// inRepeat has the states that the test of a counted repeat passes.
	inRepeat map[int]bool
	deep     []bool
	// resumable are the deep states that have been written.
	resumable []int
	// coded is next for ASCII, but leads past the tries of keywords.
	coded    [][]int
	keywords map[int]keywords
}

func (w *writer) line(format string, args ...any) {
	fmt.Fprintf(&w.Builder, strings.ReplaceAll(format, "$", prefix)+"\n", args...)
}

func (w *writer) take() string {
	defer w.Reset()
	return w.String()
}

// modeID is saved in snapshots, so it does not depend on the order of the rules.
func modeID(mode *Mode) uint32 {
	return crc32.ChecksumIEEE([]byte(mode.Name)) ^ crc32.ChecksumIEEE([]byte(InitialMode))
}

// Source returns the lexer as Go. mentions reports whether the body of a rule
// uses a name.
func (a *Automaton) Source(mentions func(rule int, name string) bool) Source {
	w := &writer{Automaton: a, wanted: map[string]bool{}, inRepeat: map[int]bool{}, deep: a.deepStates()}
	w.coded, w.keywords = a.foldKeywords()
	var source Source
	w.line("$input runtimelib.Scanner\n$mode uint32")
	source.State = w.take()
	w.prologue()
	source.Prologue = w.take()

	w.line("var $in []byte\nvar $start, $pos, $stopped, $rule int\nvar $c byte\n_ = $c")
	w.line("$token:\n$start = $pos")
	w.byMode(func(mode *Mode) string { return w.enter(mode.entry) })
	for i := 0; i < len(w.queue); i++ {
		w.state(w.queue[i])
	}
	w.slowPath()
	for i := range a.lexer.Rules {
		w.rule(i, mentions)
	}
	source.Body = append(w.parts, Part{w.take(), noRule})
	return source
}

func (w *writer) prologue() {
	w.line("type $Mode uint32")
	for _, mode := range w.Modes {
		w.line("const %s $Mode = %#x", mode.Name, modeID(mode))
	}
	w.line("begin := func(to $Mode) { $mode = uint32(to) }\n_ = begin")
	w.line("$tables := func() runtimelib.Automaton {\nreturn runtimelib.Automaton{%s}\n}", w.tables())
	w.line("$scan := func(entry, start, stopped int) (rule, from, to int) {\ntables := $tables()\nreturn $input.Scan(&tables, entry, start, stopped)\n}")
	w.line("$wide := func(state int, rest []byte) (next, size int) {\ntables := $tables()\nreturn tables.Step(state, rest)\n}\n_ = $wide")
}

// tables returns the fields of a runtimelib.Automaton.
func (w *writer) tables() string {
	t := w.Tables()
	return fmt.Sprintf("Classes: %d, MaxToken: %d, ASCII: %+q, Wide: %+q, Next: %+q, Outcomes: %+q",
		t.Classes, t.MaxToken, t.ASCII, t.Wide, t.Next, t.Outcomes)
}

// isFinal reports whether a token cannot grow past state.
func (a *Automaton) isFinal(state int) bool {
	return !slices.ContainsFunc(a.next[state], func(to int) bool { return to != dead })
}

// byMode writes what action returns for the current mode, which must jump.
func (w *writer) byMode(action func(*Mode) string) {
	if len(w.Modes) == 1 {
		w.line("%s", action(w.Modes[0]))
		return
	}
	w.switchMode(action)
}

// switchMode is byMode that fails on a mode which only an earlier version had.
func (w *writer) switchMode(action func(*Mode) string) {
	w.line("switch $mode {")
	for _, mode := range w.Modes {
		w.line("case %#x:\n%s", modeID(mode), action(mode))
	}
	w.line("}\nreturn $input.LostMode()")
}

func (w *writer) jump(label string) string {
	w.wanted[label] = true
	return "goto " + prefix + label
}

func (w *writer) toRule(rule int) string {
	if r := w.lexer.Rules[rule]; !r.Body.IsSet() && !r.End {
		return w.jump("token")
	}
	return w.jump(fmt.Sprint("rule", rule+1))
}

func (w *writer) slowPath() {
	w.line("$again:")
	if len(w.resumable) > 0 {
		w.line("switch $input.Resume {")
		for _, state := range w.resumable {
			w.line("case %d:\ngoto $state%[1]d", state)
		}
		w.line("}")
	}
	if w.line("goto $token"); w.wanted["short"] {
		w.line("$short:\n$stopped = runtimelib.StoppedShort\ngoto $tabled")
	}
	w.line("$slow:\n$stopped = runtimelib.StoppedStuck\n$tabled:")
	// The first token after a restore always comes this way.
	w.switchMode(func(mode *Mode) string {
		return strings.ReplaceAll(fmt.Sprintf("$rule, $start, $pos = $scan(%d, $start, $stopped)\ngoto $scanned", mode.entry), "$", prefix)
	})
	w.line("$scanned:\n$in = $input.Window\nswitch $rule {\ncase runtimelib.ScanAgain:\ngoto $again")
	for i, rule := range w.lexer.Rules {
		if !rule.End {
			w.line("case %d:\n%s", i, w.toRule(i))
		}
	}
	w.line("case runtimelib.ScanFailed:\nreturn $input.Failure()\ncase runtimelib.ScanEnded:")
	w.byMode(func(mode *Mode) string {
		if mode.end == noRule {
			return "return nil"
		}
		return w.toRule(mode.end)
	})
	w.line("}\n$waiting:\nif err := $input.Refill(); err != nil {\n$starve(err)\n}\n$in, $pos = $input.Window, $input.Pos\ngoto $token")
}

// text returns the token of a rule. At the end of the input there is no byte to point to.
func (w *writer) text(rule int) string {
	text := "runtimelib.Text($in, $start, $pos)"
	if w.lexer.Rules[rule].End {
		text = "$in[$start:$pos:$pos]"
	}
	return strings.ReplaceAll(text, "$", prefix)
}

func (w *writer) rule(i int, mentions func(rule int, name string) bool) {
	if !w.wanted[fmt.Sprint("rule", i+1)] {
		return
	}
	w.line("$rule%d:\n$input.Pos = $pos\n{", i+1)
	if mentions(i, "text") {
		w.line("text := %s\n_ = text", w.text(i))
	}
	if mentions(i, "offset") {
		w.line("offset := $input.Base + int64($start)\n_ = offset")
	}
	w.line("{")
	w.parts = append(w.parts, Part{w.take(), i})
	if w.line("\n}\n}"); w.lexer.Rules[i].End {
		w.line("return nil")
	} else {
		w.line("goto $token")
	}
}
