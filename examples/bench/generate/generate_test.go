// Package generate times the compiler itself, and Go's on what it writes.
package generate

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/duffgen/duffgen/gen"
	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/internal/bigspec"
)

var env = []string{"GOFLAGS=-mod=mod", "GOPROXY=off", "GOWORK=off"}

// A module is the root of a user's module.
type module string

func newModule(b *testing.B, files map[string]string) module {
	b.Helper()
	repo, err := filepath.Abs("../../..")
	check(b, err)
	m := module(b.TempDir())
	m.write(b, "go.mod", "module m\ngo 1.26.0\nrequire github.com/duffgen/duffgen v0.0.0\nreplace github.com/duffgen/duffgen => "+strconv.Quote(repo)+"\n")
	for name, text := range files {
		m.write(b, name, text)
	}
	return m
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (m module) write(b *testing.B, name, text string) {
	b.Helper()
	path := filepath.Join(string(m), name)
	check(b, os.MkdirAll(filepath.Dir(path), 0o755))
	check(b, os.WriteFile(path, []byte(text), 0o644))
}

func (m module) generate(b *testing.B) []gen.File {
	b.Helper()
	result, err := gen.Generate(b.Context(), gen.Config{Dir: string(m), Paths: []string{"./..."}, Env: env, Locks: true})
	check(b, err)
	return result.Files
}

func (m module) generateAndWrite(b *testing.B) {
	b.Helper()
	for _, file := range m.generate(b) {
		name, err := filepath.Rel(string(m), file.Path)
		check(b, err)
		m.write(b, name, string(file.Content))
	}
}

func (m module) timeGenerate(b *testing.B) {
	b.ReportAllocs()
	size := 0
	for b.Loop() {
		size = 0
		for _, file := range m.generate(b) {
			size += len(file.Content)
		}
	}
	b.ReportMetric(float64(size), "output-B")
}

// BenchmarkGenerate is beside a load of the same package, with its output in
// place, as a tool such as stringer would see it.
func BenchmarkGenerate(b *testing.B) {
	const heavy = `package p

import (
	"database/sql"
	"iter"
	"net/http"
)

func Names(db *sql.DB, r *http.Request, pages int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for page := range pages {
			var name string
			if db.QueryRowContext(r.Context(), "select name from pages where n = ?", page).Scan(&name) != nil || !yield(name) {
				return
			}
		}
	}
}
`
	for _, c := range []struct{ name, spec, source string }{
		{"small", bigspec.Generators(0, 1), "package p\n"},
		{"heavy", "generators:\n  - name: Pages\n    func: Names\n    env: [db, r]\n", heavy},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := newModule(b, map[string]string{"p/g.duff.yaml": c.spec, "p/p.go": c.source})
			m.generateAndWrite(b)
			load := func(b *testing.B) {
				loaded, err := packages.Load(&packages.Config{Dir: string(m), Env: append(os.Environ(), env...), Mode: packages.LoadSyntax}, "./p")
				if check(b, err); packages.PrintErrors(loaded) > 0 {
					b.FailNow()
				}
			}
			load(b)
			b.Run("duffgen", m.timeGenerate)
			b.Run("load", func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					load(b)
				}
			})
		})
	}
}

var (
	pointCounts = []int{1000, 10000}
	allShapes   = flag.Bool("all-shapes", false, "time every shape of large spec, which takes minutes")
)

func shapes(usual ...string) []string {
	if *allShapes {
		return slices.Sorted(maps.Keys(bigspec.Shapes))
	}
	return usual
}

func eachSize(b *testing.B, name string, sizes []int, run func(b *testing.B, n int)) {
	for _, n := range sizes {
		b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) { run(b, n) })
	}
}

func BenchmarkPoints(b *testing.B) {
	for _, name := range shapes("branches", "c", "fragments", "live", "locals", "pointers") {
		eachSize(b, name, pointCounts, func(b *testing.B, n int) {
			newModule(b, map[string]string{"p/g.duff.yaml": bigspec.Shapes[name](n)}).timeGenerate(b)
		})
	}
	eachSize(b, "frozen", pointCounts, func(b *testing.B, n int) {
		spec := bigspec.Shapes["locals"](n)
		m := newModule(b, map[string]string{"p/g.duff.yaml": spec})
		m.generateAndWrite(b)
		locks, err := lock.Read(filepath.Join(string(m), "p/g.duff.lock"))
		check(b, err)
		_, err = locks.Generator("G0").Freeze("v1")
		check(b, err)
		text, err := locks.Bytes()
		check(b, err)
		m.write(b, "p/g.duff.lock", string(text))
		m.write(b, "p/g.duff.yaml", strings.Replace(spec, "body: |\n", "body: |\n      yield(-1)\n", 1))
		m.timeGenerate(b)
	})
}

func BenchmarkSpecs(b *testing.B) {
	for _, c := range []struct{ name, path string }{{"together", "p/g%d.duff.yaml"}, {"apart", "p%d/g.duff.yaml"}} {
		eachSize(b, c.name, []int{10, 100}, func(b *testing.B, n int) {
			files := map[string]string{}
			for i := range n {
				files[fmt.Sprintf(c.path, i)] = bigspec.Generators(i, 1)
			}
			newModule(b, files).timeGenerate(b)
		})
	}
}

// BenchmarkGoBuild times the go command on the output.
func BenchmarkGoBuild(b *testing.B) {
	for _, name := range shapes("locals") {
		eachSize(b, name, pointCounts, func(b *testing.B, n int) {
			m := newModule(b, map[string]string{"p/g.duff.yaml": bigspec.Shapes[name](n)})
			m.generateAndWrite(b)
			for b.Loop() {
				// A new file keeps the build cache from answering.
				m.write(b, "p/fresh.go", fmt.Sprintf("package p\n\nconst fresh = %q\n", b.TempDir()))
				build := exec.CommandContext(b.Context(), "go", "build", "./p")
				build.Dir, build.Env, build.Stderr = string(m), append(os.Environ(), env...), os.Stderr
				check(b, build.Run())
			}
		})
	}
}
