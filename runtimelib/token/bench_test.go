package token_test

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/duffgen/duffgen/runtimelib/token"
)

const benchAudience = "orders/alice"

// bare is what one writes by hand: AES-GCM with a random nonce, and base64. It
// has no expiry and no key id, and is good for 2^32 tokens.
type bare struct{ gcm cipher.AEAD }

func (h bare) seal(snapshot, audience []byte) string {
	return base64.RawURLEncoding.EncodeToString(h.gcm.Seal(nil, nil, snapshot, audience))
}

func (h bare) open(text string, audience []byte) ([]byte, error) {
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		return nil, err
	}
	return h.gcm.Open(raw[:0], nil, raw, audience)
}

func eachSize(b *testing.B, run func(b *testing.B, s *token.Sealer, h bare, snapshot saved)) {
	h := bare{must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(keyOf(1)))))}
	for _, size := range []int{20, 4096} {
		b.Run(fmt.Sprintf("%dB", size), func(b *testing.B) {
			run(b, must(token.NewSealer(keyOf(1))), h, make(saved, size))
		})
	}
}

func BenchmarkSeal(b *testing.B) {
	eachSize(b, func(b *testing.B, s *token.Sealer, h bare, snapshot saved) {
		b.Run("token", func(b *testing.B) {
			for b.Loop() {
				must(s.Seal(&snapshot, benchAudience, time.Hour))
			}
		})
		b.Run("bare", func(b *testing.B) {
			audience := []byte(benchAudience)
			for b.Loop() {
				h.seal(snapshot, audience)
			}
		})
	})
}

func BenchmarkOpen(b *testing.B) {
	eachSize(b, func(b *testing.B, s *token.Sealer, h bare, snapshot saved) {
		b.Run("token", func(b *testing.B) {
			text := must(s.Seal(snapshot, benchAudience, time.Hour))
			for b.Loop() {
				must(s.Open(text, benchAudience))
			}
		})
		// The two salts take each other's place, so every Open derives a subkey.
		b.Run("token-new-subkey", func(b *testing.B) {
			var texts [2]string
			for i := range texts {
				nonce := [24]byte{1: byte(i)}
				texts[i] = writeToken(keyOf(1), nonce[:], benchAudience, math.MaxInt64, snapshot)
			}
			for i := 0; b.Loop(); i++ {
				must(s.Open(texts[i%2], benchAudience))
			}
		})
		b.Run("bare", func(b *testing.B) {
			audience := []byte(benchAudience)
			text := h.seal(snapshot, audience)
			for b.Loop() {
				must(h.open(text, audience))
			}
		})
	})
}
