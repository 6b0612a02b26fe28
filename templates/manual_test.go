package templates

import (
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// tableRows returns the cells of the tables under a heading of the manual's page.
func tableRows(t *testing.T, heading string) (rows [][]string) {
	t.Helper()
	page, err := os.ReadFile("../docs/templates.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(strings.ReplaceAll(string(page), "\r", ""), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for line := range strings.Lines(section) {
		if strings.HasPrefix(line, "| ") {
			rows = append(rows, strings.Split(line, "|")[1:])
		}
	}
	return rows
}

func namesIn(cell string) (names []string) {
	for _, match := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(cell, -1) {
		names = append(names, match[1])
	}
	return names
}

func compareNames(t *testing.T, what string, listed, actual []string) {
	t.Helper()
	for _, name := range actual {
		if !slices.Contains(listed, name) {
			t.Errorf("docs/templates.md does not list the %s %s", what, name)
		}
	}
	for _, name := range listed {
		if !slices.Contains(actual, name) {
			t.Errorf("docs/templates.md lists the %s %s, which does not exist", what, name)
		}
	}
}

func TestManualListsTheBlocks(t *testing.T) {
	listed := map[string][]string{}
	for heading, column := range map[string]int{"Stable blocks": 1, "Other blocks": 2} {
		for _, row := range tableRows(t, heading) {
			for target := range strings.SplitSeq(strings.TrimSpace(row[0]), ", ") {
				listed[target] = append(listed[target], namesIn(row[column])...)
			}
		}
	}
	for target, blocks := range builtins {
		compareNames(t, target+" block", listed[target], slices.Collect(maps.Keys(blocks())))
	}
}

func TestManualListsTheFunctions(t *testing.T) {
	var listed []string
	for _, row := range tableRows(t, "Functions") {
		names := namesIn(row[0])
		if names == nil {
			names = namesIn(row[1])
		}
		listed = append(listed, names...)
	}
	funcs := new(Set).funcs()
	compareNames(t, "function", listed, slices.Collect(maps.Keys(funcs)))
	for name, function := range funcs {
		if function == nil {
			t.Errorf("sprig has no %s", name)
		}
	}
}

func TestManualListsTheFields(t *testing.T) {
	var listed, actual []string
	owner := ""
	for _, row := range tableRows(t, "Data") {
		if names := namesIn(row[0]); names != nil {
			owner = names[0]
		}
		for _, field := range namesIn(row[1]) {
			listed = append(listed, owner+"."+field)
		}
	}
	var add func(reflect.Type)
	add = func(t reflect.Type) {
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice:
			add(t.Elem())
		case reflect.Struct:
			for field := range t.Fields() {
				actual = append(actual, t.Name()+"."+field.Name)
				add(field.Type)
			}
		}
	}
	add(reflect.TypeFor[OutputData]())
	add(reflect.TypeFor[Suspension]())
	compareNames(t, "field", listed, actual)
}
