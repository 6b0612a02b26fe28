package inspect

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/duffgen/duffgen/runtimelib/migrate/format"
	"github.com/duffgen/duffgen/runtimelib/migrate/graph"
)

// maxDepth is how many objects are shown one inside another, before the next is listed by id.
const maxDepth = 16

// What the text is charged to the graph's budget, as a few bytes of a snapshot
// can stand for millions of zeros.
const (
	byteCost = 8
	itemCost = 128
)

func (p *printer) value(t *graph.Type, v *graph.Value) { p.valueAt(t, v, 0) }

// valueAt writes the value of type t that begins at a leaf of run.
func (p *printer) valueAt(t *graph.Type, run *graph.Value, start int) {
	if t.Empty() {
		p.object(func() {})
		return
	}
	if t.Kind == format.Array {
		p.elements(t.Elem, run, start, t.Len)
		return
	}
	switch v := run.Leaf(start); {
	case t.Kind == "bool":
		p.plain(v.Bits != 0)
	case graph.Signed(t.Kind):
		p.plain(int64(v.Bits))
	case graph.Unsigned(t.Kind):
		p.plain(v.Bits)
	case graph.Complex(t.Kind):
		p.plain(strconv.FormatComplex(v.Complex(), 'g', -1, 8*t.Kind.Width()))
	case t.Kind.Width() > 0:
		p.float(v.Float(), 8*t.Kind.Width())
	default:
		p.composite(t, v)
	}
}

func (p *printer) float(f float64, bits int) {
	if text := strconv.FormatFloat(f, 'g', -1, bits); math.IsNaN(f) || math.IsInf(f, 0) {
		p.plain(text)
	} else {
		p.out = append(p.out, text...)
	}
}

func (p *printer) composite(t *graph.Type, v *graph.Value) {
	switch t.Kind {
	case "string", format.Builder:
		if utf8.Valid(v.Raw) {
			p.plain(string(v.Raw))
		} else {
			p.bytes(v.Raw)
		}
	case format.Marshaler:
		p.bytes(v.Raw)
	case format.BigInt:
		p.plain(v.BigInt())
	case format.Time:
		p.time(v)
	case format.Struct, format.Buffer:
		p.fields(v)
	case format.Pointer, format.Slice, format.Map:
		p.reference(v, t.Elem)
	case format.Interface, format.Function:
		p.held(v)
	default:
		switch {
		case v.Gen != nil:
			p.object(func() { p.generator(v) })
		case v.To != nil:
			p.value(t.Elem, v.To) // what a codec saved
		default:
			p.plain(nil)
		}
	}
}

func (p *printer) bytes(b []byte) { p.object(func() { p.key("$hex").plain(hex.EncodeToString(b)) }) }

func (p *printer) fields(v *graph.Value) {
	p.object(func() {
		for i, f := range v.Type.Fields {
			p.key(f.Name).value(f.Type, v.Field(i))
		}
	})
}

// time shows the saved fields where this system does not know the zone.
func (p *printer) time(v *graph.Value) {
	var when time.Time
	if graph.Catch(func() { when = v.Time(p.zones) }) != nil {
		p.fields(v)
		return
	}
	text := when.Format(time.RFC3339Nano)
	if zone := when.Location(); zone != time.UTC && zone.String() != "" {
		text += "[" + zone.String() + "]"
	}
	p.plain(text)
}

func (p *printer) elements(elem *graph.Type, run *graph.Value, start, n int) {
	if elem.Kind != "uint8" || n == 0 {
		p.array(n, func(i int) { p.valueAt(elem, run, start+i*elem.Leaves()) })
		return
	}
	p.universe.Spend(n, byteCost)
	b, scratch := make([]byte, n), new(graph.Value)
	for i := 0; i < n && start+i < run.Stored(); i++ {
		b[i] = byte(run.Peek(start+i, scratch).Bits)
	}
	p.bytes(b)
}

func (p *printer) held(v *graph.Value) {
	if v.Held == nil {
		p.plain(nil)
		return
	}
	p.object(func() {
		switch h := v.Held; {
		case v.Type.Kind == format.Function:
			if p.key("$func").plain(h.Table.Schema.FuncValues[h.Func].Name); h.Record() != nil {
				p.key("captured").reference(v, h.Record())
			}
		case h.Type == nil:
			p.key("$error").plain(h.Sentinel)
		default:
			p.key("$type").plain(h.Type.Name)
			if p.key("value"); p.depth < maxDepth || h.Type.Kind != format.Struct {
				p.inPlace(func() { p.value(h.Type, v.To) })
			} else {
				p.object(func() { p.key("$ref").plain(p.id(v.To)) })
			}
		}
	})
}

func (p *printer) inPlace(write func()) {
	p.depth++
	write()
	p.depth--
}

func (p *printer) id(object *graph.Value) int {
	if _, ok := p.ids[object]; !ok {
		p.ids[object], p.listed = len(p.listed), append(p.listed, object)
	}
	return p.ids[object]
}

// reference shows in place an object that nothing else refers to, and any other by id.
func (p *printer) reference(v *graph.Value, elem *graph.Type) {
	isSlice := v.Type.Kind == format.Slice
	switch {
	case v.To == nil && v.Bits == 0:
		p.plain(nil)
	case v.To == nil && isSlice && v.Len > 0:
		p.object(func() { p.key("$len").plain(v.Len) })
	case v.To == nil && isSlice:
		p.array(0, nil)
	case v.To == nil:
		p.object(func() {})
	case p.mentions[v.To] != 1 || p.depth >= maxDepth || v.Start > 0 || isSlice && v.To.Stored() > v.Len*elem.Leaves():
		p.byID(v)
	case isSlice:
		p.inPlace(func() { p.elements(elem, v.To, 0, v.Len) })
	case v.To.Count == 0:
		p.inPlace(func() { p.entries(v.To) })
	default:
		p.inPlace(func() { p.value(elem, v.To) })
	}
}

func (p *printer) byID(v *graph.Value) {
	turns := v.Locate(nil)
	var path strings.Builder
	for _, turn := range turns {
		if turn.In.Count > 1 {
			fmt.Fprintf(&path, "[%d]", turn.Leaf)
		}
		if turn.Field >= 0 {
			path.WriteString("." + fieldName(turn.In.Leaf(turn.Leaf), turn.Field))
		}
	}
	p.object(func() {
		if p.key("$ref").plain(p.id(turns[0].In)); path.Len() > 0 {
			p.key("path").plain(path.String())
		}
		if v.Type.Kind == format.Slice {
			p.key("len").plain(v.Len)
			p.key("cap").plain(v.Cap)
		}
	})
}

func fieldName(v *graph.Value, i int) string {
	if v.Gen == nil {
		return v.Type.Fields[i].Name
	}
	s := v.Gen.Table.Schema
	if i < len(s.State) {
		return s.State[i].Name
	}
	return s.Env[i-len(s.State)]
}

// contents writes a whole object.
func (p *printer) contents(v *graph.Value) {
	switch v.Count {
	case 0:
		p.entries(v)
	case 1:
		p.value(v.Type, v)
	default:
		p.elements(v.Type, v, 0, int(v.Count))
	}
}

func (p *printer) entries(m *graph.Value) {
	entries := slices.Collect(slices.Chunk(m.Parts, 2))
	isOdd := func(entry []*graph.Value) bool {
		return !utf8.Valid(entry[0].Raw) || strings.HasPrefix(string(entry[0].Raw), "$")
	}
	if m.Type.Key.Kind == "string" && !slices.ContainsFunc(entries, isOdd) {
		p.object(func() {
			for _, entry := range entries {
				p.key(string(entry[0].Raw)).value(m.Type.Elem, entry[1])
			}
		})
		return
	}
	p.array(len(entries), func(i int) {
		p.object(func() {
			p.key("key").value(m.Type.Key, entries[i][0])
			p.key("value").value(m.Type.Elem, entries[i][1])
		})
	})
}
