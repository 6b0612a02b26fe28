package driver

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strings"
	"time"
	"unsafe"
)

// encoding/json drops unexported fields and surplus array elements, replaces
// invalid UTF-8 and takes null for zero, all without a word. So the driver walks
// values itself, and leaves it the syntax. This file is what both directions share.

var (
	durationType      = reflect.TypeFor[time.Duration]()
	errorType         = reflect.TypeFor[error]()
	jsonMarshalerType = reflect.TypeFor[json.Marshaler]()
	textMarshalerType = reflect.TypeFor[encoding.TextMarshaler]()
)

// rawString is the form of a string that is not UTF-8.
type rawString struct {
	Base64 []byte `json:"base64"`
}

type field struct {
	name  string
	index int
}

// fieldsOf lists a struct's fields under their JSON names.
func fieldsOf(t reflect.Type) []field {
	var fields []field
	for i := range t.NumField() {
		f := t.Field(i)
		tag := f.Tag.Get("json")
		if tag == "-" || f.Name == "_" {
			continue
		}
		name, _, _ := strings.Cut(tag, ",")
		if name == "" {
			name = f.Name
		}
		fields = append(fields, field{name, i})
	}
	// Where tags make names clash, those of Go do not.
	names := map[string]bool{}
	for _, f := range fields {
		names[f.name] = true
	}
	if len(names) < len(fields) {
		for i, f := range fields {
			fields[i].name = t.Field(f.index).Name
		}
	}
	return fields
}

// fieldOf returns a field of an addressable struct, even an unexported one.
func fieldOf(v reflect.Value, f field) reflect.Value {
	value := v.Field(f.index)
	if value.CanSet() {
		return value
	}
	return reflect.NewAt(value.Type(), unsafe.Pointer(value.UnsafeAddr())).Elem()
}

func marshalsItself(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(jsonMarshalerType) || p.Implements(textMarshalerType)
}

// promotesMethods reports whether t may owe its marshalling to an embedded
// field, which would leave the other fields out.
func promotesMethods(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for i := range t.NumField() {
		f := t.Field(i)
		if f.Anonymous && (marshalsItself(f.Type) || f.Type.Implements(jsonMarshalerType) || f.Type.Implements(textMarshalerType)) {
			return true
		}
	}
	return false
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[byte]()
}
