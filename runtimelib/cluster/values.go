package cluster

import (
	"bytes"
	"cmp"
	stdencoding "encoding"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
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

	if halfCoded(t) {
		return fmt.Sprintf("%v has only one of a Marshal method and its Unmarshal", t)
	}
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
		name, _, _ := strings.Cut(tag, ",")
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		key := cmp.Or(name, field.Name)
		switch {
		case leftOut(field):
		case tag == "-":
			problem = fmt.Sprintf("the field %s of %v would be dropped for its json tag, and so needs a cbor tag", field.Name, t)
		case field.Anonymous && inner.Kind() == reflect.Struct && name == "" && (field.IsExported() || inner == field.Type):
			if problem = p.ofType(inner); problem == "" {
				problem = p.ofFields(inner, taken)
			}
		case !field.IsExported():
			problem = fmt.Sprintf("the field %s of %v is not exported", field.Name, t)
		case taken[key]:
			problem = fmt.Sprintf("the field %s of %v is hidden by another that is sent as %q", field.Name, t, key)
		default:
			taken[key] = true
			problem = p.ofType(field.Type)
		}
		if problem != "" {
			return problem
		}
	}
	return ""
}

func leftOut(field reflect.StructField) bool {
	return field.Name == "_" || field.Tag.Get("cbor") == "-"
}

func halfCoded(t reflect.Type) bool {
	has := reflect.PointerTo(t).Implements
	return has(reflect.TypeFor[stdencoding.BinaryMarshaler]()) != has(reflect.TypeFor[stdencoding.BinaryUnmarshaler]()) ||
		has(reflect.TypeFor[cbor.Marshaler]()) != has(reflect.TypeFor[cbor.Unmarshaler]())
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

// encode appends a value of a portable type, unless it is one of the few that would
// arrive changed all the same.
func encode[T any](value *T, to *bytes.Buffer) error {
	if err := checkValue(reflect.ValueOf(value).Elem()); err != nil {
		return err
	}
	return encoding.MarshalToBuffer(value, to)
}

func checkValue(v reflect.Value) (err error) {
	t := v.Type()
	if when, ok := timeIn(v); ok {
		if _, offset := when.Zone(); offset%60 != 0 {
			return fmt.Errorf("the time %v would move, as its zone's offset is not in whole minutes; send it in UTC", when)
		}
		return nil
	}
	if !composite(t) || codesItself(t) || t == reflect.TypeFor[big.Int]() {
		return nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		if sentAsNull(v.Elem()) {
			return fmt.Errorf("a %v that points to nil or to the zero time would arrive as nil", t)
		}
		return checkValue(v.Elem())
	case reflect.Struct:
		for i := 0; i < t.NumField() && err == nil; i++ {
			if field := v.Field(i); composite(field.Type()) && !leftOut(t.Field(i)) {
				err = checkValue(field)
			}
		}
	case reflect.Map:
		for entry := v.MapRange(); err == nil && entry.Next(); {
			err = cmp.Or(checkValue(entry.Key()), checkValue(entry.Value()))
		}
	default:
		for i := 0; composite(t.Elem()) && i < v.Len() && err == nil; i++ {
			err = checkValue(v.Index(i))
		}
	}
	return err
}

func composite(t reflect.Type) bool {
	kind := t.Kind()
	return kind == reflect.Pointer || kind == reflect.Struct || kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array
}

func timeIn(v reflect.Value) (time.Time, bool) {
	if v.Type() != reflect.TypeFor[time.Time]() {
		return time.Time{}, false
	}
	return reflect.TypeAssert[time.Time](v)
}

func sentAsNull(v reflect.Value) bool {
	if when, ok := timeIn(v); ok {
		return when.IsZero()
	}
	kind := v.Kind()
	return (kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice) && v.IsNil() && !codesItself(v.Type())
}
