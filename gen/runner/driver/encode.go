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
	// bytesAsText prints a []byte as a string is printed.
	bytesAsText bool
}

// A shape is what is worth finding out only once about a type.
type shape struct {
	marshals, isError bool
	fields            []field
}

// line encodes an addressable value. The result holds until the next call.
func (e *encoder) line(v reflect.Value) ([]byte, error) {
	e.buf = e.buf[:0]
	err := e.value(v, 0)
	e.buf = append(e.buf, '\n')
	return e.buf, err
}

func (e *encoder) shapeOf(t reflect.Type) *shape {
	s := e.shapes[t]
	if s == nil {
		s = &shape{marshals: marshalsItself(t) && !promotesMethods(t), isError: t == errorType}
		if t.Kind() == reflect.Struct {
			s.fields = fieldsOf(t)
		}
		if e.shapes == nil {
			e.shapes = map[reflect.Type]*shape{}
		}
		e.shapes[t] = s
	}
	return s
}

func (e *encoder) value(v reflect.Value, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	s := e.shapeOf(v.Type())
	switch {
	case s.marshals:
		return e.standard(v.Addr().Interface())
	case s.isError && !v.IsNil():
		return e.string(v.Interface().(error).Error())
	case v.Type() == durationType:
		return e.string(time.Duration(v.Int()).String())
	case v.CanInt():
		e.buf = strconv.AppendInt(e.buf, v.Int(), 10)
	case v.CanUint():
		e.buf = strconv.AppendUint(e.buf, v.Uint(), 10)
	case v.CanFloat():
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return e.string(fmt.Sprint(f))
		}
		return e.standard(v.Interface())
	case v.CanComplex():
		return e.string(strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits()))
	case v.Kind() == reflect.Bool:
		e.buf = strconv.AppendBool(e.buf, v.Bool())
	case v.Kind() == reflect.String:
		return e.string(v.String())
	case v.Kind() == reflect.Struct:
		return e.list("{}", len(s.fields), func(i int) error {
			return e.member(s.fields[i].name, fieldOf(v, s.fields[i]), depth)
		})
	case v.Kind() != reflect.Array && v.IsNil():
		e.buf = append(e.buf, "null"...)
	case isBytes(v.Type()) && e.bytesAsText:
		return e.string(string(v.Bytes()))
	case isBytes(v.Type()):
		return e.standard(v.Bytes())
	case v.Kind() == reflect.Array, v.Kind() == reflect.Slice:
		return e.list("[]", v.Len(), func(i int) error { return e.value(v.Index(i), depth+1) })
	case v.Kind() == reflect.Map:
		return e.mapping(v, depth)
	case v.Kind() == reflect.Pointer:
		return e.value(v.Elem(), depth+1)
	case v.Kind() == reflect.Interface:
		if err, ok := v.Interface().(error); ok {
			return e.string(err.Error())
		}
		return e.value(addressable(v.Elem()), depth)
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
	buf := bytes.NewBuffer(e.buf)
	enc := json.NewEncoder(buf)
	enc.SetEscapeHTML(false)
	err := enc.Encode(value)
	e.buf = bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
	return err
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

func (e *encoder) member(name string, v reflect.Value, depth int) error {
	if err := e.string(name); err != nil {
		return err
	}
	e.buf = append(e.buf, ':')
	return e.value(v, depth+1)
}

// mapping prints an object where every key can be a name, and otherwise a list
// of [key, value] pairs.
func (e *encoder) mapping(v reflect.Value, depth int) error {
	type entry struct {
		key   string
		value reflect.Value
	}
	var entries []entry
	named := v.Type().Key().Kind() != reflect.Interface // where 1 and "1" differ
	start := len(e.buf)
	for key, value := range v.Seq2() {
		if err := e.value(addressable(key), depth+1); err != nil {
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
			err := e.value(entries[i].value, depth+1)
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
		return e.value(entries[i].value, depth+1)
	})
}
