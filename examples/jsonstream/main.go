// Command jsonstream validates the JSON on its standard input, which may arrive in
// parts, each given to another process:
//
//	printf '{"greeting": ["hel' | jsonstream -state s -more
//	printf 'lo"]}' | jsonstream -state s
package main

//go:generate go run github.com/duffgen/duffgen/cmd/duffgen generate

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"

	"github.com/duffgen/duffgen/runtimelib"
)

// maxNesting is the limit of encoding/json.
const maxNesting = 10_000

// A Kind is a punctuation mark, or one of the constants.
type Kind byte

// The kinds of token that are not punctuation.
const (
	Scalar Kind = iota
	String
	End
)

// A Token is a piece of JSON.
type Token struct {
	Kind   Kind
	Offset int64
}

func (t Token) unexpected() error {
	names := [...]string{Scalar: "value", String: "string", End: "end of input"}
	if int(t.Kind) < len(names) {
		return fmt.Errorf("unexpected %s at offset %d", names[t.Kind], t.Offset)
	}
	return fmt.Errorf("unexpected %q at offset %d", rune(t.Kind), t.Offset)
}

// Write validates a chunk as far as it goes.
func (v *Validator) Write(chunk []byte) (int, error) {
	v.Input.Feed(chunk)
	if _, err := v.Next(); !errors.Is(err, runtimelib.ErrPaused) {
		return 0, err
	}
	return len(chunk), nil
}

// Finish returns nil if all that was written is one JSON text.
func (v *Validator) Finish() error {
	v.Input.FeedEnd()
	if _, err := v.Next(); err != runtimelib.ErrStopIteration {
		return err
	}
	return nil
}

func main() {
	state := flag.String("state", "", "continue from this `file`, if it exists")
	more := flag.Bool("more", false, "more input follows: save to the state file")
	flag.Parse()
	log.SetFlags(0)
	if *more && *state == "" {
		log.Fatal("-more needs -state")
	}
	if err := run(*state, *more); err != nil {
		log.Fatal(err)
	}
}

func run(state string, more bool) error {
	v := NewValidator()
	snapshot, err := os.ReadFile(state)
	if err == nil {
		err = v.UnmarshalBinary(snapshot)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := io.Copy(v, os.Stdin); err != nil {
		return err
	}
	if !more {
		if err := v.Finish(); err != nil {
			return err
		}
		fmt.Println("valid")
		return nil
	}
	if snapshot, err = v.MarshalBinary(); err != nil {
		return err
	}
	fmt.Printf("suspended after %d bytes\n", v.Input.Offset())
	return os.WriteFile(state, snapshot, 0o600)
}
