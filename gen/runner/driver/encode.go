package driver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// maxDepth is the nesting that encoding/json still reads. It also ends cycles.
const maxDepth = 10000

var errTooDeep = errors.New("it holds a cycle, or is nested more than 10000 deep")

// An encoder prints values as JSON, and drops no part of them.
type encoder struct {
	buf    []byte
	shapes map[reflect.Type]*shape
	item   *shape // of the lines, which are all of one type
	json   *json.Encoder
	// bytesAsText prints a []byte as a string is printed.
	bytesAsText bool
}

// A shape is what is worth finding out only once about a type.
type shape struct {
	marshals, isError, isDuration, isBytes bool
	members                                []member
	key, elem                              *shape
}

type member struct {
	field
	label string // the name as JSON, and a colon
	shape *shape
}

// line encodes an addressable value. The result holds until the next call.
func (e *encoder) line(v reflect.Value) ([]byte, error) {
	if e.item == nil {
		e.item = e.shapeOf(v.Type())
	}
	e.buf = e.buf[:0]
	err := e.value(e.item, v, 0)
	e.buf = append(e.buf, '\n')
	return e.buf, err
}

func (e *encoder) shapeOf(t reflect.Type) *shape {
	if s := e.shapes[t]; s != nil {
		return s
	}
	s := &shape{marshals: marshalsItself(t) && !promotesMethods(t), isError: t == errorType, isDuration: t == durationType, isBytes: isBytes(t)}
	if e.shapes == nil {
		e.shapes = map[reflect.Type]*shape{}
	}
	switch e.shapes[t] = s; t.Kind() {
	case reflect.Struct:
		for _, f := range fieldsOf(t) {
			var name encoder
			_ = name.string(f.name) // a string always encodes
			s.members = append(s.members, member{f, string(name.buf) + ":", e.shapeOf(t.Field(f.index).Type)})
		}
	case reflect.Map:
		s.key, s.elem = e.shapeOf(t.Key()), e.shapeOf(t.Elem())
	case reflect.Array, reflect.Slice, reflect.Pointer:
		s.elem = e.shapeOf(t.Elem())
	}
	return s
}

func (e *encoder) value(s *shape, v reflect.Value, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	switch {
	case s.marshals:
		return e.standard(v.Addr().Interface())
	case s.isError && !v.IsNil():
		return e.string(v.Interface().(error).Error())
	case s.isDuration:
		return e.string(time.Duration(v.Int()).String())
	case v.CanInt():
		e.buf = strconv.AppendInt(e.buf, v.Int(), 10)
	case v.CanUint():
		e.buf = strconv.AppendUint(e.buf, v.Uint(), 10)
	case v.CanFloat():
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return e.string(fmt.Sprint(f))
		}
		if v.Kind() == reflect.Float32 {
			return e.standard(float32(v.Float()))
		}
		return e.standard(v.Float())
	case v.CanComplex():
		return e.string(strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits()))
	case v.Kind() == reflect.Bool:
		e.buf = strconv.AppendBool(e.buf, v.Bool())
	case v.Kind() == reflect.String:
		return e.string(v.String())
	case v.Kind() == reflect.Struct:
		return e.list("{}", len(s.members), func(i int) error {
			m := &s.members[i]
			e.buf = append(e.buf, m.label...)
			return e.value(m.shape, fieldOf(v, m.field), depth+1)
		})
	case v.Kind() != reflect.Array && v.IsNil():
		e.buf = append(e.buf, "null"...)
	case s.isBytes && e.bytesAsText:
		return e.string(string(v.Bytes()))
	case s.isBytes:
		return e.standard(v.Bytes())
	case v.Kind() == reflect.Array, v.Kind() == reflect.Slice:
		return e.list("[]", v.Len(), func(i int) error { return e.value(s.elem, v.Index(i), depth+1) })
	case v.Kind() == reflect.Map:
		return e.mapping(s, v, depth)
	case v.Kind() == reflect.Pointer:
		return e.value(s.elem, v.Elem(), depth+1)
	case v.Kind() == reflect.Interface:
		if err, ok := v.Interface().(error); ok {
			return e.string(err.Error())
		}
		return e.value(e.shapeOf(v.Elem().Type()), addressable(v.Elem()), depth)
	default:
		return fmt.Errorf("it holds a %s", v.Type())
	}
	return nil
}

func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// standard hands a value to encoding/json.
func (e *encoder) standard(value any) error {
	if e.json == nil {
		e.json = json.NewEncoder(e)
		e.json.SetEscapeHTML(false)
	}
	return e.json.Encode(value)
}

// Write takes one value from encoding/json, which ends it with a line break.
func (e *encoder) Write(p []byte) (int, error) {
	e.buf = append(e.buf, bytes.TrimSuffix(p, []byte("\n"))...)
	return len(p), nil
}

func (e *encoder) string(s string) error {
	if !utf8.ValidString(s) {
		return e.standard(rawString{[]byte(s)})
	}
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			return e.standard(s)
		}
	}
	e.buf = append(append(append(e.buf, '"'), s...), '"')
	return nil
}

func (e *encoder) list(brackets string, n int, element func(i int) error) error {
	e.buf = append(e.buf, brackets[0])
	for i := range n {
		if i > 0 {
			e.buf = append(e.buf, ',')
		}
		if err := element(i); err != nil {
			return err
		}
	}
	e.buf = append(e.buf, brackets[1])
	return nil
}

// mapping prints an object where every key can be a name, and otherwise a list
// of [key, value] pairs.
func (e *encoder) mapping(s *shape, v reflect.Value, depth int) error {
	type entry struct {
		key   string
		value reflect.Value
	}
	var entries []entry
	named := v.Type().Key().Kind() != reflect.Interface // where 1 and "1" differ
	start := len(e.buf)
	for key, value := range v.Seq2() {
		if err := e.value(s.key, addressable(key), depth+1); err != nil {
			return err
		}
		named = named && (e.buf[start] == '"' || key.CanInt() || key.CanUint())
		entries = append(entries, entry{string(e.buf[start:]), addressable(value)})
		e.buf = e.buf[:start]
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	if !named {
		return e.list("[]", len(entries), func(i int) error {
			e.buf = append(e.buf, "["+entries[i].key+","...)
			err := e.value(s.elem, entries[i].value, depth+1)
			e.buf = append(e.buf, ']')
			return err
		})
	}
	return e.list("{}", len(entries), func(i int) error {
		key := entries[i].key
		if key[0] != '"' {
			key = `"` + key + `"`
		}
		e.buf = append(e.buf, key+":"...)
		return e.value(s.elem, entries[i].value, depth+1)
	})
}
