//go:build !wasip1 && !tinygo

package heapless_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var needWazero = flag.Bool("need-wazero", false, "fail, rather than skip, without wazero, and run every example under it")

// goTest runs go test, and fails unless some test ran and all passed.
func goTest(t *testing.T, env []string, args ...string) {
	t.Helper()
	sources(runtimeDir) // the test cache notices a change only in what this process reads
	cmd := exec.Command("go", append([]string{"test", "-v", "-vet=off"}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS") {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func TestWithTheTinygoTag(t *testing.T) { goTest(t, nil, "-tags", "tinygo", ".") }

// startsProcesses matches the examples' tests that WASI cannot run. Name a new one to fit.
const startsProcesses = "Process|Killed"

// needsAnOS matches the examples that need what WASI lacks: SQLite, a NATS server, file locks.
var needsAnOS = regexp.MustCompile(`/examples/(cursor|cluster|bigfile)(/|$)`)

func TestOnWasip1(t *testing.T) {
	if _, err := exec.LookPath("wazero"); err != nil {
		const why = "wazero is not on the PATH: go install github.com/tetratelabs/wazero/cmd/wazero@v1.12.0"
		if *needWazero {
			t.Fatal(why)
		}
		t.Skip(why)
	}
	root := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
	args := []string{"-exec", strconv.Quote(filepath.Join(root, "lib/wasm/go_wasip1_wasm_exec")), "-skip", startsProcesses, "."}
	if *needWazero {
		examples := strings.Fields(string(must(exec.Command("go", "list", module+"/examples/...").Output())))
		args = append(args, slices.DeleteFunc(examples, needsAnOS.MatchString)...)
	}
	// WASI cannot start the cross tools, so there the boards' tests have to skip.
	goTest(t, []string{"GOOS=wasip1", "GOARCH=wasm", "GOWASIRUNTIME=wazero", "DUFFGEN_REQUIRE_TOOLS="}, args...)
}
