package driver

import (
	"context"
	"encoding"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
)

// arguments parses a value for each parameter. A run that resumes needs only
// those of env.
func (s *session) arguments(resuming bool) ([]reflect.Value, error) {
	signature := reflect.TypeOf(s.New)
	var values []reflect.Value
	var missing []string
	for i, p := range s.Params {
		v := reflect.New(signature.In(i)).Elem()
		values = append(values, v)
		text, given := s.args[p.Name]
		optional := p.Name == "_" || p.Name == "" || signature.IsVariadic() && i == len(s.Params)-1
		switch {
		case given:
			if err := parseArgument(text, v); err != nil {
				return nil, usagef("--arg %s is not a valid %s: %w", p.Name, v.Type(), err)
			}
		case v.Type() == reflect.TypeFor[context.Context]():
			v.Set(reflect.ValueOf(context.Background()))
		case !optional && (p.Env || !resuming):
			missing = append(missing, fmt.Sprintf("--arg %s=<%s>", p.Name, v.Type()))
		}
	}
	if missing != nil {
		return nil, usagef("%s needs %s", s.Name, strings.Join(missing, " "))
	}
	return values, nil
}

// parseArgument reads text as people type it in a shell: whatever JSON would
// put in quotes goes without them.
func parseArgument(text string, v reflect.Value) error {
	if v.Kind() == reflect.Pointer && text != "null" {
		v.Set(reflect.New(v.Type().Elem()))
		return parseArgument(text, v.Elem())
	}
	if u, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok && !promotesMethods(v.Type()) {
		return u.UnmarshalText([]byte(text))
	}
	switch {
	case v.Type() == reflect.TypeFor[fs.FS]():
		info, err := os.Stat(text)
		if err != nil {
			return err
		}
		if !info.IsDir() {
			return errors.New(text + " is not a folder")
		}
		v.Set(reflect.ValueOf(os.DirFS(text)))
	case v.Kind() == reflect.String:
		v.SetString(text)
	case isBytes(v.Type()):
		v.SetBytes([]byte(text))
	case v.CanInt(), v.CanUint(), v.CanFloat(), v.CanComplex():
		return parseNumber(strings.TrimSpace(text), v)
	default:
		return decode([]byte(text), v)
	}
	return nil
}
