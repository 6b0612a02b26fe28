package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/gen/carry"
	"github.com/duffgen/duffgen/gen/schema"
	"github.com/duffgen/duffgen/spec/diag"
)

func version(id string) carry.Version {
	return carry.Version{
		Schema: &schema.Schema{Name: "G", Version: id, Types: []schema.Type{{Name: "G", Kind: schema.Self}}},
		Shape:  &carry.Shape{Points: []carry.Point{{Statement: `yield(a < b && s == "\"}],\\")`}}},
	}
}

func text(t *testing.T, g *Generator) []byte {
	t.Helper()
	data, err := (&File{Generators: []*Generator{g}}).Bytes()
	if err != nil || !json.Valid(data) {
		t.Fatalf("%v:\n%s", err, data)
	}
	return data
}

func frozenAndCurrent(t *testing.T) []byte {
	t.Helper()
	g := (&Generator{Name: "G"}).Advance(version("aa"))
	if _, err := g.Freeze("v1"); err != nil {
		t.Fatal(err)
	}
	return text(t, g.Advance(version("bb")))
}

func TestReadsAsEditorsSaveIt(t *testing.T) {
	clean := frozenAndCurrent(t)
	file, err := Parse("x", append([]byte("\ufeff"), bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n"))...))
	if err != nil {
		t.Fatal(err)
	}
	if got := file.Generator("G").Versions[0].Version; !reflect.DeepEqual(got, version("aa")) {
		t.Errorf("read %+v", got)
	}
	if again := text(t, file.Generator("G")); !bytes.Equal(again, clean) {
		t.Errorf("written again as:\n%s", again)
	}
}

func TestRefusesDamage(t *testing.T) {
	clean := string(frozenAndCurrent(t))
	for name, c := range map[string]struct{ old, new, want string }{
		"empty":       {clean, "", "damaged"},
		"null":        {clean, "null", "damaged"},
		"cut":         {clean, clean[:len(clean)/2], "damaged"},
		"doubled":     {clean, clean + clean, "damaged"},
		"conflict":    {` "format"`, "<<<<<<< HEAD\n=======\n>>>>>>> b\n \"format\"", "merge conflict"},
		"newer":       {`"format": 1,`, `"format": 2, "more": 1,`, "format 2"},
		"unknown key": {`"format": 1,`, `"format": 1, "more": 1,`, "more"},
		"edited":      {`"self"`, `"int"`, "checksum"},
		"no current":  {`"current": "bb"`, `"current": "cc"`, "damaged"},
		"cycle":       {`"next": "bb"`, `"next": "aa"`, "does not lead"},
		"bad name":    {`"v1"`, `"v 1"`, "cannot name"},
	} {
		_, err := Parse("x", []byte(strings.Replace(clean, c.old, c.new, 1)))
		if !errors.As(err, new(diag.List)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

// Whatever is generated, frozen and dropped, the file reads back, and each name
// that has not been dropped still stands for its version.
func TestHistoriesKeepWhatIsFrozen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		g, kept := &Generator{Name: "G"}, map[string]string{}
		for range 40 {
			switch name := "v" + strconv.Itoa(random.IntN(5)); random.IntN(7) {
			case 0, 1, 2:
				g = g.Advance(version(strconv.Itoa(random.IntN(5))))
			case 3, 4:
				if _, err := g.Freeze(name); err == nil {
					kept[name] = g.Current
				}
			case 5:
				if _, err := g.Drop(name); err == nil {
					delete(kept, name)
				}
			default:
				if _, err := g.Drop(CurrentName); err != nil {
					t.Fatal(err)
				}
			}
			file, err := Parse("x", text(t, g))
			if err != nil {
				t.Fatalf("%v:\n%s", err, text(t, g))
			}
			g = file.Generator("G")
			got := map[string]string{}
			for _, name := range g.FrozenNames() {
				got[name] = g.Versions[g.Named(name)].ID()
			}
			if !reflect.DeepEqual(got, kept) {
				t.Fatalf("frozen are %v, want %v", got, kept)
			}
		}
	}
}
