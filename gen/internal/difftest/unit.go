package difftest

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A unit is a folder of the scratch module that holds some cases twice: in the
// package native as they were written, and in the package machine, compiled.
type unit struct {
	name  string
	cases []*testCase
}

// unitsOf packs cases together, but for those that may be refused.
func unitsOf(cases []*testCase) []*unit {
	var units []*unit
	byName := map[string]*unit{}
	for _, c := range cases {
		name := cmp.Or(c.source.Group, c.source.stem())
		if c.refusal != "" {
			name = soloName(c)
		}
		if byName[name] == nil {
			byName[name] = &unit{name: name}
			units = append(units, byName[name])
		}
		byName[name].cases = append(byName[name].cases, c)
	}
	return units
}

func soloName(c *testCase) string { return strings.ReplaceAll(c.ID(), "/", "-") }

func (u *unit) machineDir() string { return u.name + "/machine" }

func (u *unit) nativeDir() string { return u.name + "/native" }

// write puts the unit below root, as it is before generation.
func (u *unit) write(root string) error {
	native, machine := filepath.Join(root, u.nativeDir()), filepath.Join(root, u.machineDir())
	errs := []error{
		writeTemplate(filepath.Join(native, "difftest_trace.go"), "trace", nil),
		writeTemplate(filepath.Join(machine, "difftest_trace.go"), "trace", nil),
		writeTemplate(filepath.Join(native, "difftest_register.go"), "natives", u.cases),
	}
	written := map[*Source]bool{}
	for _, c := range u.cases {
		if !written[c.source] {
			written[c.source] = true
			siblings := slices.DeleteFunc(slices.Clone(u.cases), func(other *testCase) bool { return other.source != c.source })
			errs = append(errs, writeSource(siblings, native, machine))
		}
	}
	return errors.Join(errs...)
}

// writeSource writes the source that cases share.
func writeSource(cases []*testCase, native, machine string) error {
	source, spec := cases[0].source, cases[0].spec
	specPath := filepath.Join(machine, source.stem()+".duff.yaml")
	if spec == nil {
		return errors.Join(
			writeFile(filepath.Join(native, source.Name), []byte(source.Text)),
			writeFile(filepath.Join(machine, source.Name), []byte(source.Text)),
			writeTemplate(specPath, "funcSpec", cases))
	}
	drop := func(generator string) bool {
		return strings.HasPrefix(generator, casePrefix) &&
			!slices.ContainsFunc(cases, func(c *testCase) bool { return c.Generator == generator })
	}
	specText, err := specWithout(source.Text, drop)
	if err != nil {
		return err
	}
	goText, err := nativeFile(spec, drop)
	if err != nil {
		return err
	}
	return errors.Join(writeFile(specPath, specText), writeFile(filepath.Join(native, source.stem()+".go"), goText))
}

func writeTemplate(path, name string, data any) error {
	text, err := render(name, data)
	if err != nil {
		return err
	}
	return writeFile(path, text)
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}
