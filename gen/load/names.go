package load

import (
	"go/token"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/duffgen/duffgen/spec"
)

// DefaultRuntime is the import path of runtimelib for a spec without runtime:.
const DefaultRuntime = "github.com/duffgen/duffgen/runtimelib"

// OutputSuffix ends the name of the Go file that a spec renders to.
const OutputSuffix = "_duff.go"

// reserved starts every name that this package makes up.
const reserved = "duffgen_"

// commonMethods are those that every generator has.
var commonMethods = []string{"Next", "Throw", "Close", "Release", "Point", "Outcome"}

// OutputPath returns the path of the Go file that a spec renders to.
func OutputPath(specPath string) string {
	return strings.TrimSuffix(specPath, spec.Suffix) + OutputSuffix
}

// NewName returns the name of a generator's constructor: NewWalk, or newWalk
// for walk.
func NewName(generator string) string { return withVerb("New", generator) }

// RestoreName returns the name of the function that loads a snapshot:
// RestoreWalk, or restoreWalk for walk.
func RestoreName(generator string) string { return withVerb("Restore", generator) }

// SeqName returns the name of a generator's iterator function: WalkSeq, or
// walkSeq for walk.
func SeqName(generator string) string { return generator + "Seq" }

func withVerb(verb, generator string) string {
	if token.IsExported(generator) {
		return verb + generator
	}
	first, size := utf8.DecodeRuneInString(generator)
	return strings.ToLower(verb) + string(unicode.ToUpper(first)) + generator[size:]
}
