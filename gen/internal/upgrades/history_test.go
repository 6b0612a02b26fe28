package upgrades

import (
	"math/big"
	"slices"
	"time"

	"github.com/duffgen/duffgen/gen/internal/upgrades/before"
	"github.com/duffgen/duffgen/runtimelib/migrate"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
)

type described interface{ DuffSchema() string }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// byName is the step that matches sites and variables by their names.
func byName(old, current described, bodies ...migrate.Body) []migrate.Step {
	from, to := must(format.Parse(old.DuffSchema())), must(format.Parse(current.DuffSchema()))
	sources := func(was, now []format.Var) (indexes []int) {
		for _, v := range now {
			indexes = append(indexes, slices.IndexFunc(was, func(w format.Var) bool { return w.Name == v.Name }))
		}
		return indexes
	}
	step := migrate.Step{Name: "v1", Schema: old.DuffSchema(), State: sources(from.State, to.State), Bodies: bodies}
	for _, site := range from.Sites {
		moved := migrate.Site{To: slices.IndexFunc(to.Sites, func(s format.Site) bool { return s.Name == site.Name })}
		if moved.To >= 0 {
			moved.Vars = sources(from.LiveSets[site.LiveSet], to.LiveSets[to.Sites[moved.To].LiveSet])
		}
		step.Sites = append(step.Sites, moved)
	}
	return []migrate.Step{step}
}

type line struct {
	euros        int32
	count, cents int64
	next         *line
	err          migrate.Opaque
}

// viewLine serves both versions, each of which has some of the fields.
func viewLine() migrate.View[line] {
	return migrate.Struct(func(v *line) []migrate.Field {
		return []migrate.Field{
			migrate.FieldOf("euros", &v.euros, migrate.Int[int32]()),
			migrate.FieldOf("count", &v.count, migrate.Int[int64]()),
			migrate.FieldOf("cents", &v.cents, migrate.Int[int64]()),
			migrate.FieldOf("next", &v.next, migrate.Pointer[*line](viewLine())),
			migrate.FieldOf("err", &v.err, migrate.Any()),
		}
	})
}

// shopView is the variables that a body of Shop sees.
type shopView struct {
	point           string
	oldLines, lines []line
	oldSecond       *line
	byName          map[string]*line
	cause, reason   migrate.Opaque
	all, window     []int64
	due             time.Time
	total           big.Int
	boxed, dead     int
}

// shopBody is the body that the running test wants.
var shopBody = func(v *shopView) {
	for i := range min(len(v.lines), len(v.oldLines)) {
		v.lines[i].cents = int64(v.oldLines[i].euros) * 100
	}
	v.reason = v.cause
}

func (g *Shop) DuffHistory() []migrate.Step {
	return byName((*before.Shop)(nil), g, migrate.Body{Run: func(f *migrate.Frame) {
		v := shopView{point: f.Point()}
		pointer, numbers := migrate.Pointer[*line](viewLine()), migrate.Slice[[]int64](migrate.Int[int64]())
		migrate.OldState(f, "lines", &v.oldLines, migrate.Slice[[]line](viewLine()))
		migrate.OldState(f, "second", &v.oldSecond, pointer)
		migrate.OldState(f, "cause", &v.cause, migrate.Any())
		migrate.NewState(f, "byName", &v.byName, migrate.Map[map[string]*line](migrate.String[string](), pointer))
		migrate.NewState(f, "lines", &v.lines, migrate.Slice[[]line](viewLine()))
		migrate.NewState(f, "reason", &v.reason, migrate.Any())
		migrate.NewState(f, "all", &v.all, numbers)
		migrate.NewState(f, "window", &v.window, numbers)
		migrate.NewState(f, "due", &v.due, migrate.Time())
		migrate.NewState(f, "total", &v.total, migrate.BigInt[big.Int]())
		migrate.New(f, "boxed", &v.boxed, migrate.Int[int]())
		migrate.New(f, "dead", &v.dead, migrate.Int[int]())
		f.Run(func() { shopBody(&v) })
	}})
}

func (g *Child) DuffHistory() []migrate.Step { return byName((*before.Child)(nil), g) }

// DuffHistory doubles n in each frame, and counts the frames in the first line.
func (g *Dig) DuffHistory() []migrate.Step {
	return byName((*before.Dig)(nil), g, migrate.Body{In: "down", Run: func(f *migrate.Frame) {
		var old int32
		var n int64
		migrate.Old(f, "n", &old, migrate.Int[int32]())
		migrate.New(f, "n", &n, migrate.Int[int64]())
		list := migrate.SharedState(f, "list", migrate.Pointer[*line](viewLine()))
		f.Run(func() {
			n = 2 * int64(old)
			(*list).count++
		})
	}})
}
