package graph

import (
	"sync"

	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

// Places among the built-in types, which are part of the format.
const (
	boolIndex   = 0
	intIndex    = 1
	int64Index  = 5
	byteIndex   = 7
	uint32Index = 9
	stringIndex = 16
	bytesIndex  = 17
	errorIndex  = 20
	errorsIndex = 21
	statusIndex = 22
	bufferIndex = 29
	timeIndex   = 30
)

// zeroTimeSeconds is the Unix time of the zero time.Time.
const zeroTimeSeconds int64 = -62135596800

var builtinSchema = sync.OnceValue(listBuiltins)

func listBuiltins() *format.Schema {
	s := &format.Schema{}
	add := func(t ...format.Type) { s.Types = append(s.Types, t...) }
	field := func(name string, index int) format.Var { return format.Var{Name: name, Type: index} }
	addStruct := func(name string, fields ...format.Var) {
		add(format.Type{Name: name, Kind: format.Struct, Fields: fields})
	}
	addError := func(name string, fields ...format.Var) {
		addStruct(name, fields...)
		add(format.Type{Name: "*" + name, Kind: format.Pointer, Elem: len(s.Types) - 1})
	}
	for _, kind := range []format.Kind{
		"bool", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64", "uintptr",
		"float32", "float64", "complex64", "complex128", "string",
	} {
		add(format.Type{Name: string(kind), Kind: kind})
	}
	add(
		format.Type{Name: "[]byte", Kind: format.Slice, Elem: byteIndex},
		format.Type{Name: "any", Kind: format.Interface},
		format.Type{Name: "struct{}", Kind: format.Struct, Empty: true},
		format.Type{Name: "error", Kind: format.Interface},
		format.Type{Name: "[]error", Kind: format.Slice, Elem: errorIndex},
		format.Type{Name: "runtimelib.Status", Kind: "uint8"},
	)
	message, matches := field("message", stringIndex), field("matches", errorsIndex)
	addError("runtimelib.StatusError", field("Status", statusIndex), field("Detail", stringIndex), field("Cause", errorIndex))
	addError("runtimelib.savedError", message, matches, field("cause", errorIndex))
	addError("runtimelib.savedErrors", message, matches, field("causes", errorsIndex))
	addStruct("runtimelib.bufferState", field("data", bytesIndex), field("last", byteIndex), field("wasRune", boolIndex))
	addStruct("runtimelib.timeState", field("seconds", int64Index), field("nanoseconds", uint32Index),
		field("form", byteIndex), field("zone", stringIndex), field("offset", intIndex))
	return s
}
