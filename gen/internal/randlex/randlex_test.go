package randlex

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/gen/dfa"
	"github.com/duffgen/duffgen/spec"
	"github.com/duffgen/duffgen/spec/diag"
)

var (
	first  = flag.Uint64("seed", 0, "the seed of the first rule set")
	count  = flag.Uint64("sets", uint64(len(runs)), "how many rule sets to try")
	inputs = flag.Int("inputs", 30, "how many inputs to give to each")
)

const setsPerBuild = 50

// TestRandomRuleSets is quick. For a long run:
//
//	go test ./gen/internal/randlex -timeout 0 -seed 100 -sets 2000 -inputs 200
func TestRandomRuleSets(t *testing.T) {
	var sets []RuleSet
	for seed := range *count {
		sets = append(sets, Generate(*first+seed, func(set RuleSet) bool { return compiles(t, set) }))
	}
	for group := range slices.Chunk(sets, setsPerBuild) {
		t.Run(group[0].Name(), func(t *testing.T) { compare(t, group) })
	}
}

// Each run has a rule to itself here, so that no other changes how it is tested. With
// the counted repeats, there are first bytes enough for a jump table.
func TestEveryWordTest(t *testing.T) {
	var set RuleSet
	for i, run := range runs {
		set.Rules = append(set.Rules, Rule{Pattern: fmt.Sprintf("%c%s+", 'A'+i, run), Modes: []int{0}, Begin: stay})
	}
	set.Rules = append(set.Rules, Rule{Pattern: `#(?:u[0-9a-f][0-9a-f][0-9a-f])+`, Modes: []int{0}, Begin: stay},
		Rule{Pattern: `a\d|b\s|c+`, Modes: []int{0}, Begin: stay})
	compare(t, []RuleSet{set})
}

// Keywords are looked up after a name is read, but only where that gives the same rule.
func TestKeywordsBesideNames(t *testing.T) {
	const words = `do|else|for|fallthrough|go|goto|if|kind|r`
	in := func(pattern string, modes ...int) Rule { return Rule{Pattern: pattern, Modes: modes, Begin: stay} }
	toSecond, toInitial := Rule{Pattern: `<`, Modes: []int{0}, Begin: 1}, Rule{Pattern: `>`, Modes: []int{1}}
	var sets []RuleSet
	for i, rules := range [][]Rule{
		{in(words, 0), in(`iff|dot`, 0), in(`[a-z]\w*`, 0), in(`(?s).`, 0)},
		{in(words, 0), {Pattern: `end`, Modes: []int{0}, Begin: stay, Skipped: true}, in(`r"[^"]*"`, 0), in(`\pL+`, 0), in(` `, 0)},
		{in(`(?i)as|is|ok|ps|us|kind`, 0), in(`bé|cé|dé|eé|fé`, 0), in(`\pL+`, 0), in(` `, 0), in(`,`, 0)},
		{in(words, 0), in(`(?s).+`, 0)},
		{in(words, 0, 1), in(`[a-z]+`, 0, 1), toSecond, toInitial, in(` `, 0, 1)},
		{in(words, 0), in(words, 1), in(`[a-z]+`, 0, 1), toSecond, toInitial, in(` `, 0, 1)},
		{in(words, 1), in(`[a-z]+`, 0, 1), toSecond, toInitial, in(`(?:`+words+`)!`, 0), in(`(?s).`, 0, 1)},
	} {
		sets = append(sets, RuleSet{Seed: uint64(i), Rules: rules})
	}
	compare(t, sets)
}

// The deepest states of a large automaton are in its tables only.
func TestMoreStatesThanAreCoded(t *testing.T) {
	compare(t, []RuleSet{{Rules: []Rule{
		{Pattern: `[ab]*a[ab]{9}`, Modes: []int{0}, Begin: stay},
		{Pattern: `(?s).`, Modes: []int{0}, Begin: stay},
	}}})
}

func compiles(t *testing.T, set RuleSet) bool {
	t.Helper()
	file, err := spec.Parse("l.duff.yaml", []byte("lexers:\n"+set.YAML()))
	if err != nil {
		t.Fatal(err)
	}
	return dfa.Build(file.Generators[0], new(diag.List)) != nil
}

const program = `package main

import (
	"log"

	"github.com/duffgen/duffgen/gen/internal/randlex"
)

type Token = randlex.Token

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
%s}
`

func compare(t *testing.T, sets []RuleSet) {
	t.Helper()
	repo, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	// The program links code that this test does not. Listing it keeps go test from
	// giving a cached result once that has changed.
	for _, linked := range []string{".", filepath.Join(repo, "runtimelib")} {
		if _, err := os.ReadDir(linked); err != nil {
			t.Fatal(err)
		}
	}
	dir, lexers, calls := t.TempDir(), "lexers:\n", ""
	for _, set := range sets {
		lexers += set.YAML()
		calls += fmt.Sprintf("\tcheck(randlex.Compare(%#v, func() randlex.Lexer { return New%s() }, %d))\n", set, set.Name(), *inputs)
	}
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	// The module lies below gen, so that it may import this package.
	write(filepath.Join(dir, "go.mod"), fmt.Sprintf("module %[1]s/gen/scratch\ngo 1.26.0\nrequire %[1]s v0.0.0\nreplace %[1]s => %q\n", "github.com/duffgen/duffgen", repo))
	write(filepath.Join(dir, "l.duff.yaml"), lexers)
	write(filepath.Join(dir, "main.go"), fmt.Sprintf(program, calls))
	env := []string{"GOFLAGS=-mod=mod -buildvcs=false", "GOPROXY=off", "GOWORK=off"}
	result, err := gen.Generate(t.Context(), gen.Config{Dir: dir, Env: env})
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range result.Files {
		write(file.Path, string(file.Content))
	}
	for _, verb := range []string{"vet", "run"} {
		cmd := exec.CommandContext(t.Context(), "go", verb, ".")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", verb, err, out)
		}
	}
}
