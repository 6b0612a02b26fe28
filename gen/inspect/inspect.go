// Package inspect shows a snapshot as JSON, by the schemas in lock files.
package inspect

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/duffgen/duffgen/gen/lock"
	"github.com/duffgen/duffgen/runtimelib/migrate/format"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

// A printer writes compact JSON.
type printer struct {
	out    []byte
	frozen map[string][]string // by version id
	// mentions counts the references to each object, and into it.
	mentions map[*graph.Value]int
	// listed are the objects that are shown by id, the generator first.
	listed   []*graph.Value
	ids      map[*graph.Value]int
	depth    int // of objects that are shown in place
	zones    graph.Zones
	universe *graph.Universe
}

// JSON returns the snapshot as an indented document. Its errors are those of a restore.
func JSON(snapshot []byte, locks []*lock.File) ([]byte, error) {
	p := &printer{frozen: map[string][]string{}, mentions: map[*graph.Value]int{}, zones: graph.Zones{}}
	var library graph.Library
	for _, file := range locks {
		for _, g := range file.Generators {
			var versions []*format.Schema
			for _, v := range slices.Backward(g.Versions) {
				versions = append(versions, v.Schema)
				p.frozen[v.ID()] = append(p.frozen[v.ID()], v.Names()...)
			}
			if len(versions) > 0 {
				library.Add(versions...)
			}
		}
	}
	g, err := graph.Read(snapshot, &library)
	if err != nil {
		return nil, err
	}
	p.universe = g.Universe
	p.countMentions(g)
	if err := graph.Catch(func() { p.document(g.Root) }); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = json.Indent(&text, append(p.out, '\n'), "", "  ")
	return text.Bytes(), err
}

func (p *printer) countMentions(g *graph.Graph) {
	var references []*graph.Value
	g.Survey(func(v *graph.Value) {
		if v.To != nil && v.Type.Kind != format.Interface && v.Type.Kind != format.Proxy {
			references = append(references, v)
		}
	})
	for _, v := range references {
		p.mentions[v.Locate(nil)[0].In]++
	}
	p.mentions[g.Root]++
	p.listed, p.ids = []*graph.Value{g.Root}, map[*graph.Value]int{g.Root: 0}
}

func (p *printer) document(root *graph.Value) {
	p.object(func() {
		if p.generator(root); len(p.listed) == 1 {
			return
		}
		p.key("objects").object(func() {
			for id := 1; id < len(p.listed); id++ {
				p.key(strconv.Itoa(id)).contents(p.listed[id])
			}
		})
	})
}

// generator writes the members of a generator's object.
func (p *printer) generator(v *graph.Value) {
	g, s := v.Gen, v.Gen.Table.Schema
	p.key("generator").plain(s.Name)
	p.key("version").plain(s.Version)
	if names := p.frozen[s.Version]; len(names) > 0 {
		p.key("frozen").plain(names)
	}
	switch {
	case g.Failure != nil:
		p.key("status").plain("failed")
		p.key("error").value(g.Failure.Type, g.Failure)
	case g.Closed:
		p.key("status").plain("closed")
	default:
		p.key("status").plain(s.Sites[g.Frames[0].Site].Kind)
		p.key("point").plain(g.Point())
	}
	p.key("state").variables(g.Table, s.State, v.Field)
	p.key("stack").array(len(g.Frames), func(i int) {
		frame := g.Frames[len(g.Frames)-1-i]
		p.object(func() {
			p.key("function").plain(s.Funcs[s.Sites[frame.Site].Func].Name)
			p.key("at").plain(s.Sites[frame.Site].Name)
			p.key("variables").variables(g.Table, g.Table.Vars(frame.Site), func(i int) *graph.Value { return frame.Vars[i] })
		})
	})
}

func (p *printer) variables(table *graph.Table, vars []format.Var, value func(int) *graph.Value) {
	p.object(func() {
		for i, v := range vars {
			p.key(v.Name).value(table.Type(v.Type), value(i))
		}
	})
}

// plain writes what encoding/json takes as it is.
func (p *printer) plain(v any) {
	text := bytes.NewBuffer(p.out)
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	graph.Check(encoder.Encode(v))
	p.out = text.Bytes()
}

func (p *printer) separate() {
	p.universe.Spend(1, itemCost)
	if last := p.out[len(p.out)-1]; last != '{' && last != '[' {
		p.out = append(p.out, ',')
	}
}

func (p *printer) key(name string) *printer {
	p.separate()
	p.plain(name)
	p.out = append(p.out, ':')
	return p
}

func (p *printer) object(members func()) {
	p.out = append(p.out, '{')
	members()
	p.out = append(p.out, '}')
}

func (p *printer) array(n int, element func(int)) {
	p.out = append(p.out, '[')
	for i := range n {
		p.separate()
		element(i)
	}
	p.out = append(p.out, ']')
}
