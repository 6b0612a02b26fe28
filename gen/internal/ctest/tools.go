package ctest

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// strict are the flags that generated C must compile under.
var strict = strings.Fields("-pedantic -Wall -Wextra -Werror")

// Need skips the test unless the tool is installed. With DUFFGEN_REQUIRE_TOOLS
// set, the test fails instead.
func Need(t *testing.T, tool string) {
	t.Helper()
	if _, err := exec.LookPath(tool); err == nil {
		return
	}
	if os.Getenv("DUFFGEN_REQUIRE_TOOLS") != "" {
		t.Fatalf("%s is not installed, and DUFFGEN_REQUIRE_TOOLS is set", tool)
	}
	t.Skipf("%s is not installed", tool)
}

// run returns what a tool prints in the batch's folder, and ends the test if it fails.
func (b *Batch) run(t *testing.T, tool string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.CommandContext(t.Context(), tool, args...)
	cmd.Dir, cmd.Stderr = b.module.Dir, &complaints
	// The leak checker needs ptrace, and generated C allocates nothing.
	cmd.Env = append(os.Environ(), "ASAN_OPTIONS=detect_leaks=0")
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s\n%.6000s", cmd, err, output[max(0, len(output)-400):], &complaints)
	}
	return string(output)
}
