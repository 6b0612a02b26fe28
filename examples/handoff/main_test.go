package main

import (
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const asProgram = "HANDOFF_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

func TestSecondProcessFinishes(t *testing.T) {
	t.Setenv(asProgram, "1")
	out, err := exec.Command(os.Args[0]).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	var pids, got, want []int64
	for line := range strings.Lines(string(out)) {
		var pid, prime int64
		if _, err := fmt.Sscanf(line, "process %d: %d", &pid, &prime); err == nil {
			pids, got = append(pids, pid), append(got, prime)
		}
	}
	for n := range int64(limit) {
		if big.NewInt(n).ProbablyPrime(0) {
			want = append(want, n)
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %v\nwant %v", got, want)
	}
	if pids[firstShare-1] == pids[firstShare] || len(slices.Compact(pids)) != 2 {
		t.Errorf("the process should change once, after %d primes:\n%s", firstShare, out)
	}
	if total := fmt.Sprintf("\n%d primes below %d\n", len(want), limit); !strings.HasSuffix(string(out), total) {
		t.Errorf("the output does not end in %q:\n%s", total, out)
	}
}
