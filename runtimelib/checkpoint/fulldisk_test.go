//go:build linux || darwin

package checkpoint_test

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/duffgen/duffgen/runtimelib/checkpoint"
	"github.com/duffgen/duffgen/runtimelib/checkpoint/internal/jobs"
)

// A limit on the size of files cuts a write short, as a full disk does. It
// holds for the whole process, so the test runs itself in another.
func TestAProcessOutOfSpaceKeepsItsCheckpoint(t *testing.T) {
	const inChild = "CHECKPOINT_TEST_LIMITED"
	if os.Getenv(inChild) == "" {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), inChild+"=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	var roomy syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &roomy))
	path := t.TempDir()
	store := openDir(t, path)
	err := checkpoint.Run(t.Context(), store, key, jobs.NewSquares(10), func(seq uint64, _ int) error {
		if seq == 6 {
			return syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 20, Max: roomy.Max})
		}
		return nil
	}, checkpoint.Every(4), checkpoint.Interval(0))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &roomy))
	wantError(t, err, checkpoint.ErrSave, syscall.EFBIG)
	wantFiles(t, path, 1)
	wantSquares(t, store, 4, 10)
}
