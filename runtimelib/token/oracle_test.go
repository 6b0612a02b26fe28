package token_test

// A second implementation, written from the documented format. It shares no
// code with the package.

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/sha3"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/duffgen/duffgen/runtimelib/token"
)

// xaes returns the AES-GCM that XAES-256-GCM uses, with nonce[12:], for a nonce.
func xaes(key, nonce []byte) cipher.AEAD {
	block := must(aes.NewCipher(key))
	encrypt := func(n *big.Int) []byte {
		b := n.FillBytes(make([]byte, 16))
		block.Encrypt(b, b)
		return b
	}
	k1 := new(big.Int).SetBytes(encrypt(new(big.Int)))
	if k1.Lsh(k1, 1).Bit(128) == 1 {
		k1.SetBit(k1, 128, 0).Xor(k1, big.NewInt(0b10000111))
	}
	var derived []byte
	for _, prefix := range []string{"\x00\x01X\x00", "\x00\x02X\x00"} {
		m := new(big.Int).SetBytes(append([]byte(prefix), nonce[:12]...))
		derived = append(derived, encrypt(m.Xor(m, k1))...)
	}
	return must(cipher.NewGCM(must(aes.NewCipher(derived))))
}

func headerOf(key []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte("duffgen token key id"))
	return mac.Sum([]byte{1})[:5:5]
}

func writeToken(key, nonce []byte, audience string, expiry int64, snapshot []byte) string {
	plain := append(binary.BigEndian.AppendUint64(nil, uint64(expiry)), snapshot...)
	sealed := xaes(key, nonce).Seal(nil, nonce[12:], plain, append(headerOf(key), audience...))
	return base64.RawURLEncoding.EncodeToString(slices.Concat(headerOf(key), nonce, sealed))
}

func readToken(key []byte, text, audience string) (expiry int64, snapshot []byte, err error) {
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || base64.RawURLEncoding.EncodeToString(raw) != text || len(raw) < 53 || !bytes.HasPrefix(raw, headerOf(key)) {
		return 0, nil, errors.New("malformed")
	}
	plain, err := xaes(key, raw[5:29]).Open(nil, raw[17:29], raw[29:], append(headerOf(key), audience...))
	if err != nil {
		return 0, nil, err
	}
	return int64(binary.BigEndian.Uint64(plain)), plain[8:], nil
}

// The vectors are those that Go tests its own XAES-256-GCM with, in
// crypto/internal/fips140test/xaes_test.go.
func TestOracleMatchesPublishedVectors(t *testing.T) {
	nonce := []byte("ABCDEFGHIJKLMNOPQRSTUVWX")
	for _, v := range []struct {
		key              byte
		associated, want string
	}{
		{1, "", "ce546ef63c9cc60765923609b33a9a1974e96e52daf2fcf7075e2271"},
		{3, "c2sp.org/XAES-256-GCM", "986ec1832593df5443a179437fd083bf3fdb41abd740a21f71eb769d"},
	} {
		got := xaes(keyOf(v.key), nonce).Seal(nil, nonce[12:], []byte("XAES-256-GCM"), []byte(v.associated))
		if hex.EncodeToString(got) != v.want {
			t.Errorf("key %d: got %x, want %s", v.key, got, v.want)
		}
	}

	source, digest := sha3.NewSHAKE128(), sha3.NewSHAKE128()
	take := func(shake *sha3.SHAKE, n byte) []byte {
		b := make([]byte, n)
		must(shake.Read(b))
		return b
	}
	for range 10_000 {
		key, nonce := take(source, 32), take(source, 24)
		plain := take(source, take(source, 1)[0])
		associated := take(source, take(source, 1)[0])
		must(digest.Write(xaes(key, nonce).Seal(nil, nonce[12:], plain, associated)))
	}
	const want = "e6b9edf2df6cec60c8cbd864e2211b597fb69a529160cd040d56c0c210081939"
	if got := hex.EncodeToString(take(digest, 32)); got != want {
		t.Errorf("accumulated: got %s, want %s", got, want)
	}
}

func TestAgreesWithOracle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := rand.NewChaCha8([32]byte{})
		random := func(n int) []byte {
			b := make([]byte, n)
			must(source.Read(b))
			return b
		}
		expiry := time.Now().Add(time.Hour).UnixMilli()
		for range 16 {
			key := random(32)
			s := must(token.NewSealer(key))
			// There are more salts than a Sealer remembers, so some replace others.
			for size := range 300 {
				snapshot, audience := random(size), string(random(size%41))
				text := must(s.Seal(saved(snapshot), audience, time.Hour))
				if at, got, err := readToken(key, text, audience); err != nil || at != expiry || !bytes.Equal(got, snapshot) {
					t.Fatalf("key %x: the oracle reads %s as %d, %x, %v; want %d, %x", key, text, at, got, err, expiry, snapshot)
				}
				wantOpens(t, s, writeToken(key, random(24), audience, expiry, snapshot), audience, snapshot)
			}
		}
	})
}

func FuzzOpen(f *testing.F) {
	key := keyOf(1)
	s := must(token.NewSealer(key))
	f.Add("", "")
	for size := range 3 {
		for _, expiry := range []int64{-1, 1 << 62} {
			text := writeToken(key, make([]byte, 24), "a", expiry, make([]byte, size))
			f.Add(text, "a")
			f.Add(text, "b")
			f.Add(text+"\n", "a")
		}
	}
	f.Fuzz(func(t *testing.T, text, audience string) {
		switch expiry, snapshot, err := readToken(key, text, audience); {
		case err != nil:
			wantRefused(t, s, text, audience, token.ErrInvalid)
		case expiry < 0:
			wantRefused(t, s, text, audience, token.ErrExpired)
		default:
			wantOpens(t, s, text, audience, snapshot)
		}
		if len(text) <= token.MaxSnapshot {
			wantOpens(t, s, must(s.Seal(saved(text), audience, time.Hour)), audience, []byte(text))
		}
	})
}
