package checkpoint_test

import (
	"bufio"
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/duffgen/duffgen/runtimelib/checkpoint"
	"github.com/duffgen/duffgen/runtimelib/checkpoint/internal/jobs"
)

var (
	kills = flag.Int("kills", 15, "how many times to kill the job")
	seed  = flag.Uint64("seed", 1, "the seed of the moments at which it is killed")
)

const (
	victimFolder = "CHECKPOINT_TEST_FOLDER"
	victimEvery  = 50
)

// A report is what the victim writes to its parent.
type report struct {
	Event      uint8
	Seq, Value uint64
}

const (
	handled = iota
	saveBegun
	saveEnded
)

func TestMain(m *testing.M) {
	if path := os.Getenv(victimFolder); path != "" {
		fmt.Fprintln(os.Stderr, runVictim(path))
		os.Exit(1)
	}
	m.Run()
}

// runVictim goes on with the job in the folder, with a handler that buffers its output.
func runVictim(path string) error {
	dir, err := checkpoint.OpenDir(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	return checkpoint.Run(context.Background(), reporting{dir}, key, jobs.NewChain(0, 0, nil),
		func(seq, value uint64) error {
			return binary.Write(out, binary.LittleEndian, report{handled, seq, value})
		},
		checkpoint.Every(victimEvery), checkpoint.BeforeSave(out.Flush))
}

type reporting struct{ *checkpoint.Dir }

func (r reporting) Swap(ctx context.Context, key string, old checkpoint.Revision, data []byte) (checkpoint.Revision, error) {
	_ = binary.Write(os.Stdout, binary.LittleEndian, report{Event: saveBegun})
	defer func() { _ = binary.Write(os.Stdout, binary.LittleEndian, report{Event: saveEnded}) }()
	return r.Dir.Swap(ctx, key, old, data)
}

// killVictim starts the job, kills it that long after its first report, and returns all that it reported.
func killVictim(t *testing.T, path string, after time.Duration) (reports []report) {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), victimFolder+"="+path)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	pipe, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	out := bufio.NewReader(pipe)
	if _, err := out.Peek(1); err == nil {
		wantError(t, checkpoint.Run(t.Context(), openDir(t, path), key, jobs.NewChain(1, 1, nil), refuse[uint64](t)), checkpoint.ErrBusy)
		time.AfterFunc(after, func() { _ = cmd.Process.Kill() })
	}
	for r := (report{}); binary.Read(out, binary.LittleEndian, &r) == nil; {
		reports = append(reports, r)
	}
	if err := cmd.Wait(); len(reports) == 0 || stderr.Len() > 0 {
		t.Fatalf("the job ended by itself: %v\n%s", err, &stderr)
	}
	return reports
}

func TestAKilledJobLosesNoItem(t *testing.T) {
	path := t.TempDir()
	store, random := openDir(t, path), rand.New(rand.NewPCG(*seed, 0))
	chain := []uint64{1}
	valueAt := func(seq uint64) uint64 {
		for uint64(len(chain)) <= seq+1 {
			chain = append(chain, chain[len(chain)-1]*6364136223846793005+1442695040888963407)
		}
		return chain[seq+1]
	}
	// The first save is made here, so that there is a checkpoint after every kill.
	stopAfter(t, store, jobs.NewChain(math.MaxInt, 1, padding(20_000)), 1)
	saved, repeats, insideSave := uint64(1), uint64(0), 0
	for range *kills {
		reports, next := killVictim(t, path, time.Duration(random.Int64N(int64(10*time.Millisecond)))), saved
		for _, r := range reports {
			if r.Event != handled {
				continue
			}
			if r.Seq != next || r.Value != valueAt(next) {
				t.Fatalf("item %d is %d; want item %d, %d", r.Seq, r.Value, next, valueAt(next))
			}
			next++
		}
		if reports[len(reports)-1].Event == saveBegun {
			insideSave++
		}
		progress := inspect(t, store)
		if progress.Seq < saved || progress.Seq > next || next-progress.Seq > victimEvery {
			t.Fatalf("items %d to %d were handled, and the checkpoint is at %d", saved, next, progress.Seq)
		}
		g, err := jobs.RestoreChain(progress.Snapshot)
		must(t, err)
		if value, err := g.Next(); err != nil || value != valueAt(progress.Seq) {
			t.Fatalf("the checkpoint at %d goes on with %d, %v", progress.Seq, value, err)
		}
		saved, repeats = progress.Seq, repeats+next-progress.Seq
	}
	t.Logf("%d kills, %d inside a save; %d items, %d repeats", *kills, insideSave, saved, repeats)
	stopAfter(t, store, jobs.NewChain(0, 0, nil), saved+1)
	wantFiles(t, path, 1)
}
