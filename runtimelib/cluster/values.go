package cluster

import (
	"cmp"
	stdencoding "encoding"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"time"

	"github.com/fxamacker/cbor/v2"
)

// Items and replies travel as CBOR, which unlike JSON keeps every number and every
// byte of a string.
var (
	encoding = must(cbor.EncOptions{Time: cbor.TimeRFC3339Nano, NaNConvert: cbor.NaNConvertNone}.UserBufferEncMode())
	decoding = must(cbor.DecOptions{
		UTF8:              cbor.UTF8DecodeInvalid,
		FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
		MaxArrayElements:  math.MaxInt32,
		MaxMapPairs:       math.MaxInt32,
		MaxNestedLevels:   1000,
	}.DecMode())
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type (
	binaryCoded interface {
		stdencoding.BinaryMarshaler
		stdencoding.BinaryUnmarshaler
	}
	cborCoded interface {
		cbor.Marshaler
		cbor.Unmarshaler
	}
)

// checkPortable refuses a type whose values would arrive changed or incomplete.
func checkPortable(t reflect.Type) error {
	if problem := (portability{}).ofType(t); problem != "" {
		return fmt.Errorf("%s; change the type, or give it MarshalBinary and UnmarshalBinary", problem)
	}
	return nil
}

// A portability holds true for the types being checked, and false for those that passed.
type portability map[reflect.Type]bool

func (p portability) ofType(t reflect.Type) (problem string) {
	if inside, met := p[t]; inside {
		return fmt.Sprintf("%v contains itself, and so may hold a cycle", t)
	} else if met || t == reflect.TypeFor[time.Time]() || t == reflect.TypeFor[big.Int]() {
		return ""
	}
	p[t] = true
	defer func() { p[t] = false }()

	if codesItself(t) {
		return promotedCoding(t)
	}
	switch t.Kind() {
	case reflect.Interface:
		return fmt.Sprintf("%v is an interface, which would lose the type of its value", t)
	case reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.Uintptr, reflect.UnsafePointer:
		return fmt.Sprintf("%v has no encoding", t)
	case reflect.Map:
		return cmp.Or(p.ofType(t.Key()), p.ofType(t.Elem()))
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return p.ofType(t.Elem())
	case reflect.Struct:
		return p.ofFields(t, map[string]bool{})
	}
	return ""
}

// ofFields checks a struct, whose embedded structs share the names that it has taken.
func (p portability) ofFields(t reflect.Type, taken map[string]bool) (problem string) {
	for field := range t.Fields() {
		tag := cmp.Or(field.Tag.Get("cbor"), field.Tag.Get("json"))
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case tag == "-" || field.Name == "_":
			continue
		case taken[field.Name]:
			return fmt.Sprintf("the field %s of %v is hidden by another of that name", field.Name, t)
		}
		taken[field.Name] = true
		switch {
		case field.Anonymous && inner.Kind() == reflect.Struct && (tag == "" || tag[0] == ','):
			problem = cmp.Or(p.ofType(inner), p.ofFields(inner, taken))
		case !field.IsExported():
			problem = fmt.Sprintf("the field %s of %v is not exported", field.Name, t)
		default:
			problem = p.ofType(field.Type)
		}
		if problem != "" {
			return problem
		}
	}
	return ""
}

func codesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return pointer.Implements(reflect.TypeFor[binaryCoded]()) || pointer.Implements(reflect.TypeFor[cborCoded]())
}

// promotedCoding refuses a struct whose methods may be those of one embedded field,
// such as a time.Time, and so would drop the others.
func promotedCoding(t reflect.Type) (problem string) {
	if t.Kind() != reflect.Struct || t.NumField() < 2 {
		return ""
	}
	for field := range t.Fields() {
		if field.Anonymous && (codesItself(field.Type) || field.Type.Implements(reflect.TypeFor[binaryCoded]())) {
			return fmt.Sprintf("%v would be encoded as only its embedded %s, which needs a field name", t, field.Name)
		}
	}
	return ""
}
