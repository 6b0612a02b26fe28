package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const asProgram = "CURSOR_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

func TestTwoProcessesTakeTurns(t *testing.T) {
	db, temp := newAPI(t).db, t.TempDir()
	must(db.Exec(sampleRows))
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), asProgram+"=1", "TMPDIR="+temp, "TMP="+temp)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var pids []int
	var got []Entry
	for line := range strings.Lines(string(out)) {
		var n, pid int
		if _, err := fmt.Sscanf(line, "page %d, from process %d", &n, &pid); err == nil {
			pids = append(pids, pid)
		}
		var day string
		var e Entry
		if _, err := fmt.Sscanf(line, " %s %s %d %d total %d", &day, &e.Kind, &e.ID, &e.Cents, &e.Total); err == nil {
			e.At = must(time.Parse(time.DateOnly, day)).Unix()
			got = append(got, e)
		}
	}
	if want := oracle(db, "alice", nil); !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
	if len(pids) != 4 || pids[0] == pids[1] || !slices.Equal(pids[:2], pids[2:]) || slices.Contains(pids, cmd.Process.Pid) {
		t.Errorf("two servers should take turns at four pages:\n%s", out)
	}
	if !strings.Contains(string(out), "bob's account: 400 invalid token") {
		t.Errorf("another account's cursor should be refused:\n%s", out)
	}
	if left := must(os.ReadDir(temp)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestProcessRefusesBadSettings(t *testing.T) {
	key, dir := strings.Repeat("ab", 32), t.TempDir()
	serving := func(path string) []string { return []string{"-serve", "127.0.0.1:0", "-until-eof", "-db", path} }
	good := serving(filepath.Join(dir, "ledger.db"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, c := range []struct {
		want, keys string
		args       []string
	}{
		{"CURSOR_KEYS: not set", "", good},
		{"key 2 is not 64 hex digits", key + ",abcd", good},
		{"all zeros", strings.Repeat("0", 64), good},
		{"both -serve and -db", key, good[:3]},
		{"unexpected argument", key, []string{"serve"}},
		{"unable to open", key + ", " + key + "\r\n", serving(filepath.Join(dir, "missing", "ledger.db"))},
	} {
		cmd := exec.CommandContext(ctx, os.Args[0], c.args...)
		cmd.Env = append(os.Environ(), asProgram+"=1", keysVariable+"="+c.keys)
		// The end of the input would stop the program before it had tried its settings.
		if _, err := cmd.StdinPipe(); err != nil {
			t.Fatal(err)
		}
		if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), c.want) {
			t.Errorf("%v: got %v, %s; want %q", c.args, err, out, c.want)
		}
	}
}
