package gen

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/templates"
)

// generateTree compiles files in a module of their own.
func generateTree(t *testing.T, cfg Config, files map[string]string) (*Result, error) {
	t.Helper()
	repo, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	files["go.mod"] = "module m\ngo 1.26.0\nrequire github.com/duffgen/duffgen v0.0.0\nreplace github.com/duffgen/duffgen => " + strconv.Quote(repo) + "\n"
	cfg.Dir, cfg.Env = writeTree(t, files), []string{"GOFLAGS=-mod=mod", "GOPROXY=off", "GOWORK=off"}
	return Generate(t.Context(), cfg)
}

// sketch lists where each point leads, with ~ before what takes an unwinding and * for a join.
func sketch(g *templates.Generator) string {
	name := strings.NewReplacer("(start)", "^", "(finished)", "$", g.Name, "")
	var lines []string
	for i, t := range g.Transitions {
		if i == 0 || t.From != g.Transitions[i-1].From {
			lines = append(lines, name.Replace(t.From.Name)+map[bool]string{true: "*"}[t.From.Kind == "join"]+":")
		}
		lines[len(lines)-1] += " " + map[bool]string{true: "~"}[t.Unwinding] + name.Replace(t.To.Name) + map[bool]string{true: "*"}[t.To.Kind == "join"]
	}
	return strings.Join(lines, "; ")
}

// The differential tests check that no transition is missing. These check that none is made up.
func TestGraphHasOnlyTheseTransitions(t *testing.T) {
	cases := []struct{ keys, body, want string }{
		{"", "a: yield(1); b: yield(2)", "^: a; a: b; b: $"},
		{"", "for { a: yield(1) }", "^: a; a: a"},
		{"", "if n > 0 { a: yield(1) } else { b: yield(2) }; c: yield(3)", "^: a b; a: c; b: c; c: $"},
		{"", "switch n { case 0: a: yield(1); fallthrough; case 1: b: yield(2); default: c: yield(3) }", "^: a b c; a: b; b: $; c: $"},
		{"", `a: yield(1); if n > 0 { panic("no") }; b: yield(2)`, "^: a; a: b; b: $"},
		{"", "a: once(); b: yield(2); c: once()", "^: a/in; a/in: b; b: c/in; c/in: $"},
		{"", "a: down(n); b: yield(2)", "^: a/up b; a/up: a/up b; b: $"},
		{"", "a: yield(1); defer func() { z: yield(9) }(); b: yield(2); c: yield(3)", "^: a; a: b; b: c ~#1/z; c: #1/z; #1/z: $"},
		{"", "a: if tryYield(1) != nil { b: yield(2) }", "^: a; a: b $; b: $"},
		{"", "a: yieldFrom(NewHeld()); b: yield(2)", "^: a b; a: a b; b: $"},
		{"preempt: manual,", "a: pause(); b: consume(1); c: yield(1)", "^: a; a: b c; b: c; c: $"},
		{"func: pushes", "", "^: a; a: b; b: $"},
		{"func: tidies", "", "^: a; a: b; b: $"},
	}
	text := `fragments:
  - {name: once, body: "in: yield(0)"}
  - {name: down, params: (n int), body: "if n > 0 { down(n-1); up: yield(n) }"}
generators:
  - {name: Held, yields: int, returns: error, maxDepth: 3, body: "yield(1); return nil"}
`
	for i, c := range cases {
		if c.body != "" {
			c.keys += fmt.Sprintf(" params: (n int), yields: int, body: %q", c.body)
		}
		text += fmt.Sprintf("  - {name: G%d, %s}\n", i, c.keys)
	}
	const iterator = "func %s(yield func(int) bool) {\n%s\na: for !yield(1) { break a }\nb: for !yield(2) { break b }\n}\n"
	result, err := generateTree(t, Config{Describe: true, SkipFiles: true}, map[string]string{
		"a.duff.yaml": text,
		"a.go":        "package m\n" + fmt.Sprintf(iterator, "pushes", "") + fmt.Sprintf(iterator, "tidies", "defer println()"),
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		if got := sketch(result.Descriptions[0].Generators[1+i]); got != c.want {
			t.Errorf("%s %s\n got %s\nwant %s", c.keys, c.body, got, c.want)
		}
	}
}

func TestGraphSaysWhatIsSaved(t *testing.T) {
	result, err := generateTree(t, Config{Describe: true}, map[string]string{"a.duff.yaml": `package: m
fragments:
  - {name: down, params: (left int), body: "if left > 0 { deeper: down(left-1); up: yield(left) }"}
generators:
  - name: G
    params: (w io.Writer, n int, words ...string)
    env: [w]
    state: Count int
    transient: [cache]
    yields: int
    body: |
      cache := n
      a: down(n)
      b: yield(len(words))
      println(cache)
`})
	if err != nil {
		t.Fatal(err)
	}
	g := result.Descriptions[0].Generators[0]
	got := fmt.Sprint(g.Params, g.Env, g.State, g.Recursions)
	for _, p := range g.Points {
		got += fmt.Sprint("\n", p.Name, ":", p.Line, p.Saved)
	}
	const want = `[{w io.Writer} {n int} {words ...string}] [{w io.Writer}] [{Count int}] [{g0r0 deeper [{left int}]}]
(start):5 [{n int} {words []string}]
a/up:3 [{words []string}]
b:14 []
(finished):5 []`
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestGraphGrowsWithTheSource(t *testing.T) {
	const points = 1000
	doubling := "package: m\nfragments:\n  - {name: f0, body: yield(1)}\n"
	for i := range 40 {
		doubling += fmt.Sprintf("  - {name: f%d, body: 'f%d(); f%[2]d()'}\n", i+1, i)
	}
	files := map[string]string{"a.duff.yaml": doubling + `generators:
  - {name: Doubling, yields: int, body: f40()}
  - name: Optional
    params: (n int)
    yields: int
    body: |
` + strings.Repeat("      if n > 0 { yield(n) }\n", points)}

	result, err := generateTree(t, Config{Describe: true, SkipFiles: true, Only: "Optional"}, files)
	if err != nil {
		t.Fatal(err)
	}
	g := result.Descriptions[0].Generators[0]
	if len(g.Points) < points || len(g.Transitions) > 10*points {
		t.Errorf("%d points have %d transitions", len(g.Points), len(g.Transitions))
	}
	if _, err := generateTree(t, Config{Describe: true, SkipFiles: true, Only: "Doubling"}, files); err == nil || !strings.Contains(err.Error(), "too large to describe") {
		t.Errorf("2^40 points: %v", err)
	}
}

func TestReadmeShowsTheCurrentGraph(t *testing.T) {
	result, err := Generate(t.Context(), Config{Dir: "../examples/templates/pages", Describe: true})
	if err != nil {
		t.Fatal(err)
	}
	drawn, err := result.Descriptions[0].Draw("mermaid")
	readme, readErr := os.ReadFile("../README.md")
	if err != nil || readErr != nil || !slices.Contains(strings.Split(strings.ReplaceAll(string(readme), "\r", ""), "```"), "mermaid\n"+drawn) {
		t.Errorf("README.md does not show this graph (%v, %v):\n%s", err, readErr, drawn)
	}
}
