package checkpoint_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/checkpoint"
	"github.com/duffgen/duffgen/runtimelib/checkpoint/internal/jobs"
)

// storedRecord returns a folder with a job part way, and the bytes of its file.
func storedRecord(t *testing.T) (*checkpoint.Dir, []byte) {
	store := openDir(t, t.TempDir())
	stopAfter(t, store, jobs.NewSquares(10), 4)
	data, err := os.ReadFile(store.Path(key))
	must(t, err)
	return store, data
}

func wantRefused(t *testing.T, store *checkpoint.Dir, data []byte, want error) {
	t.Helper()
	must(t, os.WriteFile(store.Path(key), data, 0o600))
	wantError(t, checkpoint.Run(t.Context(), store, key, jobs.NewSquares(10), refuse[int](t)), want)
	if after, err := os.ReadFile(store.Path(key)); err != nil || !bytes.Equal(after, data) {
		t.Fatalf("the file was changed: %v", err)
	}
}

func withChecksum(covered []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(covered), crc32.ChecksumIEEE(covered))
}

func TestDamageIsAnErrorAndTheFileIsLeft(t *testing.T) {
	store, good := storedRecord(t)
	for i := range good {
		wantRefused(t, store, good[:i], runtimelib.ErrCorrupt)
		wantRefused(t, store, withChecksum(good[:i%(len(good)-4)]), runtimelib.ErrCorrupt)
		for _, mask := range []byte{0x01, 0x80, 0xFF} {
			bad := slices.Clone(good)
			bad[i] ^= mask
			wantRefused(t, store, bad, runtimelib.ErrCorrupt)
		}
	}
	wantRefused(t, store, append(slices.Clone(good), '\n'), runtimelib.ErrCorrupt)
	wantRefused(t, store, make([]byte, len(good)), runtimelib.ErrCorrupt)
	wantRefused(t, store, nil, runtimelib.ErrCorrupt)

	must(t, checkpoint.Delete(t.Context(), store, key))
	wantSquares(t, store, 0, 10)
}

func TestTheChecksumTiesTheSnapshotToItsSeq(t *testing.T) {
	store, good := storedRecord(t)
	atFour := inspect(t, store).Snapshot
	stopAfter(t, store, jobs.NewSquares(10), 5)
	atFive := inspect(t, store).Snapshot
	if len(atFour) != len(atFive) {
		t.Fatal("the snapshots differ in length")
	}
	wantRefused(t, store, bytes.Replace(good, atFour, atFive, 1), runtimelib.ErrCorrupt)
}

func TestAnUnknownFormatOrVersionIsAnError(t *testing.T) {
	store, good := storedRecord(t)
	wantRefused(t, store, withChecksum(append([]byte{0xC2}, good[1:len(good)-4]...)), runtimelib.ErrVersion)

	must(t, checkpoint.Delete(t.Context(), store, key))
	stopAfter(t, store, jobs.NewHolder(10), 4)
	other, err := os.ReadFile(store.Path(key))
	must(t, err)
	wantRefused(t, store, other, runtimelib.ErrVersion)
}

func TestAFileCopiedToAnotherKeyIsNoticed(t *testing.T) {
	store, good := storedRecord(t)
	must(t, os.WriteFile(store.Path("job-8"), good, 0o600))
	err := checkpoint.Run(t.Context(), store, "job-8", jobs.NewSquares(10), refuse[int](t))
	wantError(t, err, runtimelib.ErrCorrupt)
	if !strings.Contains(err.Error(), `belongs to the key "job-7"`) {
		t.Error(err)
	}
}

func TestTheLayoutIsAsDocumented(t *testing.T) {
	store, got := storedRecord(t)
	progress := inspect(t, store)
	want := binary.LittleEndian.AppendUint64([]byte{0xC1, 0}, 4)
	want = binary.LittleEndian.AppendUint64(want, uint64(progress.Saved.UnixNano()))
	want = append(want, got[18:26]...) // random
	want = binary.LittleEndian.AppendUint64(want, uint64(len(key)))
	if want = withChecksum(slices.Concat(want, []byte(key), progress.Snapshot)); !bytes.Equal(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}

// Every later build must find and open these files. Never write them again.
func TestStoredCheckpointsOpen(t *testing.T) {
	path := t.TempDir()
	must(t, os.CopyFS(path, os.DirFS("testdata/stored")))
	store := openDir(t, path)
	wantSquares(t, store, 4, 10)

	finished := jobs.NewSquares(0)
	must(t, checkpoint.Run(t.Context(), store, "finished/\u00e9", finished, refuse[int](t)))
	if finished.Result() != 285 {
		t.Errorf("the finished job gave %d", finished.Result())
	}

	var upgraded []int64
	must(t, checkpoint.Run(t.Context(), store, "invoice", jobs.NewInvoice(0), func(seq uint64, cents int64) error {
		upgraded = append(upgraded, int64(seq), cents)
		return nil
	}))
	if !slices.Equal(upgraded, []int64{1, 1400, 2, 2100}) {
		t.Errorf("the job of a frozen version gave %v", upgraded)
	}
}
