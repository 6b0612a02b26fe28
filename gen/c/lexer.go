package c

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/duffgen/duffgen/gen/dfa"
	"github.com/duffgen/duffgen/gen/ir"
)

// A lexer is the body that package dfa wrote, less its coded states: tables
// take less flash, so every token goes the way that Go keeps for the hard ones.
// What the body asks of runtimelib.Scanner, it asks here of duff_scanner.

// A Lexer is the data of a machine's input.
type Lexer struct {
	// Input names the field.
	Input                                string
	Tables                               []Table
	Classes, Ranges, MaxToken, MaxDoomed int
	// Narrow is set if a state fits a byte.
	Narrow bool

	// skipped are the coded states, scans the calls that find a token, and
	// starve is where the lexer waits for input.
	skipped map[*ir.Stmt]bool
	scans   map[*ir.Expr]bool
	starve  *ir.Stmt
}

// A Table is an array of bytes. A string would soon pass C99's limit.
type Table struct {
	Name string
	Rows []string
}

func newTable(name, bytes string) Table {
	const perRow = 24
	table := Table{Name: name}
	for row := range slices.Chunk([]byte(bytes), perRow) {
		var numbers []string
		for _, b := range row {
			numbers = append(numbers, strconv.Itoa(int(b)))
		}
		table.Rows = append(table.Rows, strings.Join(numbers, ", ")+",")
	}
	return table
}

// addLexer sets g.Lexer, or says why it cannot.
func (g *generator) addLexer() {
	const rangeBytes = 6
	source := g.gen.Source
	if source.Lexer.MaxToken == 0 {
		g.refuse("a lexer without maxToken", "set maxToken, which is how many bytes of a token the struct has room for")
		return
	}
	if g.held[g.gen] {
		g.refuse("a lexer inside another generator", "feed the lexer from the firmware, and send its tokens to the other")
	}
	for _, suffix := range strings.Fields("feed feed_end offset scan") {
		g.declare(g.Name+"_"+suffix, g.plan.Pos)
	}
	automaton := dfa.Build(source, &g.findings)
	tables := automaton.Tables()
	g.Lexer = &Lexer{
		Input: g.member(g.plan.Homes[g.plan.Program.Input].Field), Classes: tables.Classes, Ranges: len(tables.Wide) / rangeBytes,
		MaxToken: tables.MaxToken, MaxDoomed: automaton.MaxDoomed(), Narrow: len(tables.Outcomes)/2 <= 1<<8,
		skipped: map[*ir.Stmt]bool{}, scans: map[*ir.Expr]bool{},
	}
	if g.Lexer.Narrow {
		tables.Next = lowBytes(tables.Next)
	}
	g.Lexer.Tables = []Table{
		newTable("ascii", tables.ASCII), newTable("wide", tables.Wide), newTable("next", tables.Next), newTable("outcomes", tables.Outcomes),
	}
	g.Lexer.findParts(g.plan.Program.Root.Body)
}

func lowBytes(pairs string) string {
	low := make([]byte, len(pairs)/2)
	for i := range low {
		low[i] = pairs[2*i]
	}
	return string(low)
}

// findParts goes by the labels of package dfa, which come before any of a rule's.
func (l *Lexer) findParts(body []*ir.Stmt) {
	label := func(name string) int {
		return slices.IndexFunc(body, func(s *ir.Stmt) bool { return s.Kind == ir.Label && s.Name == name })
	}
	token, tabled, scanned := label("token"), label("tabled"), label("scanned")
	for _, s := range body[token+1 : tabled] {
		l.skipped[s] = true
	}
	again := body[label("again")]
	ir.Walk(body[scanned:], func(s *ir.Stmt) { l.skipped[s] = s.Kind == ir.Goto && s.Target == again })
	ir.WalkExprs(body[tabled:scanned], func(e *ir.Expr) { l.scans[e] = e.Op == ir.OpCall && e.Args[0].Op != ir.OpMethod })
	ir.Walk(body[scanned:], func(s *ir.Stmt) {
		if s.Kind == ir.Suspend && l.starve == nil {
			l.starve = s
		}
	})
}

func (l *Lexer) skips(s *ir.Stmt) bool { return l != nil && l.skipped[s] }

// room is for the longest token and the rune that ends it.
func (l *Lexer) room() int { return l.MaxToken + utf8.UTFMax }

func (l *Lexer) declaration() string {
	return fmt.Sprintf("struct { duff_scanner scanner; uint16_t doomed[%d]; uint8_t bytes[%d]; } %s", 2*l.MaxDoomed, l.room(), l.Input)
}

func (g *generator) isInput(t types.Type) bool { return g.Lexer != nil && g.isRuntime(t, "Scanner") }

// isTables reports whether t points to the tables in Go, whose code is never printed.
func (g *generator) isTables(t types.Type) bool {
	pointer, ok := t.(*types.Pointer)
	return ok && g.isRuntime(pointer.Elem(), "Automaton")
}

// status returns what the machine gives when it stops at s.
func (g *generator) status(s *ir.Stmt) string {
	if g.Lexer != nil && s == g.Lexer.starve {
		return "DUFF_NEED_INPUT"
	}
	return statuses[s.Mode]
}

// inputField returns e, a field of the Scanner.
func (p *printer) inputField(e *ir.Expr) string {
	input := "g->" + p.Lexer.Input
	if e.Obj.Name() == "Window" {
		return fmt.Sprintf("(%s){%s.bytes, %[2]s.scanner.len, %[2]s.scanner.len}", p.typ(e.Type), input)
	}
	return input + ".scanner." + identifier(e.Obj.Name())
}

// inputCall emits e and returns its results, if it is a call of the Scanner.
func (p *printer) inputCall(e *ir.Expr) []string {
	switch fun := e.Args[0]; {
	case p.Lexer == nil:
	case p.Lexer.scans[e]:
		rule, from, to := p.temp("found", ir.IntType), p.temp("from", ir.IntType), p.temp("to", ir.IntType)
		p.emit(rule, " = ", p.Name, "_scan(g, ", p.expr(e.Args[1]), ", &", from, ", &", to, ");")
		return []string{rule, from, to}
	case fun.Obj != nil && fun.Obj == p.spec.Runtime.Scope().Lookup("Text"):
		return []string{p.expr(&ir.Expr{Op: ir.OpSlice, Type: e.Type, Args: append(slices.Clone(e.Args[1:]), e.Args[3])})}
	case fun.Op != ir.OpMethod || !fun.Args[0].Any(func(part *ir.Expr) bool { return part.Var == p.plan.Program.Input }):
	case fun.Obj.Name() == "Refill":
		return []string{"(duff_error)DUFF_NEED_INPUT"}
	case fun.Obj.Name() == "LostMode":
		return []string{"DUFF_ERR_LOST_MODE"}
	case fun.Obj.Name() == "Failure":
		return []string{"g->" + p.Lexer.Input + ".scanner.failure"}
	}
	return nil
}

// codeInput emits the coding of the Scanner, and returns the most bytes that takes.
func (p *printer) codeInput() int64 {
	const header = 1 + 8
	input := "g->" + p.Lexer.Input
	p.emit("duff_code_scanner(codec, &", input, ".scanner, ", input, ".bytes, sizeof ", input, ".bytes);")
	return int64(numberBytes + header + p.Lexer.room())
}
