package gen

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var (
	updateGolden = flag.Bool("update-golden", false, "replace the snapshots and the lock file in testdata/golden")
	needQemu     = flag.Bool("need-qemu", false, "fail, rather than skip, an architecture that has no emulator")
)

// compiledFolder compiles the specs of a folder of testdata, and returns the
// arguments with which go test runs its tests on the output.
func compiledFolder(t *testing.T, name string, writeLocks bool) []string {
	t.Helper()
	dir, scratch := "../testdata/"+name, t.TempDir()
	// The test cache notices a change only in what this process itself reads.
	for _, source := range []string{dir, "../runtimelib"} {
		if _, err := os.ReadDir(source); err != nil {
			t.Fatal(err)
		}
	}
	result, err := Generate(t.Context(), Config{Dir: dir, Locks: writeLocks})
	if err != nil {
		t.Fatal(err)
	}
	write := func(path string, content []byte) {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	replace := map[string]string{}
	for _, file := range result.Files {
		path := file.Path
		if filepath.Ext(path) == ".go" {
			path = filepath.Join(scratch, filepath.Base(path))
			replace[file.Path] = path
		}
		write(path, file.Content)
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		t.Fatal(err)
	}
	write(filepath.Join(scratch, "overlay.json"), overlay)
	return []string{"test", "-overlay", filepath.Join(scratch, "overlay.json"), dir}
}

func runGo(t *testing.T, arch string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Env = append(os.Environ(), "GOARCH="+arch)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}

func TestSaving(t *testing.T) { runGo(t, runtime.GOARCH, compiledFolder(t, "saving", false)...) }

func TestGoldenSnapshots(t *testing.T) {
	args := compiledFolder(t, "golden", *updateGolden)
	if *updateGolden {
		runGo(t, runtime.GOARCH, append(args, "-update")...)
	}
	for arch, emulator := range map[string]string{"386": "qemu-i386", "s390x": "qemu-s390x"} {
		t.Run(arch, func(t *testing.T) {
			if _, err := exec.LookPath(emulator); err != nil && *needQemu {
				t.Fatal(err)
			} else if err != nil {
				t.Skipf("%s is not installed; Debian has it in qemu-user", emulator)
			}
			if arch == "386" && runtime.GOARCH == "amd64" {
				runGo(t, arch, args...)
			} else {
				runGo(t, arch, append(args, "-exec", emulator)...)
			}
		})
	}
	runGo(t, runtime.GOARCH, args...)
}
