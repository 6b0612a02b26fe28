package gen

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/spec/diag"
)

// here marks the place in a body at which the finding must point.
const here = "‸"

type refusal struct {
	// keys are added to a generator that yields int.
	keys, body    string
	cause, wayOut string
}

const (
	goroutine       = "cannot yield from another goroutine"
	foreignCallback = "which is not compiled with the generator"
	foreignRange    = "cannot yield inside a range over this iterator"
	misplacedHook   = "a hook must be a top-level statement"
	takenTypeName   = "its name is taken"
	envWrite        = "it is an env param"
	envKeys         = "params: (n int, box struct{ N [2]int })\nenv: [n, box]"
)

var refusals = map[string]refusal{
	"go_literal":  {"", "‸go func() { yield(1) }()", goroutine, "channel"},
	"go_yield":    {"", "‸go yield(1)", goroutine, "channel"},
	"go_variable": {"", "emit := func() { yield(1) }\n‸go emit()", goroutine, "channel"},
	"go_fragment": {"fragments: [{name: emit, body: yield(1)}]", "‸go emit()", goroutine, "channel"},
	"go_helper":   {"", "start := func(f func()) { ‸go f() }\nstart(func() { yield(1) })", goroutine, "channel"},

	"callback_literal":  {"", "sort.Search(3, ‸func(i int) bool { yield(i); return true })", foreignCallback, "afterwards"},
	"callback_variable": {"", "emit := func() { yield(1) }\nnew(sync.Once).Do(‸emit)", foreignCallback, "afterwards"},
	"callback_generic":  {"", "_ = slices.IndexFunc([]int{1}, ‸func(i int) bool { yield(i); return true })", foreignCallback, "afterwards"},
	"callback_param":    {"params: (each func(func(int)))\nenv: [each]", "each(‸func(i int) { yield(i) })", foreignCallback, "afterwards"},
	"callback_any":      {"", "reflect.ValueOf(‸func() { yield(1) }).Call(nil)", foreignCallback, "afterwards"},

	"range_std":   {"", "for line := range ‸strings.Lines(\"a\") {\n  yield(len(line))\n}", foreignRange, "snapshot: false"},
	"range_param": {"params: (items iter.Seq[int])\nenv: [items]", "for v := range ‸items {\n  yield(v)\n}", foreignRange, "snapshot: false"},

	"pause":          {"", "yield(1)\n‸pause()", "pause needs a generator with an error result", "returns: error"},
	"pause_fragment": {"returns: int", "rest := func() { ‸pause() }\nrest()\nreturn 1", "pause needs a generator with an error result", "returns: error"},

	"env_assign":    {envKeys, "‸n = 2\nyield(n)", envWrite, "out of env"},
	"env_increment": {envKeys, "‸n++\nyield(n)", envWrite, "out of env"},
	"env_field":     {envKeys, "‸box.N[1] += 2\nyield(n)", envWrite, "out of env"},
	"env_closure":   {envKeys, "func() { ‸n = 2 }()\nyield(n)", envWrite, "out of env"},
	"env_range":     {envKeys, "‸for n = range 3 {\n  yield(n)\n}", envWrite, "out of env"},
	"env_select":    {envKeys, "select {\ncase ‸n = <-make(chan int):\ndefault:\n}\nyield(n)", envWrite, "out of env"},

	"hook_nested":   {"", "if true {\n  ‸onExit(func() {})\n}", misplacedHook, "move it out"},
	"hook_loop":     {"", "for range 2 {\n  ‸onSuspend(func() {})\n  yield(1)\n}", misplacedHook, "move it out"},
	"hook_goto":     {"", "again:\n‸onResume(func() {})\nyield(1)\ngoto again", misplacedHook, "move it out"},
	"hook_range":    {"", "for range slices.Values([]int{1}) {\n  ‸onClose(func() {})\n}", misplacedHook, "move it out"},
	"hook_yields":   {"", "‸onReturn(func() { yield(1) })", "a hook cannot yield", ""},
	"hook_fragment": {"fragments: [{name: emit, body: yield(1)}]", "‸onSuspend(func() { emit() })", "a hook cannot yield", ""},
	"hook_consumes": {"preempt: manual", "‸onResume(func() { consume(1) })", "a hook cannot yield", ""},
	"hook_deferred": {"", "defer ‸onExit(func() {})", "not written under defer", ""},
	"hook_bare":     {"", "‸runtimelib.OnExit(func() {})", "is written under defer", ""},

	"callee_misspelt": {"preempt: loops\nfragments: [{name: emit, body: yield(1)}]\ncallees: {‸emti: opaque}", "emit()", "emti", "emit"},

	"type_twice":     {"", "{\n  type row int\n  yield(len(fmt.Sprintf(\"%T\", row(1))))\n}\ntype ‸row string\nvar _ any = row(\"\")", takenTypeName, "rename it"},
	"alias_embedded": {"", "type ID = int\ntype row struct{ ‸ID }\nr := row{1}\nyield(1)\nyield(r.ID)", "cannot embed ID", "package level"},
	"type_shadowed":  {"", "type ‸NewG struct{}\nyield(len(fmt.Sprintf(\"%T\", NewG{})))", takenTypeName, "rename it"},

	"unnameable": {"snapshot: false", "‸order := binary.BigEndian\nyield(1)\nyield(int(order.Uint16([]byte{1, 2})))", "cannot name bigEndian", "interface type"},
}

func (r refusal) spec() string {
	return "package: p\ngenerators:\n  - name: G\n    yields: int\n" + indent(r.keys, 4) + "    body: |\n" + indent(r.body, 6)
}

// unmark returns text without its mark, and the place of that.
func unmark(text string) (plain string, line, col int) {
	before, after, _ := strings.Cut(text, here)
	return before + after, strings.Count(before, "\n") + 1, len(before) - strings.LastIndex(before, "\n")
}

func indent(text string, spaces int) string {
	margin := strings.Repeat(" ", spaces)
	return margin + strings.ReplaceAll(text, "\n", "\n"+margin) + "\n"
}

// generateModule compiles every spec in a new module of these files.
func generateModule(t *testing.T, files map[string]string) (*Result, error) {
	t.Helper()
	return Generate(t.Context(), moduleConfig(t, files))
}

func moduleConfig(t *testing.T, files map[string]string) Config {
	t.Helper()
	repo, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	files["go.mod"] = "module m\ngo 1.26.0\nrequire github.com/duffgen/duffgen v0.0.0\nreplace github.com/duffgen/duffgen => " + strconv.Quote(repo) + "\n"
	return Config{
		Dir: writeTree(t, files), Paths: []string{"./..."}, Env: []string{"GOFLAGS=-mod=mod", "GOPROXY=off", "GOWORK=off"},
	}
}

func TestRefusalsGivePlaceCauseAndWayOut(t *testing.T) { checkRefusals(t, refusals, refusal.spec) }

func checkRefusals(t *testing.T, refusals map[string]refusal, specOf func(refusal) string) {
	t.Helper()
	files := map[string]string{}
	for name, r := range refusals {
		files[name+"/g.duff.yaml"], _, _ = unmark(specOf(r))
	}
	_, err := generateModule(t, files)
	var findings diag.List
	if !errors.As(err, &findings) {
		t.Fatalf("got %v, want findings", err)
	}
	byFolder := map[string]diag.List{}
	for _, d := range findings {
		folder := filepath.Base(filepath.Dir(d.Pos.File))
		byFolder[folder] = append(byFolder[folder], d)
	}
	for name, r := range refusals {
		t.Run(name, func(t *testing.T) {
			got := byFolder[name]
			if len(got) != 1 {
				t.Fatalf("got %d findings, want one:\n%v", len(got), got)
			}
			_, line, col := unmark(specOf(r))
			d := got[0]
			if d.Pos.Line != line || d.Pos.Col != col || !strings.Contains(d.Message, r.cause) || !strings.Contains(strings.Join(d.Notes, "\n"), r.wayOut) {
				t.Errorf("got %v\nwant %d:%d, %q and %q", got, line, col, r.cause, r.wayOut)
			}
		})
	}
}
