package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"duffgen": main})
}

func TestScripts(t *testing.T) {
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	goCache, modCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	repo, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(repo, "testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("LocalAppData", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("GOCACHE", goCache)
			env.Setenv("GOMODCACHE", modCache)
			env.Setenv("REPO", repo)
			env.Setenv("GOPROXY", "off")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": status, "cut": cut, "panicked-at": panickedAt, "replace": replace, "crlf": crlf,
		},
		Condition: condition,
	})
}

// [downloaded] holds if the module cache has all that this module requires.
func condition(name string) (bool, error) {
	if name != "downloaded" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	download := exec.Command("go", "mod", "download")
	download.Env = append(os.Environ(), "GOPROXY=off")
	return download.Run() == nil, nil
}

// replace FILE LINE WITH puts the lines of the file WITH in place of one of FILE.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1]+"\n")
	if !found {
		ts.Fatalf("%s has no line %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+ts.ReadFile(args[2])+after), 0o666))
}

// crlf FILE... ends each line as Git does on Windows.
func crlf(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")), 0o666))
	}
}

// status CODE ARGS... runs duffgen, and checks its exact exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec("duffgen", args[1:]...); err != nil {
		exit, ok := err.(*exec.ExitError)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// panicked-at FILE:LINE checks where, by the trace on standard error, the earliest panic began.
func panickedAt(ts *testscript.TestScript, _ bool, args []string) {
	parts := strings.Split(ts.ReadFile("stderr"), "\npanic(")
	if got := regexp.MustCompile(`\w+\.duff\.yaml:\d+`).FindString(parts[len(parts)-1]); got != args[0] {
		ts.Fatalf("the panic began at %q, want %s", got, args[0])
	}
}

// cut interrupt|contend|close|kill CODE ARGS... runs duffgen until it prints a line, and then
// interrupts it, kills it or closes its output. The file "next" gets the number of lines read.
// With contend, it first checks that the same command is refused meanwhile.
func cut(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("duffgen", args[2:]...)
	cmd.Dir, cmd.Stderr = ts.MkAbs("."), ts.Stderr()
	for _, name := range []string{"PATH", "HOME", "GOCACHE", "GOPROXY"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	pipe, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	out := bufio.NewReader(pipe)
	_, err = out.ReadString('\n')
	ts.Check(err)
	var rest []byte
	if args[0] == "contend" {
		second := exec.Command(cmd.Path, slices.Concat(args[2:], []string{"-n", "1"})...)
		second.Dir, second.Env = cmd.Dir, cmd.Env
		if said, err := second.CombinedOutput(); err == nil || !strings.Contains(string(said), "in use by another run") {
			ts.Check(cmd.Process.Kill())
			ts.Fatalf("a second run: %v\n%s", err, said)
		}
	}
	if args[0] != "close" {
		signal := os.Interrupt
		if args[0] == "kill" {
			signal = os.Kill
		}
		ts.Check(cmd.Process.Signal(signal))
		rest, err = io.ReadAll(out)
		ts.Check(err)
	} else {
		ts.Check(pipe.Close())
	}
	if err := cmd.Wait(); strconv.Itoa(cmd.ProcessState.ExitCode()) != args[1] {
		ts.Fatalf("%v, want exit status %s", err, args[1])
	}
	lines := 1 + strings.Count(string(rest), "\n")
	ts.Check(os.WriteFile(ts.MkAbs("next"), []byte(strconv.Itoa(lines)+"\n"), 0o666))
}
