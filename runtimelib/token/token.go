// Package token turns a suspended generator into a URL-safe string that a
// client can neither read nor alter, and gives its snapshot back to any process
// that has the key.
//
// A token is the unpadded base64url of
//
//	format     1 byte    0x01
//	key id     4 bytes   the start of HMAC-SHA-256(key, "duffgen token key id")
//	nonce     24 bytes
//	expiry     8 bytes   encrypted: Unix milliseconds, signed, big-endian
//	snapshot             encrypted
//	tag       16 bytes
//
// The cipher is XAES-256-GCM. Its associated data is the format, the key id and
// then the audience.
//
// A token hides neither its length nor which tokens one Sealer made in a row,
// and opens any number of times until it expires.
package token

import (
	"encoding"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/duffgen/duffgen/runtimelib"
)

const (
	// KeySize is the length of a key, in bytes.
	KeySize = 32
	// MaxLength is the length of the longest token, in characters.
	MaxLength = 1 << 20
	// MaxSnapshot is the size of the largest snapshot that fits a token, in bytes.
	MaxSnapshot = MaxLength/4*3 - overhead
)

const (
	formatByte = 0x01
	headerSize = 1 + idSize
	expirySize = 8
	overhead   = headerSize + saltSize + gcmOverhead + expirySize
)

var (
	// ErrInvalid says that a text is not a token of these keys and this audience.
	ErrInvalid = errors.New("invalid token")
	// ErrExpired says that a token is genuine, but past its time.
	ErrExpired = errors.New("expired token")
)

// These are made once, so that refusing a flood of bad tokens is cheap.
var (
	errTooLong    = fmt.Errorf("%w: over %d characters: %w", ErrInvalid, MaxLength, runtimelib.ErrTooLarge)
	errEncoding   = fmt.Errorf("%w: not unpadded base64url", ErrInvalid)
	errTooShort   = fmt.Errorf("%w: too short", ErrInvalid)
	errFormat     = fmt.Errorf("%w: unknown format", ErrInvalid)
	errUnknownKey = fmt.Errorf("%w: sealed with an unknown key", ErrInvalid)
	errAltered    = fmt.Errorf("%w: altered, or for another audience", ErrInvalid)
)

var base64url = base64.RawURLEncoding.Strict()

// buffers holds the working space of Seal and Open, which return none of it.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// A Sealer makes and opens tokens. It is safe for concurrent use, and faster
// when kept than when made for each token. Only NewSealer makes a usable one.
type Sealer struct {
	keys []*rootKey // the first one seals
}

// NewSealer returns a Sealer that seals with key, and opens the tokens of key
// and of olderKeys. Each is KeySize secret random bytes, as from crypto/rand.
// The slices are not kept.
func NewSealer(key []byte, olderKeys ...[]byte) (*Sealer, error) {
	first, err := newRootKey(key)
	if err != nil {
		return nil, fmt.Errorf("token: key: %w", err)
	}
	s := &Sealer{keys: []*rootKey{first}}
	for i, key := range olderKeys {
		older, err := newRootKey(key)
		if err != nil {
			return nil, fmt.Errorf("token: older key %d: %w", i+1, err)
		}
		s.keys = append(s.keys, older)
	}
	return s, nil
}

// Seal saves the generator g in a token that opens only with the same audience,
// until ttl has passed. The expiry is rounded up to a millisecond. The audience
// says whom and what the token is for, and adds nothing to its length.
//
// Seal does not move g. The error wraps that of saving g, or
// runtimelib.ErrTooLarge for a snapshot of more than MaxSnapshot bytes.
func (s *Sealer) Seal(g encoding.BinaryAppender, audience string, ttl time.Duration) (string, error) {
	if ttl <= 0 {
		return "", fmt.Errorf("token: ttl is %v, and must be positive", ttl)
	}
	// The sum of the two durations could overflow. A Time cannot.
	expiry := time.Now().Add(ttl).Add(time.Millisecond - 1).UnixMilli()
	key := s.keys[0]
	sub, err := key.forSealing()
	if err != nil {
		return "", fmt.Errorf("token: %w", err)
	}

	// The buffer holds the associated data, then the token's bytes, then its text.
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	b := key.appendAssociated((*buffer)[:0], audience)
	start := len(b)
	b = append(append(b, key.header[:]...), sub.salt[:]...)
	secret := len(b)
	b, err = g.AppendBinary(binary.BigEndian.AppendUint64(b, uint64(expiry)))
	if err != nil {
		return "", fmt.Errorf("token: %w", err)
	}
	if size := len(b) - secret - expirySize; size > MaxSnapshot {
		return "", fmt.Errorf("token: %w: it has %d bytes, and a token holds %d", runtimelib.ErrTooLarge, size, MaxSnapshot)
	}
	b = slices.Grow(b, gcmOverhead)
	b = sub.gcm.Seal(b[:secret], nil, b[secret:], b[:start])
	*buffer = base64url.AppendEncode(b, b[start:])
	return string((*buffer)[len(b):]), nil
}

// Open returns the snapshot in a token, for the generator's Restore function or
// UnmarshalBinary. The caller owns the bytes.
//
// The error wraps ErrExpired for a genuine token of this audience whose time
// has passed, and ErrInvalid for any other text. A text of more than MaxLength
// characters is refused unread, with an error that also wraps
// runtimelib.ErrTooLarge.
func (s *Sealer) Open(text, audience string) ([]byte, error) {
	if len(text) > MaxLength {
		return nil, errTooLong
	}
	// The buffer holds the token's bytes, then the associated data.
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	raw, err := base64url.AppendDecode((*buffer)[:0], []byte(text))
	*buffer = raw
	switch {
	// Even a strict decoder skips CR and LF, which then show in the length.
	case err != nil || base64url.EncodedLen(len(raw)) != len(text):
		return nil, errEncoding
	case len(raw) < overhead:
		return nil, errTooShort
	case raw[0] != formatByte:
		return nil, errFormat
	}

	refusal := errUnknownKey
	for _, key := range s.keys {
		if key.header != [headerSize]byte(raw) {
			continue
		}
		*buffer = key.appendAssociated(raw, audience)
		plain, err := key.open(raw[headerSize:], (*buffer)[len(raw):])
		if err != nil {
			refusal = errAltered
			continue // another key may have the same id
		}
		if time.Now().UnixMilli() >= int64(binary.BigEndian.Uint64(plain)) {
			return nil, ErrExpired
		}
		return plain[expirySize:], nil
	}
	return nil, refusal
}
