package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/duffgen/duffgen/runtimelib/checkpoint"
)

const asProgram = "BIGFILE_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample writes a file of random words, and returns a store for its count.
func sample(t *testing.T, size int) (path string, text []byte, store *checkpoint.Dir) {
	const alphabet = "abcdefghijklmnopqrstuvwxyz \t\r\n"
	random := rand.New(rand.NewPCG(1, 2))
	text = make([]byte, size)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	path = filepath.Join(t.TempDir(), "sample.txt")
	must(t, os.WriteFile(path, text, 0o600))
	store, err := checkpoint.OpenDir(t.TempDir())
	must(t, err)
	return path, text, store
}

func countOneBlock(t *testing.T, store checkpoint.Store, path string) (Totals, error) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	return count(ctx, store, path, func(Position) { cancel() })
}

func TestStoppingAtEveryBlockGivesTheSameTotals(t *testing.T) {
	for _, size := range []int{0, 1, blockSize, 3*blockSize + 17} {
		path, text, store := sample(t, size)
		got, err := countOneBlock(t, store, path)
		stops := 0
		for ; errors.Is(err, context.Canceled); stops++ {
			got, err = countOneBlock(t, store, path)
		}
		want := Totals{int64(bytes.Count(text, []byte("\n"))), int64(len(bytes.Fields(text))), int64(size), crc32.ChecksumIEEE(text), got.inWord}
		if err != nil || got != want || stops != (size+blockSize-1)/blockSize {
			t.Errorf("got %+v, %v after %d stops; want %+v", got, err, stops, want)
		}
	}
}

func TestAFileThatHasChangedIsRefused(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"cut short": func(path string) error { return os.Truncate(path, 10) },
		"touched":   func(path string) error { return os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)) },
	} {
		path, _, store := sample(t, 2*blockSize)
		if _, err := count(t.Context(), store, path, func(Position) { must(t, change(path)) }); !errors.Is(err, errChanged) {
			t.Errorf("%s during a run: %v", name, err)
		}

		path, _, store = sample(t, 2*blockSize)
		_, _ = countOneBlock(t, store, path)
		must(t, change(path))
		if _, err := countOneBlock(t, store, path); !errors.Is(err, errChanged) {
			t.Errorf("%s between runs: %v", name, err)
		}
		must(t, report(t.Context(), filepath.Dir(store.Path(path)), path, true, func(Position) {}))
	}
}

func TestWhatIsNotAFileIsAnError(t *testing.T) {
	path, _, store := sample(t, 0)
	if _, err := countOneBlock(t, store, path+".missing"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
	if _, err := countOneBlock(t, store, t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Error(err)
	}
}

func TestAProcessWithNoArguments(t *testing.T) {
	t.Setenv(asProgram, "1")
	out, err := exec.Command(os.Args[0]).Output()
	if text := string(out); err != nil || !strings.Contains(text, "saved at seq 21") || !strings.Contains(text, "1000000 lines, 9000000 words, 44000000 bytes") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAnInterruptedProcessSavesAndGoesOn(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	t.Setenv(asProgram, "1")
	// A sparse file, too large to finish before the signal comes.
	const size = 4 << 30
	path, _, store := sample(t, 0)
	must(t, os.Truncate(path, size))
	for saved, run := uint64(0), 0; run < 2; run++ {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-dir", filepath.Dir(store.Path(path)), path)
		pipe, err := cmd.StderrPipe()
		must(t, errors.Join(err, cmd.Start()))
		stderr := bufio.NewReader(pipe)
		first, err := stderr.ReadString('B')
		must(t, errors.Join(err, cmd.Process.Signal(os.Interrupt)))
		rest, err := io.ReadAll(stderr)
		must(t, err)
		if cmd.Wait() == nil || !strings.Contains(first, fmt.Sprintf(" %d of ", saved+1)) {
			t.Fatalf("after a save at %d: %q%q", saved, first, rest)
		}
		progress, err := checkpoint.Inspect(t.Context(), store, path)
		must(t, err)
		if saved = progress.Seq; !strings.Contains(first+string(rest), fmt.Sprintf(" %d of %d MiB\n", saved, size>>20)) {
			t.Fatalf("saved at %d, which is not the last block shown: %q%q", saved, first, rest)
		}
	}
}
