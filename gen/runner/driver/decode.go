package driver

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// decode reads what the encoder prints into an addressable value, and refuses
// whatever would not arrive whole.
func decode(data []byte, v reflect.Value) error {
	if !utf8.Valid(data) {
		return errors.New(`JSON must be UTF-8; write other bytes in a string as {"base64": "..."}`)
	}
	if json.Valid(data) {
		return decodeValue(bytes.TrimSpace(data), v)
	}
	err := json.Unmarshal(data, new(json.RawMessage))
	if v.Kind() == reflect.String {
		return fmt.Errorf("%w; a string needs double quotes", err)
	}
	return fmt.Errorf("not JSON: %w", err)
}

func decodeValue(raw json.RawMessage, v reflect.Value) error {
	target := v.Addr().Interface()
	_, readsJSON := target.(json.Unmarshaler)
	_, readsText := target.(encoding.TextUnmarshaler)
	switch kind := v.Kind(); {
	case string(raw) == "null":
		if !slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan}, kind) {
			return fmt.Errorf("a %s cannot be null", v.Type())
		}
	case (readsJSON || readsText) && !promotesMethods(v.Type()), kind == reflect.Bool, isBytes(v.Type()):
		return json.Unmarshal(raw, target)
	case v.CanInt(), v.CanUint(), v.CanFloat(), v.CanComplex():
		return parseNumber(strings.Trim(string(raw), `"`), v)
	case kind == reflect.String && raw[0] == '{':
		var s rawString
		err := decodeStruct(raw, reflect.ValueOf(&s).Elem())
		v.SetString(string(s.Base64))
		return err
	case kind == reflect.String:
		return json.Unmarshal(raw, target)
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return decodeValue(raw, v.Elem())
	case kind == reflect.Struct:
		return decodeStruct(raw, v)
	case kind == reflect.Slice, kind == reflect.Array:
		return decodeList(raw, v)
	case kind == reflect.Map:
		return decodeMap(raw, v)
	case v.Type() == errorType:
		var message string
		err := json.Unmarshal(raw, &message)
		v.Set(reflect.ValueOf(errors.New(message)))
		return err
	case kind == reflect.Interface && v.NumMethod() == 0:
		return decodeAny(raw, v)
	default:
		return fmt.Errorf("a %s cannot be written as JSON, except as null", v.Type())
	}
	return nil
}

func parseNumber(text string, v reflect.Value) (err error) {
	switch bits := v.Type().Bits(); {
	case v.Type() == durationType:
		var d time.Duration
		d, err = time.ParseDuration(text)
		v.SetInt(int64(d))
	case v.CanInt():
		var n int64
		n, err = strconv.ParseInt(text, 10, bits)
		v.SetInt(n)
	case v.CanUint():
		var n uint64
		n, err = strconv.ParseUint(text, 10, bits)
		v.SetUint(n)
	case v.CanFloat():
		var f float64
		f, err = strconv.ParseFloat(text, bits)
		v.SetFloat(f)
	default:
		var c complex128
		c, err = strconv.ParseComplex(text, bits)
		v.SetComplex(c)
	}
	switch {
	case errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("%s is out of range for %s", text, v.Type())
	case errors.Is(err, strconv.ErrSyntax):
		return fmt.Errorf("%q is not a decimal %s", text, v.Kind())
	}
	return err
}

// decodeAny picks the Go type from the text: whole numbers are ints, so that
// large ones keep their digits.
func decodeAny(raw json.RawMessage, v reflect.Value) error {
	var t reflect.Type
	switch {
	case raw[0] == '{':
		t = reflect.TypeFor[map[string]any]()
	case raw[0] == '[':
		t = reflect.TypeFor[[]any]()
	case raw[0] == '"':
		t = reflect.TypeFor[string]()
	case raw[0] == 't', raw[0] == 'f':
		t = reflect.TypeFor[bool]()
	case bytes.ContainsAny(raw, ".eE"):
		t = reflect.TypeFor[float64]()
	default:
		t = reflect.TypeFor[int]()
	}
	value := reflect.New(t).Elem()
	err := decodeValue(raw, value)
	v.Set(value)
	return err
}

func decodeStruct(raw json.RawMessage, v reflect.Value) error {
	var members map[string]json.RawMessage
	if json.Unmarshal(raw, &members) != nil {
		return fmt.Errorf("a %s is written as a JSON object", v.Type())
	}
	fields := fieldsOf(v.Type())
	for _, name := range slices.Sorted(maps.Keys(members)) {
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
		if i < 0 {
			i = slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.name, name) })
		}
		if i < 0 {
			var names []string
			for _, f := range fields {
				names = append(names, f.name)
			}
			return fmt.Errorf("%s has no field %q; it has %s", v.Type(), name, strings.Join(names, ", "))
		}
		if err := decodeValue(members[name], fieldOf(v, fields[i])); err != nil {
			return fmt.Errorf("field %s: %w", name, err)
		}
	}
	return nil
}

func decodeList(raw json.RawMessage, v reflect.Value) error {
	var elements []json.RawMessage
	if json.Unmarshal(raw, &elements) != nil {
		return fmt.Errorf("a %s is written as a JSON array", v.Type())
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(elements), len(elements)))
	}
	if v.Len() != len(elements) {
		return fmt.Errorf("a %s has %d elements, not %d", v.Type(), v.Len(), len(elements))
	}
	for i, element := range elements {
		if err := decodeValue(element, v.Index(i)); err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

func decodeMap(raw json.RawMessage, v reflect.Value) error {
	var pairs [][]json.RawMessage
	var members map[string]json.RawMessage
	if json.Unmarshal(raw, &members) == nil {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			key, _ := json.Marshal(name) // a string always marshals
			pairs = append(pairs, []json.RawMessage{key, members[name]})
		}
	} else if json.Unmarshal(raw, &pairs) != nil || slices.ContainsFunc(pairs, func(p []json.RawMessage) bool { return len(p) != 2 }) {
		return fmt.Errorf("a %s is written as a JSON object, or an array of [key, value] pairs", v.Type())
	}
	v.Set(reflect.MakeMap(v.Type()))
	for _, pair := range pairs {
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		if err := errors.Join(decodeValue(pair[0], key), decodeValue(pair[1], value)); err != nil {
			return fmt.Errorf("key %s: %w", pair[0], err)
		}
		if !key.Comparable() {
			return fmt.Errorf("%s cannot be a key", pair[0])
		}
		v.SetMapIndex(key, value)
	}
	return nil
}
