package token

// XAES-256-GCM splits a 24-byte nonce in two. The first half, here the salt,
// derives a subkey, and the second is the nonce of AES-256-GCM under that subkey.
//
// Setting up a subkey costs more than sealing a small token. So a Sealer keeps
// one random salt for tokensPerSalt tokens, and remembers the subkeys of tokens
// that it has opened. The second half is random in every token, and never a
// counter, so a cloned virtual machine does not replay a sequence. Among n
// tokens, two share a nonce with a chance of about n * tokensPerSalt / 2^97.

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"sync/atomic"
)

const (
	idSize        = 4
	idLabel       = "duffgen token key id"
	saltSize      = 12
	gcmOverhead   = 12 + 16 // the nonce's second half, and the tag
	tokensPerSalt = 1 << 16
)

// A rootKey is one of the keys given to NewSealer.
type rootKey struct {
	header [headerSize]byte
	block  cipher.Block
	k1     [aes.BlockSize]byte // CMAC's mask for a whole block

	sealing atomic.Pointer[subkey]
	opened  [256]atomic.Pointer[subkey] // by the first byte of the salt
}

type subkey struct {
	salt   [saltSize]byte
	gcm    cipher.AEAD
	sealed atomic.Uint64
}

func newRootKey(secret []byte) (*rootKey, error) {
	if len(secret) != KeySize {
		return nil, fmt.Errorf("has %d bytes, and needs %d: decode a key that is in hex or base64", len(secret), KeySize)
	}
	if subtle.ConstantTimeCompare(secret, make([]byte, KeySize)) == 1 {
		return nil, errors.New("is all zeros: fill it from crypto/rand")
	}
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, err
	}
	k := &rootKey{header: [headerSize]byte{formatByte}, block: block}

	id := hmac.New(sha256.New, secret)
	id.Write([]byte(idLabel))
	copy(k.header[1:], id.Sum(nil))

	// k1 is the encrypted zero block, doubled in GF(2^128) without a branch.
	block.Encrypt(k.k1[:], k.k1[:])
	high, low := binary.BigEndian.Uint64(k.k1[:]), binary.BigEndian.Uint64(k.k1[8:])
	binary.BigEndian.PutUint64(k.k1[:], high<<1|low>>63)
	binary.BigEndian.PutUint64(k.k1[8:], low<<1^(high>>63)*0x87)
	return k, nil
}

// appendAssociated appends a token's associated data. The header's size is
// fixed, so no two audiences give the same bytes.
func (k *rootKey) appendAssociated(b []byte, audience string) []byte {
	return append(append(b, k.header[:]...), audience...)
}

// derive makes each half of the subkey as the CMAC of one block: a counter,
// the label "X", a zero and the salt.
func (k *rootKey) derive(salt [saltSize]byte) (*subkey, error) {
	secret := make([]byte, KeySize)
	for i := range KeySize / aes.BlockSize {
		half := secret[i*aes.BlockSize:][:aes.BlockSize]
		half[1], half[2] = byte(i+1), 'X'
		copy(half[4:], salt[:])
		subtle.XORBytes(half, half, k.k1[:])
		k.block.Encrypt(half, half)
	}
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	return &subkey{salt: salt, gcm: gcm}, nil
}

// forSealing returns a subkey that the caller may use for one token.
func (k *rootKey) forSealing() (*subkey, error) {
	for {
		sub := k.sealing.Load()
		if sub != nil && sub.sealed.Add(1) <= tokensPerSalt {
			return sub, nil
		}
		var salt [saltSize]byte
		rand.Read(salt[:])
		next, err := k.derive(salt)
		if err != nil {
			return nil, err
		}
		k.sealing.CompareAndSwap(sub, next)
	}
}

// open decrypts a nonce, a ciphertext and a tag into a new slice.
func (k *rootKey) open(sealed, associated []byte) ([]byte, error) {
	salt, rest := [saltSize]byte(sealed), sealed[saltSize:]
	slot := &k.opened[salt[0]]
	if sub := slot.Load(); sub != nil && sub.salt == salt {
		return sub.gcm.Open(nil, nil, rest, associated)
	}
	sub, err := k.derive(salt)
	if err != nil {
		return nil, err
	}
	plain, err := sub.gcm.Open(nil, nil, rest, associated)
	if err == nil { // a forgery must not push out a genuine subkey
		slot.Store(sub)
	}
	return plain, err
}
