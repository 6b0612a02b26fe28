package saving

import (
	"container/list"
	"database/sql"
	"encoding"
	"errors"
	"io/fs"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func save(g encoding.BinaryMarshaler) []byte { return must(g.MarshalBinary()) }

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func refused(t *testing.T, g encoding.BinaryMarshaler, why string) {
	t.Helper()
	if _, err := g.MarshalBinary(); !errors.Is(err, runtimelib.ErrUnsavable) || !strings.Contains(err.Error(), why) {
		t.Errorf("got %v, want ErrUnsavable with %q", err, why)
	}
}

func newWorld(hp int) *World { return &World{map[string]*NPC{"orc": {"orc", hp}}} }

func TestCodecLoadsFromTheNewEnv(t *testing.T) {
	g, later := NewHunt(newWorld(10), "orc"), newWorld(50)
	must(g.Next())
	g = must(RestoreHunt(later, save(g)))
	orc := later.NPCs["orc"]
	equal(t, []int{must(g.Next()), orc.HP, g.Hits[orc]}, []int{49, 49, 2})
	equal(t, g.Nobody == nil && g.Boxed == any(orc), true)
}

func TestCodecOfANestedGeneratorSeesItsOwnEnv(t *testing.T) {
	g := NewParty(newWorld(10), newWorld(20))
	must(g.Next())
	equal(t, must(must(RestoreParty(newWorld(30), newWorld(40), save(g))).Next()), 39)
}

func TestFailedLoadLeavesTheReceiver(t *testing.T) {
	g := NewHunt(newWorld(10), "orc")
	must(g.Next())
	other := NewHunt(&World{map[string]*NPC{"elf": {"elf", 5}}}, "elf")
	equal(t, errors.Is(other.UnmarshalBinary(save(g)), fs.ErrNotExist), true)
	equal(t, must(other.Next()), 4)
	_, err := RestoreHunt(nil, save(g))
	equal(t, errors.Is(err, runtimelib.ErrUnsavable), true)
}

func TestCodecsOfForeignTypes(t *testing.T) {
	words := list.New()
	for word := range strings.FieldsSeq("ant bee asp cow ape") {
		words.PushBack(word)
	}
	g := NewGrep(regexp.MustCompile("^a"), words)
	must(g.Next())
	equal(t, slices.Collect(must(g.Clone()).All()), []string{"asp", "ape"})
}

func TestTransient(t *testing.T) {
	g := NewCached()
	must(g.Next())
	clone := must(g.Clone())
	equal(t, []int{must(g.Next()), must(clone.Next())}, []int{222, 211})
	equal(t, *clone.S, Session{User: "ann"})
	equal(t, clone.Done == nil && g.Done != nil, true)

	parent := NewDelegating()
	must(parent.Next())
	equal(t, must(must(parent.Clone()).Next()), 211)
}

func TestSettingsThatCannotHold(t *testing.T) {
	g := NewAliasing()
	must(g.Next())
	refused(t, g, "n is transient")
	refused(t, NewClashing(nil), "in different ways")
}

func TestRegister(t *testing.T) {
	for _, err := range []error{Outage, sql.ErrNoRows} {
		g := NewHolder()
		g.Value, g.Err, g.F = []Shape{{3}}, err, double
		g = must(g.Clone())
		equal(t, g.Value, any([]Shape{{3}}))
		equal(t, g.Err == err && g.F(4) == 8, true)
		g.Value = Step{}
		refused(t, g, "register:")
	}
}

func TestCopy(t *testing.T) {
	shapes := []Shape{{3}}
	g := NewCopier(shapes)
	must(g.Next())
	equal(t, []int{must(must(g.Clone()).Next()), shapes[0].Sides}, []int{5, 4})
}

func TestTypeArguments(t *testing.T) {
	equal(t, must(must(steps(Step{"named by the package"}).Clone()).Next()), Step{"named by the package"})
	equal(t, must(must(NewEach([]Shape{{4}}).Clone()).Next()), Shape{4})
	refused(t, NewEach([]Node{{}}), "register:")
}

func rotated[T any](items ...T) (got []T) {
	for g := NewRotate(items); len(got) < 4; g = must(g.Clone()) {
		got = append(got, must(g.Next()))
	}
	return got
}

func TestClosuresOfGenericGenerators(t *testing.T) {
	equal(t, rotated(0, 1, 2, 3, 4), []int{1, 3, 4, 1})
	equal(t, rotated("a", "b", "c", "d", "e"), []string{"b", "d", "e", "b"})
	equal(t, rotated[any](0, "b", nil, 3.5, true), []any{"b", 3.5, true, "b"})
}
