package c_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/examples/firmware/board/boardtest"
	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/gen/lock"
)

const gcc = "gcc -std=c99 -pedantic -Wall -Wextra -Werror "

// A project is a module with one spec, which a test takes through versions.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T) project {
	p := project{t, t.TempDir()}
	root, err := filepath.Abs("../..")
	p.check(err)
	p.write("go.mod", fmt.Sprintf("module demo\ngo 1.26.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n", "github.com/duffgen/duffgen", root))
	return p
}

func (p project) check(err error) {
	if p.Helper(); err != nil {
		p.Fatal(err)
	}
}

func (p project) write(name, text string) {
	path := filepath.Join(p.dir, name)
	p.check(os.MkdirAll(filepath.Dir(path), 0o700))
	p.check(os.WriteFile(path, []byte(text), 0o600))
}

func (p project) fixture(name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	p.check(err)
	return string(text)
}

func (p project) generate(spec string) error {
	p.write("demo.duff.yaml", spec)
	result, err := gen.Generate(p.Context(), gen.Config{Dir: p.dir, Locks: true})
	if err != nil {
		return err
	}
	for _, file := range result.Files {
		name, err := filepath.Rel(p.dir, file.Path)
		p.check(err)
		p.write(name, string(file.Content))
	}
	return nil
}

func (p project) freeze(name string) {
	file, err := lock.Read(filepath.Join(p.dir, "demo.duff.lock"))
	p.check(err)
	for _, g := range file.Generators {
		_, err := g.Freeze(name)
		p.check(err)
		g.DropSentinel("ErrGone") // which v2 lacks
	}
	text, err := file.Bytes()
	p.check(err)
	p.write("demo.duff.lock", string(text))
}

// run returns the lines that a command prints.
func (p project) run(input []string, command string) []string {
	p.Helper()
	args := strings.Fields(command)
	cmd := exec.CommandContext(p.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Stdin = p.dir, strings.NewReader(strings.Join(input, ""))
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", command, err, out[max(0, len(out)-4000):])
	}
	return slices.Collect(strings.Lines(string(out)))
}

// damaged returns snapshots near one, each with a correct checksum. They are not run.
func (p project) damaged(line string) (lines []string) {
	var which, steps int
	var data []byte
	_, err := fmt.Sscanf(line, "%d %d %x", &which, &steps, &data)
	p.check(err)
	add := func(parts ...[]byte) {
		text := slices.Concat(parts...)
		text = binary.LittleEndian.AppendUint32(text, crc32.Checksum(text, crc32.MakeTable(crc32.Castagnoli)))
		lines = append(lines, fmt.Sprintf("%d 0 %x\n", which, text))
	}
	data = data[:len(data)-4]
	for i := 9; i < len(data); i++ {
		add(data[:i])
		add(data, data[i:])
		for _, b := range []byte{0, data[i] + 1, data[i] - 1, 0xFF} {
			add(data[:i], []byte{b}, data[i+1:])
		}
	}
	return lines
}

func TestFrozenVersionsRestoreAsInGo(t *testing.T) {
	t.Parallel()
	_, missing := exec.LookPath("gcc")
	boardtest.Need(t, missing)
	p := newProject(t)
	p.write("main.go", p.fixture("upgrade/main.go"))
	p.write("c/main.c", p.fixture("upgrade/main.c"))
	var snapshots []string
	for _, version := range []string{"v1", "v2", "v3"} {
		p.check(p.generate(p.fixture("upgrade/" + version + ".yaml")))
		p.run(nil, "go build -o in-go .")
		snapshots = append(snapshots, p.run(nil, "./in-go save")...)
		p.freeze(version)
	}
	p.run(nil, gcc+"-DDUFF_NO_SNAPSHOTS -c c/demo.c")
	p.run(nil, gcc+"-fsanitize=address,undefined -fno-sanitize-recover=all -o in-c c/demo.c c/main.c")

	input := slices.Clone(snapshots)
	for _, line := range snapshots {
		input = append(input, p.damaged(line)...)
	}
	want, got := p.run(input, "./in-go"), p.run(input, "./in-c")
	if len(want) != len(input) || len(got) != len(input) {
		t.Fatalf("Go gave %d lines and C %d, want %d", len(want), len(got), len(input))
	}
	refused := 0
	for i := range input {
		// C may refuse damage that Go takes, such as a string that is no constant.
		excused := i >= len(snapshots) && (got[i] == "corrupt\n" || got[i] == "version\n")
		if got[i] != want[i] && !excused {
			t.Fatalf("snapshot %d, %sgives in C  %sand in Go   %s", i, input[i], got[i], want[i])
		}
		if i < len(snapshots) && got[i] == "version\n" {
			refused++
		}
	}
	// Meter at calibrate, Bill at the four points where its body divides by zero, and Faults holding ErrGone.
	if refused != 6 {
		t.Errorf("%d of %d snapshots were refused, want 6", refused, len(snapshots))
	}
}

func TestWhatCCannotCarryIsReported(t *testing.T) {
	t.Parallel()
	spec := func(targets, state, migration string) string {
		text := fmt.Sprintf("package: demo\ntargets: [%s]\ngenerators:\n  - name: Count\n    yields: int\n    state: %q\n    body: yield(1)\n", targets, state)
		if migration != "" {
			text += fmt.Sprintf("    migrate: [{from: v1, body: %q}]\n", migration)
		}
		return text
	}
	for name, c := range map[string]struct{ before, after, want string }{
		"slice": {spec("go", "n int; all []int", ""), spec("go, c", "n int", ""), "v1, which saves a []int in all"},
		"heap":  {spec("go, c", "n int", ""), spec("go, c", "m int", "m = len(make([]int, old.n))"), "make, which needs a heap"},
		"error": {spec("go, c", "a error", ""), spec("go, c", "b error", "b = old.a"), "uses a, which is or holds an error"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.check(p.generate(c.before))
			p.freeze("v1")
			err := p.generate(c.after)
			for _, want := range []string{c.want, "duffgen freeze --drop v1 -g Count"} {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
			}
		})
	}
}
