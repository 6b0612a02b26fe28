package clexers

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/examples/firmware/board/boardtest"
	"github.com/duffgen/duffgen/runtimelib"
)

type lexer interface {
	runtimelib.Lexer[Token]
	MarshalBinary() ([]byte, error)
	UnmarshalBinary(data []byte) error
}

// Where a trial replaces the lexer by its snapshot.
const (
	never = iota
	whenStarved
	// always leaves out the snapshots, since each target holds its own lookahead.
	always
)

type trial struct {
	step, restoring int
	input, snapshot []byte
}

// inGo returns what testdata/driver.c has to print.
func (r trial) inGo(t *testing.T, l lexer) string {
	t.Helper()
	if r.snapshot != nil && l.UnmarshalBinary(r.snapshot) != nil {
		return "refused\n"
	}
	var out strings.Builder
	for rest := r.input; ; {
		token, err := l.Next()
		if err == nil {
			fmt.Fprintf(&out, "token %d %d %x\n", token.Kind, token.Offset, token.Text)
			continue
		}
		if !errors.Is(err, runtimelib.ErrNeedInput) {
			return out.String() + ending(err)
		}
		if r.restoring != always {
			fmt.Fprintf(&out, "starved %d %x\n", l.Offset(), save(t, l))
		}
		if r.restoring == whenStarved {
			if err := l.UnmarshalBinary(save(t, l)); err != nil {
				t.Fatal(err)
			}
		}
		size := min(r.step, len(rest))
		if l.Feed(rest[:size]); size == 0 {
			l.FeedEnd()
		}
		rest = rest[size:]
	}
}

func ending(err error) string {
	if syntax, ok := errors.AsType[*runtimelib.SyntaxError](err); ok {
		return fmt.Sprintln("syntax", syntax.Offset)
	}
	if size, ok := errors.AsType[*runtimelib.TokenSizeError](err); ok {
		return fmt.Sprintln("size", size.Offset)
	}
	if errors.Is(err, runtimelib.ErrStopIteration) {
		return "end\n"
	}
	return fmt.Sprintf("status %d\n", runtimelib.StatusOf(err))
}

func save(t *testing.T, l lexer) []byte {
	t.Helper()
	snapshot, err := l.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

// damaged returns snapshots with one byte of the payload changed, and a right checksum.
func damaged(snapshot []byte) (all [][]byte) {
	const header, checksum = 9, 4
	for at := header; at < len(snapshot)-checksum; at++ {
		for _, b := range []byte{0, 1, 2, 8, 0x7f, 0x80, 0xff} {
			body := slices.Clone(snapshot[:len(snapshot)-checksum])
			body[at] = b
			all = append(all, binary.LittleEndian.AppendUint32(body, crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli))))
		}
	}
	return all
}

func trials(t *testing.T, fresh lexer, pieces []string) (all []trial) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for budget := 4000; budget > 0; {
		var input []byte
		for range random.IntN(24) {
			input = append(input, pieces[random.IntN(len(pieces))]...)
		}
		budget -= len(input)
		for _, step := range []int{1, 2 + random.IntN(6), 1000} {
			for restoring := range always + 1 {
				all = append(all, trial{step: step, restoring: restoring, input: input})
			}
		}
	}
	fresh.Feed([]byte(pieces[0]))
	if _, err := fresh.Next(); !errors.Is(err, runtimelib.ErrNeedInput) {
		t.Fatalf("the first piece is to be an unfinished token, but gave %v", err)
	}
	for _, snapshot := range damaged(save(t, fresh)) {
		all = append(all, trial{step: 1, input: []byte(pieces[1]), snapshot: snapshot})
	}
	return all
}

func run(t *testing.T, stdin, tool string, args ...string) string {
	t.Helper()
	_, err := exec.LookPath(tool)
	boardtest.Need(t, err)
	command := exec.CommandContext(t.Context(), tool, args...)
	var problems strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(stdin), &problems
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, &problems)
	}
	return string(out)
}

const strict = "-std=c99 -pedantic -Wall -Wextra -Werror -Ic c/lexers.c "

func TestCAgreesWithGo(t *testing.T) {
	for _, c := range []struct {
		name   string
		fresh  func() lexer
		pieces []string
	}{
		{"words", func() lexer { return NewWords() }, []string{"12.", "5e", "if", "é", "世", "𝒜", " ", " ", " ", "\n", ".", "..", "7", `"`, `"x`, "\"\xff\"", "\"\xe4\xb8\""}},
		{"words", func() lexer { return NewWords() }, []string{`"ab`, `""`, `"`, "\xe0", "\xed", "\xf0", "\xf4", "\xc2", "\xc0", "\x80", "\x8f", "\x90", "\x9f", "\xa0", "\xbf", "\ufffd"}},
		{"backs", func() lexer { return NewBacks() }, []string{"aaa", "c", "a", "b", "ab", "abab", "aaaaaaaaa", "abd", "bae", "aaaé"}},
		{"large", func() lexer { return NewLarge() }, []string{"abab", "c", "a", "b", "aabbb", strings.Repeat("x", 44), strings.Repeat("abc", 23), "\xf0\x9f"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			driver := filepath.Join(t.TempDir(), "driver")
			flags := strict + "testdata/driver.c -fsanitize=address,undefined -fno-sanitize-recover=all"
			run(t, "", "gcc", append(strings.Fields(flags), "-DLEXER="+c.name, "-DSNAPSHOT_MAX="+strings.ToUpper(c.name)+"_SNAPSHOT_MAX", "-o", driver)...)
			all := trials(t, c.fresh(), c.pieces)
			var script strings.Builder
			for _, r := range all {
				fmt.Fprintf(&script, "%d %d x%x x%x\n", r.step, r.restoring, r.input, r.snapshot)
			}
			printed := strings.Split(run(t, script.String(), driver), "--\n")
			for i, r := range all {
				if want := r.inGo(t, c.fresh()); printed[i] != want {
					t.Fatalf("%q in chunks of %d, restoring %d, from %x: C gave\n%s\nand Go\n%s", r.input, r.step, r.restoring, r.snapshot, printed[i], want)
				}
			}
		})
	}
}

func TestLinksWithoutLibc(t *testing.T) {
	for _, level := range []string{"-O0", "-Os", "-O2"} {
		flags := strict + "-mcpu=cortex-m3 -mthumb -ffreestanding -nostdlib -Wl,-e,words_next -lgcc " + level
		run(t, "", "arm-none-eabi-gcc", append(strings.Fields(flags), "-o", filepath.Join(t.TempDir(), "image"))...)
	}
}
