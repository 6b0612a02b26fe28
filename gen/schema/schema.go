// Package schema builds the description of what a generator saves, whose types
// are those of runtimelib/migrate/format. It is also where a variable that
// cannot be saved is refused.
package schema

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// The parts of a schema, which the runtime shares.
type (
	Schema    = format.Schema
	Kind      = format.Kind
	Type      = format.Type
	Var       = format.Var
	Func      = format.Func
	Site      = format.Site
	FuncValue = format.FuncValue
	Binding   = format.Binding
)

// The kinds that are not basic.
const (
	Self      = format.Self
	Generator = format.Generator
	Param     = format.Param
	Unsaved   = format.Unsaved
	Array     = format.Array
	Slice     = format.Slice
	Pointer   = format.Pointer
	Map       = format.Map
	Struct    = format.Struct
	Interface = format.Interface
	Function  = format.Function
	Marshaler = format.Marshaler
	Proxy     = format.Proxy
	Time      = format.Time
	BigInt    = format.BigInt
	Builder   = format.Builder
	Buffer    = format.Buffer
)

// versionID hashes the source with the whole layout, so that two builds that
// would read a snapshot differently cannot share an id.
func versionID(source string, s Schema) (string, error) {
	s.Version = ""
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode(struct {
		Source string
		Schema Schema
	}{source, s})
	return hex.EncodeToString(hash.Sum(nil)[:8]), err
}
