package token_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
	"github.com/duffgen/duffgen/runtimelib/token"
)

// saved stands for a generator with this snapshot.
type saved []byte

func (s saved) AppendBinary(b []byte) ([]byte, error) { return append(b, s...), nil }

type failed struct{}

func (failed) AppendBinary([]byte) ([]byte, error) { return nil, runtimelib.ErrNotSuspended }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func keyOf(b byte) []byte { return bytes.Repeat([]byte{b}, token.KeySize) }

func wantOpens(t *testing.T, s *token.Sealer, text, audience string, want []byte) {
	t.Helper()
	if got, err := s.Open(text, audience); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("Open(%.200q, %q) = %.50x, %v; want %.50x", text, audience, got, err, want)
	}
}

func wantRefused(t *testing.T, s *token.Sealer, text, audience string, want error) {
	got, err := s.Open(text, audience)
	if got != nil || !errors.Is(err, want) || errors.Is(err, token.ErrInvalid) == errors.Is(err, token.ErrExpired) {
		t.Helper()
		t.Fatalf("Open(%.200q, %q) = %.50x, %v; want %v", text, audience, got, err, want)
	}
}

// This token must open in every later build. Never replace it.
func TestGoldenToken(t *testing.T) {
	const golden = "ARlaf82TpGgXo3ipPo7ILnhJM0H-ssTjjia8c5PRs1g1eB-URWRGQEASzWwVfx6rwJlosyaVjw9fuZioHbRw9FmPntwB-Q"
	synctest.Test(t, func(t *testing.T) {
		s := must(token.NewSealer([]byte("0123456789abcdefghijklmnopqrstuv")))
		time.Sleep(time.Until(time.Date(2000, 1, 1, 0, 59, 59, 999_999_999, time.UTC)))
		wantOpens(t, s, golden, "orders/alice", []byte("a golden snapshot"))
		time.Sleep(time.Nanosecond)
		wantRefused(t, s, golden, "orders/alice", token.ErrExpired)
	})
}

func TestEverySingleCharacterChangeIsRefused(t *testing.T) {
	s := must(token.NewSealer(keyOf(1), keyOf(2)))
	for size := 20; size < 23; size++ { // the last character has 4, 2 and 0 spare bits
		snapshot := make(saved, size)
		text := must(s.Seal(snapshot, "a", time.Hour))
		wantOpens(t, s, text, "a", snapshot)
		refuse := func(changed string) {
			if changed != text {
				wantRefused(t, s, changed, "a", token.ErrInvalid)
			}
		}
		for i := range len(text) + 1 {
			before, from, after := text[:i], text[i:], text[min(i+1, len(text)):]
			refuse(before)
			refuse(from)
			refuse(before + after)
			for c := range 256 {
				char := string([]byte{byte(c)})
				refuse(before + char + after)
				refuse(before + char + from)
			}
			for _, extra := range []string{"==", "\r\n", "\n\n\n", "\r\n\r\n"} {
				refuse(before + extra + from)
			}
		}
		wantOpens(t, s, text, "a", snapshot)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	s := must(token.NewSealer(keyOf(1)))
	text := must(s.Seal(saved("x"), "a", time.Hour))
	for cause, text := range map[string]string{
		"too short":        "",
		"base64url":        text + "\n",
		"unknown format":   "B" + text[1:],
		"unknown key":      must(must(token.NewSealer(keyOf(2))).Seal(saved("x"), "b", time.Hour)),
		"another audience": text,
	} {
		if _, err := s.Open(text, "b"); !errors.Is(err, token.ErrInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestAudience(t *testing.T) {
	s := must(token.NewSealer(keyOf(1)))
	audiences := []string{"", "\x00", "a", "A", "a\x00", "a ", "ab", "\xff", strings.Repeat("a", 5000)}
	for _, sealedFor := range audiences {
		text := must(s.Seal(saved("x"), sealedFor, time.Hour))
		for _, audience := range audiences {
			if audience == sealedFor {
				wantOpens(t, s, text, audience, []byte("x"))
			} else {
				wantRefused(t, s, text, audience, token.ErrInvalid)
			}
		}
	}
}

func TestExpiry(t *testing.T) {
	s := must(token.NewSealer(keyOf(1)))
	for _, offset := range []time.Duration{0, 1, time.Millisecond - 1} {
		for _, ttl := range []time.Duration{1, time.Millisecond, 1500 * time.Microsecond, time.Hour} {
			synctest.Test(t, func(t *testing.T) {
				time.Sleep(offset)
				text := must(s.Seal(saved("x"), "a", ttl))
				time.Sleep(ttl - 1)
				wantOpens(t, s, text, "a", []byte("x"))
				time.Sleep(time.Millisecond)
				wantRefused(t, s, text, "a", token.ErrExpired)
				// Only a genuine token is said to have expired.
				wantRefused(t, s, text, "b", token.ErrInvalid)
				wantRefused(t, s, text+"AAAA", "a", token.ErrInvalid)
			})
		}
	}
}

func TestLongestTTL(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := must(token.NewSealer(keyOf(1)))
		text := must(s.Seal(saved("x"), "a", math.MaxInt64))
		want := time.Now().UnixMilli() + math.MaxInt64/1_000_000 + 1
		if expiry, _, err := readToken(keyOf(1), text, "a"); err != nil || expiry != want {
			t.Errorf("expiry %d, %v; want %d", expiry, err, want)
		}
		time.Sleep(200 * 365 * 24 * time.Hour)
		wantOpens(t, s, text, "a", []byte("x"))
	})
}

func TestSealRefuses(t *testing.T) {
	s := must(token.NewSealer(keyOf(1)))
	for _, ttl := range []time.Duration{0, -1, math.MinInt64} {
		if text, err := s.Seal(saved("x"), "a", ttl); text != "" || err == nil || !strings.Contains(err.Error(), "must be positive") {
			t.Errorf("ttl %v: got %q, %v", ttl, text, err)
		}
	}
	if text, err := s.Seal(failed{}, "a", time.Hour); text != "" || !errors.Is(err, runtimelib.ErrNotSuspended) {
		t.Errorf("a failed generator: got %q, %v", text, err)
	}
}

func TestSizeLimit(t *testing.T) {
	s := must(token.NewSealer(keyOf(1)))
	largest, over := make(saved, token.MaxSnapshot), make(saved, token.MaxSnapshot+1)
	text := must(s.Seal(largest, "a", time.Hour))
	if len(text) != token.MaxLength {
		t.Errorf("the largest token has %d characters, want %d", len(text), token.MaxLength)
	}
	wantOpens(t, s, text, "a", largest)
	if text, err := s.Seal(over, "a", time.Hour); text != "" || !errors.Is(err, runtimelib.ErrTooLarge) {
		t.Errorf("one byte more: got %d characters, %v", len(text), err)
	}
	genuine := writeToken(keyOf(1), make([]byte, 24), "a", math.MaxInt64, over)
	for _, text := range []string{genuine, strings.Repeat("!", token.MaxLength+1)} {
		wantRefused(t, s, text, "a", token.ErrInvalid)
		wantRefused(t, s, text, "a", runtimelib.ErrTooLarge)
	}
}

func TestBadKeys(t *testing.T) {
	for cause, key := range map[string][]byte{
		"has 0 bytes":  nil,
		"has 16 bytes": keyOf(1)[:16],
		"has 31 bytes": keyOf(1)[:31],
		"has 33 bytes": append(keyOf(1), '\n'),
		"has 64 bytes": fmt.Appendf(nil, "%x", keyOf(1)),
		"is all zeros": keyOf(0),
	} {
		if s, err := token.NewSealer(key); s != nil || err == nil || !strings.Contains(err.Error(), "key: "+cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		if s, err := token.NewSealer(keyOf(1), keyOf(2), key); s != nil || err == nil || !strings.Contains(err.Error(), "older key 2: "+cause) {
			t.Errorf("as an older key: got %v, want %q", err, cause)
		}
	}
}

func TestNothingIsSharedWithTheCaller(t *testing.T) {
	key, older := keyOf(1), keyOf(2)
	s := must(token.NewSealer(key, older))
	clear(key)
	clear(older)
	text := must(s.Seal(saved("first"), "a", time.Hour))
	first := must(s.Open(text, "a"))
	wantOpens(t, s, writeToken(keyOf(2), make([]byte, 24), "a", math.MaxInt64, []byte("other")), "a", []byte("other"))
	wantOpens(t, must(token.NewSealer(keyOf(1))), text, "a", first)
}

func TestRotation(t *testing.T) {
	// Each ring lists the key that seals, then the older ones.
	rings := [][]byte{{1}, {1, 2}, {2, 1}, {2}, {3, 1, 2}, {1, 1}}
	sealerOf := func(ring []byte) *token.Sealer {
		var older [][]byte
		for _, b := range ring[1:] {
			older = append(older, keyOf(b))
		}
		return must(token.NewSealer(keyOf(ring[0]), older...))
	}
	for _, from := range rings {
		text := must(sealerOf(from).Seal(saved("x"), "a", time.Hour))
		for _, to := range rings {
			if slices.Contains(to, from[0]) {
				wantOpens(t, sealerOf(to), text, "a", []byte("x"))
			} else {
				wantRefused(t, sealerOf(to), text, "a", token.ErrInvalid)
			}
		}
	}
}

func TestKeysWithTheSameID(t *testing.T) {
	numbered := func(n uint64) []byte { return binary.BigEndian.AppendUint64(make([]byte, 24), n) }
	a, b := numbered(14878), numbered(46524) // found by counting up from 1
	if !bytes.Equal(headerOf(a), headerOf(b)) {
		t.Fatal("the ids differ")
	}
	both := must(token.NewSealer(a, b))
	for _, key := range [][]byte{a, b, a, b} {
		wantOpens(t, both, writeToken(key, make([]byte, 24), "a", math.MaxInt64, key), "a", key)
	}
	wantRefused(t, must(token.NewSealer(b)), must(both.Seal(saved("x"), "a", time.Hour)), "a", token.ErrInvalid)
}

// The bound on collisions rests on these counts.
func TestConcurrentUseKeepsNoncesApart(t *testing.T) {
	const workers, perSalt = 4, 1 << 16
	s := must(token.NewSealer(keyOf(1)))
	nonces := make([][24]byte, 2*perSalt+workers)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < len(nonces); i += workers {
				snapshot := binary.AppendUvarint(nil, uint64(i))
				text := must(s.Seal(saved(snapshot), "a", time.Hour))
				if got, err := s.Open(text, "a"); err != nil || !bytes.Equal(got, snapshot) {
					t.Errorf("token %d opens as %x, %v", i, got, err)
					return
				}
				nonces[i] = [24]byte(must(base64.RawURLEncoding.DecodeString(text))[5:])
			}
		})
	}
	group.Wait()

	salts, seconds := map[[12]byte]int{}, map[[12]byte]bool{}
	for _, nonce := range nonces {
		salts[[12]byte(nonce[:12])]++
		seconds[[12]byte(nonce[12:])] = true
	}
	if len(salts) != 3 || len(seconds) != len(nonces) {
		t.Errorf("%d tokens have %d first halves and %d second halves", len(nonces), len(salts), len(seconds))
	}
	for salt, n := range salts {
		if n > perSalt {
			t.Errorf("%d tokens share the first half %x", n, salt)
		}
	}
}
