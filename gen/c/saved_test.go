package c_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/examples/firmware/board/boardtest"
)

func TestHeldGeneratorsAndTransientFieldsSaveAsInGo(t *testing.T) {
	t.Parallel()
	_, missing := exec.LookPath("gcc")
	boardtest.Need(t, missing)
	p := newProject(t)
	p.write("main.go", p.fixture("saved/main.go"))
	p.write("c/main.c", p.fixture("saved/main.c"))
	p.check(p.generate(p.fixture("saved/spec.yaml")))
	p.run(nil, gcc+"-DDUFF_NO_SNAPSHOTS -c c/demo.c")
	p.run(nil, gcc+"-fsanitize=address,undefined -fno-sanitize-recover=all -o in-c c/demo.c c/main.c")
	want, got := p.run(nil, "go run ."), p.run(nil, "./in-c")
	if len(want) != 56 || !slices.Equal(got, want) {
		t.Errorf("C printed\n%s\nand Go %d lines, of 56:\n%s", strings.Join(got, ""), len(want), strings.Join(want, ""))
	}
}

func TestWhatCCannotSaveAsGoDoesIsRefused(t *testing.T) {
	t.Parallel()
	const start = "package: demo\ntargets: [go, c]\ndeclarations: type Level int32\ngenerators:\n" +
		"  - {name: One, yields: int, body: yield(1)}\n  - name: Tried\n    yields: int\n"
	for want, keys := range map[string]string{
		"a codec for Level": "    state: level Level\n    body: yield(int(level))\n" +
			"    codecs: [{type: Level, as: int8, save: int8(v), load: Level(v)}]\n",
		"assigning a generator again": "    body: |\n      g := NewOne()\n      for {\n        yield(1)\n        g.Next()\n        g = NewOne()\n      }\n",
		"the address of a local": "    body: |\n      var list [2]int\n      g := NewView(list[:])\n      yield(1)\n      g.Next()\n    snapshot: false\n" +
			"  - name: View\n    params: (list []int)\n    yields: int\n    snapshot: false\n    body: yield(list[0])\n",
		"a generator as a param": "    params: (g *One)\n    body: yield(1); g.Next()\n",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			if err := newProject(t).generate(start + keys); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
