package difftest

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/spec/diag"
	"github.com/duffgen/duffgen/templates"
)

// counter is a machine for a case that counts to three, with a gap for each fault.
const counter = `package cases

import (
	"iter"

	"github.com/duffgen/duffgen/runtimelib"
)

type NAME struct {
	i int
	closed   bool
}

func NewNAME() *NAME { return &NAME{} }

func RestoreNAME(data []byte) (*NAME, error) {
	g := NewNAME()
	return g, g.UnmarshalBinary(data)
}

func (g *NAME) Next() (int, error) {
	/*next*/
	if g.i >= 3 || g.closed {
		return 0, g.end()
	}
	g.i++
	trace("at", g.i)
	return g.i, nil
}

func (g *NAME) end() error {
	if g.i > 0 && g.i < 4 && !g.closed {
		trace("deferred")
	}
	g.i = 4
	return runtimelib.ErrStopIteration
}

func (g *NAME) Close() error {
	/*close*/
	_ = g.end()
	g.closed = true
	return nil
}

func (g *NAME) Fill(dst []int) (n int, err error) {
	for ; n < len(dst); n++ {
		if dst[n], err = g.Next(); err != nil {
			return n, err
		}
	}
	/*fill*/
	return n, nil
}

func (g *NAME) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for v, err := g.Next(); err == nil && yield(v); v, err = g.Next() {
		}
		/*all*/
	}
}

func NAMESeq() iter.Seq[int] {
	return func(yield func(int) bool) {
		g := NewNAME()
		g.All()(yield)
		/*seq*/
		g.Close()
	}
}

func (g *NAME) Point() string                  { return "" }
func (g *NAME) MarshalBinary() ([]byte, error) { return g.AppendBinary(nil) }

func (g *NAME) Clone() (*NAME, error) {
	/*clone*/
	c := *g
	return &c, nil
}

func (g *NAME) AppendBinary(b []byte) ([]byte, error) {
	if g.closed {
		return nil, runtimelib.ErrNotSuspended
	}
	b = append(b, byte(g.i))
	/*save*/
	return b, nil
}

func (g *NAME) UnmarshalBinary(data []byte) error {
	g.i = int(data[0])
	/*load*/
	return nil
}
`

// faults maps a case to the code put in a gap, and to words of its verdict.
var faults = map[string]struct{ gap, code, want string }{
	"Sound":       {},
	"WrongItem":   {"next", "if g.i == 1 { g.i++ }", "plain: step 2 differs"},
	"Panics":      {"next", `if g.i == 2 { panic("oops") }`, "panic: oops"},
	"SkipsDefer":  {"close", "g.closed = true", "Close after 1 steps"},
	"RunsAhead":   {"fill", "if g.i == 3 { _ = g.end() }", "Fill by 1"},
	"BreakCloses": {"all", "_ = g.end()", "a break after 1 steps ran the body"},
	"SeqLeaks":    {"seq", "g.closed = true", "the break differs from Close"},
	"SharedClone": {"clone", "if g != nil { return g, nil }", "cloned at every suspension"},
	"Forgets":     {"load", "g.i = min(g.i, 1)", "other bytes"},
	"Unstable":    {"save", "b = append(b, UNOPTIMISED)", "optimisations change the snapshot"},
	"Crashes":     {"load", `go panic("elsewhere"); select {}` + "\n}\nfunc _() error {", "the program ended"},
	"Miscompiled": {"next", "undefined()", "the generated code does not compile"},
	"Refused":     {want: "not today"},
	"Explodes":    {want: "the compiler failed: panic: in the compiler"},
}

func faultyCompiler(_ context.Context, cfg gen.Config) (*gen.Result, error) {
	result := &gen.Result{}
	for _, dir := range cfg.Paths {
		path := filepath.Join(cfg.Dir, dir, "faults.duff.yaml")
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for _, match := range regexp.MustCompile(`name: Gen(\w+)`).FindAllStringSubmatch(string(text), -1) {
			name, fault := match[1], faults[match[1]]
			switch name {
			case "Refused":
				return nil, diag.List{{Pos: diag.Pos{File: path}, Message: "not today"}}
			case "Explodes":
				panic("in the compiler")
			}
			code := strings.Replace(counter, "/*"+fault.gap+"*/", fault.code, 1)
			code = strings.NewReplacer("NAME", "Gen"+name, "UNOPTIMISED", fmt.Sprintf("%q[0]", fmt.Sprint(cfg.Unoptimised))).Replace(code)
			result.Files = append(result.Files, gen.File{Path: filepath.Join(cfg.Dir, dir, name+".go"), Content: []byte(code)})
			only := &templates.Point{}
			graph := &templates.Generator{Name: "Gen" + name, Points: []*templates.Point{only}, Transitions: []templates.Transition{{From: only, To: only}}}
			result.Descriptions = append(result.Descriptions, gen.Description{SpecPath: path, Spec: &templates.Spec{Generators: []*templates.Generator{graph}}})
		}
	}
	return result, nil
}

func TestEachFaultIsReportedUnderItsOwnCase(t *testing.T) {
	text := "package cases\n"
	for _, name := range slices.Sorted(maps.Keys(faults)) {
		text += "func Case" + name + `(yield func(int) bool) {
			defer trace("deferred")
			for i := 1; i <= 3; i++ {
				if trace("at", i); !yield(i) { return }
			}
		}` + "\n"
	}
	cases, err := casesOf([]Source{{Name: "faults.go", Text: text}})
	if err != nil {
		t.Fatal(err)
	}
	verdicts, err := judgeAll(t.Context(), t.TempDir(), faultyCompiler, cases)
	if err != nil {
		t.Error(err)
	}
	for _, c := range cases {
		got, want := verdicts[c].err, faults[strings.TrimPrefix(c.Func, casePrefix)].want
		if (got == nil) != (want == "") || got != nil && !strings.Contains(got.Error(), want) {
			t.Errorf("%s: want %q, got %v", c.ID(), want, got)
		}
	}
}
