package duffgen_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/duffgen/duffgen"
)

const acrossProcesses = `runtimelib/(token|checkpoint|cluster)\b`

// In a rule, a package of this module is named without the module's path.
var importRules = []struct{ rule, from, never string }{
	{"spec is below the compiler", `spec\b`, `(cmd|gen|templates|runtimelib)\b`},
	{"the compiler is below the command", `(gen|templates)\b`, `cmd\b`},
	{"the runtime links none of the compiler", `runtimelib\b`, `(cmd|gen|spec|templates)\b|\.$`},
	{"a private runtime is whole, and needs no other module", `runtimelib($|/migrate\b)`, `runtimelib/internal\b|internal/atomicfile|[^/]+\.\w`},
	{"only programs that ask for them link these", `(cmd|gen|spec|templates)\b|runtimelib($|/migrate\b)`, acrossProcesses + `|github.com/nats-io/`},
	{"only cluster needs NATS", `runtimelib/(token|checkpoint)\b`, `github.com/nats-io/`},
	{"examples are leaves", `(cmd|gen|spec|templates|runtimelib|internal)\b`, `examples\b`},
}

func TestImportsRunOneWay(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	local := strings.NewReplacer(duffgen.ModulePath+"/", "", duffgen.ModulePath, ".").Replace(string(listed))
	for _, r := range importRules {
		from, never := regexp.MustCompile("^("+r.from+")"), regexp.MustCompile("^("+r.never+")")
		checked := false
		for line := range strings.Lines(local) {
			names := strings.Fields(line)
			if !from.MatchString(names[0]) {
				continue
			}
			checked = true
			for _, dep := range names[1:] {
				if never.MatchString(dep) {
					t.Errorf("%s depends on %s, but %s", names[0], dep, r.rule)
				}
			}
		}
		if !checked {
			t.Errorf("no package matches %s", r.from)
		}
	}
}
