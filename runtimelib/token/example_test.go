package token_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/duffgen/duffgen/runtimelib/token"
	"github.com/duffgen/duffgen/runtimelib/token/internal/countdown"
)

func newKey() []byte {
	key := make([]byte, token.KeySize)
	rand.Read(key)
	return key
}

func Example() {
	sealer, err := token.NewSealer(newKey())
	if err != nil {
		log.Fatal(err)
	}
	g := countdown.NewCountdown(3)
	fmt.Println(g.Next())
	text, err := sealer.Seal(g, "countdown/alice", time.Hour)
	if err != nil {
		log.Fatal(err)
	}

	// Later, in any process that has the key:
	snapshot, err := sealer.Open(text, "countdown/alice")
	if err != nil {
		log.Fatal(err)
	}
	if g, err = countdown.RestoreCountdown(snapshot); err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Next())

	_, err = sealer.Open(text, "countdown/bob")
	fmt.Println(errors.Is(err, token.ErrInvalid))
	// Output:
	// 3 <nil>
	// 2 <nil>
	// true
}

func ExampleNewSealer_rotation() {
	oldKey, nextKey := newKey(), newKey()
	before := must(token.NewSealer(oldKey))
	during := must(token.NewSealer(nextKey, oldKey))
	after := must(token.NewSealer(nextKey))

	text := must(before.Seal(countdown.NewCountdown(3), "countdown/alice", time.Hour))
	for _, sealer := range []*token.Sealer{during, after} {
		_, err := sealer.Open(text, "countdown/alice")
		fmt.Println(err)
	}
	// Output:
	// <nil>
	// invalid token: sealed with an unknown key
}
