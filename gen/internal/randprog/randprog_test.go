package randprog

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestASeedGivesOneProgram(t *testing.T) {
	for seed := range uint64(20) {
		if first, second := Generate(seed, Go), Generate(seed, Go); first != second {
			t.Errorf("seed %d gave\n%s\nand\n%s", seed, first.Text, second.Text)
		}
	}
}

func TestFeaturesSelectWhatIsWritten(t *testing.T) {
	var full, heapless strings.Builder
	for seed := range uint64(150) {
		full.WriteString(Generate(seed, Go).Text)
		heapless.WriteString(Generate(seed, Heapless).Text)
	}
	for _, construct := range []string{
		`func\(`, `map\[`, `\[\]int`, `:= &`, `\.\(type\)`, `string`, `recover\(`, `trace\(`,
		`\[T any\]`, `\.add\n`, `range tree`,
	} {
		pattern := regexp.MustCompile(construct)
		if !pattern.MatchString(full.String()) || pattern.MatchString(heapless.String()) {
			t.Errorf("%s must be among the programs for Go, and not among the heapless", construct)
		}
	}
	for _, construct := range []string{"panic(", "yieldFrom(", "tryYield(", "receive(", "depth-1"} {
		if !strings.Contains(full.String(), construct) || !strings.Contains(heapless.String(), construct) {
			t.Errorf("%s must be among the programs for Go, and among the heapless", construct)
		}
	}
}

func TestParseFeatures(t *testing.T) {
	if got, err := ParseFeatures("Go, -Panics,-Bodies"); err != nil || got != Go&^(Panics|Bodies) {
		t.Errorf("got %b, %v", got, err)
	}
	for _, bad := range []string{"Go,Panix", "Maps"} {
		if _, err := ParseFeatures(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

const runner = `package cases

import (
	"fmt"
	"iter"
)

func trace(values ...any) { fmt.Println(values...) }

func run(name string, program any) {
	defer func() { trace("end of", name, recover()) }()
	switch program := program.(type) {
	case func(int) int:
		trace(program(7))
	case func(int) iter.Seq[int]:
		program(7)(func(item int) bool { trace(item); return true })
	}
}
`

// A dependence on map order, or on what the compiler may reorder, shows as a
// difference between builds.
func TestProgramsRunAlikeHoweverTheyAreBuilt(t *testing.T) {
	const programs, maxLines = 30, 5000
	files := map[string]string{"go.mod": "module cases\n\ngo 1.26\n"}
	var calls string
	for seed := range uint64(programs) {
		program := Generate(seed, Go&^Bodies|PlainFunctions|YieldsWhilePanicking)
		files[program.Name] = program.Text
		calls += fmt.Sprintf("run(%q, Case%d)\n", program.Name, seed)
	}
	files["main.go"] = runner + "func main() " + braces(calls)
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(strings.Replace(text, "package cases", "package main", 1)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := func(flags string) []string {
		cmd := exec.CommandContext(t.Context(), "go", "run", "-gcflags="+flags, ".")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return regexp.MustCompile(`(?s).*?end of .*?\n`).FindAllString(string(out), -1)
	}
	optimised, plain := run(""), run("-N -l")
	if len(optimised) != programs || len(plain) != programs {
		t.Fatalf("%d and %d of %d programs ended", len(optimised), len(plain), programs)
	}
	for seed, output := range optimised {
		if output != plain[seed] || strings.Count(output, "\n") > maxLines {
			t.Errorf("seed %d runs long, or differs:\n%s\nwithout optimisations:\n%s", seed, output, plain[seed])
		}
	}
}
