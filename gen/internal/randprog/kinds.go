package randprog

import "strings"

// A kind is a type of variable. In its patterns, @ is the variable.
type kind struct {
	goType string
	needs  Features
	// values are of the type. An int that is read, a digest of the whole, the ints
	// that may be assigned and the statements that change it follow.
	values, reads    []string
	digest           string
	targets, updates []string
	// zeroable says that the zero value is fit for all of these.
	zeroable bool
}

var (
	intKind = &kind{
		goType: "int", zeroable: true, values: []string{"$e", "$e", "$k"},
		reads: []string{"@"}, digest: "@", targets: []string{"@"}, updates: []string{"@++", "@--", "@ <<= $i"},
	}
	boolKind = &kind{
		goType: "bool", zeroable: true, values: []string{"$c"},
		reads: []string{"bit§(@)"}, digest: "bit§(@)", updates: []string{"@ = !@", "@ = @ != $c"},
	}
	arrayKind = &kind{
		goType: "[5]int", zeroable: true, values: []string{"[5]int{$e, $k, $e}", "[...]int{1: $e, 4: $e}"},
		reads: []string{"@[$i]"}, digest: "hashArray§(@)", targets: []string{"@[$i]"},
		updates: []string{"@ = [5]int{@[1], $e, @[0], @[4], @[2]}"},
	}
	recordKind = &kind{
		goType: "record§", zeroable: true, values: []string{"record§{p: $e, q: [2]int{$e, $k}}", "record§{q: [2]int{1: $e}, p: $e}"},
		reads: []string{"@.p", "@.q[$e&1]", "@.sum($e)"}, digest: "@.sum(1)", targets: []string{"@.p", "@.q[$e&1]"},
		updates: []string{"@ = record§{@.q[0], [2]int{$e, @.p}}"},
	}
	stringKind = &kind{
		goType: "string", needs: Strings, zeroable: true, values: []string{"word§($e)", `"é" + word§($e)`},
		reads: []string{"hashString§(@)"}, digest: "hashString§(@)", updates: []string{"@ += word§($e)"},
	}
	sliceKind = &kind{
		goType: "[]int", needs: Slices, values: []string{"[]int{$e, $k, $e, $k}", "[]int{3: $e}"},
		reads: []string{"@[$i]"}, digest: "hashArray§([5]int{@[0], @[1], @[2], @[3]})", targets: []string{"@[$i]"},
		updates: []string{"@ = append(@[1:4:4], $e)[:4:4]", "_ = append(@[:$i], $e)", "copy(@[1:], @[$i:])"},
	}
	mapKind = &kind{
		goType: "map[int]int", needs: Maps, values: []string{"map[int]int{0: $e, 2: $e}", "map[int]int{$i: $k}"},
		reads: []string{"@[$i]"}, digest: "hashMap§(@)", targets: []string{"@[$i]"}, updates: []string{"delete(@, $i)"},
	}
	pointerKind = &kind{
		goType: "*int", needs: Pointers, values: []string{"&(&record§{p: $e}).p"},
		reads: []string{"(*@)"}, digest: "(*@)", targets: []string{"*@"}, updates: []string{"*@++"},
	}
	boxKind    = &kind{goType: "any", reads: []string{"unbox§(@)"}, digest: "unbox§(@)"}
	widthKinds = []*kind{width("int8"), width("uint8"), width("int16"), width("uint32"), width("int64"), width("uint64")}
)

func width(goType string) *kind {
	value := goType + "($e)"
	return &kind{
		goType: goType, needs: Widths, zeroable: true, values: []string{value},
		reads: []string{"int(@)", "int(@*" + value + ">>1)", "int(-@/3)"}, digest: "int(@)",
		updates: []string{"@ += " + value, "@ *= " + value, "@ -= 100", "@ >>= $i", "@ = ^@"},
	}
}

func (v variable) in(pattern string) string { return strings.ReplaceAll(pattern, "@", v.name) }

func (b *builder) anyKind() *kind {
	for {
		k := pick(b, intKind, intKind, intKind, boolKind, arrayKind, arrayKind, recordKind, stringKind,
			sliceKind, sliceKind, mapKind, pointerKind, pointerKind, pick(b, widthKinds...))
		if b.has(k.needs) {
			return k
		}
	}
}

// value prefers to copy or alias a variable.
func (b *builder) value(k *kind) string {
	same, array := b.mutable(k), b.mutable(arrayKind)
	addressable := b.visible(func(v variable) bool { return !v.fixed && v.kind.targets != nil && v.kind != mapKind })
	return b.oneOf(
		option{3, true, b.anyOf(1, k.values...)},
		option{2, same != "", b.anyOf(1, same)},
		option{1, same != "" && b.has(Generics), b.anyOf(1, "choose§($c, "+same+", "+pick(b, k.values...)+")")},
		option{6, k == sliceKind && array != "", b.anyOf(1, array+"[:4]", array+"[1:]", array+"[$e&1:][:4]")},
		option{12, k == pointerKind && len(addressable) > 0, func() string { return "&" + b.targetIn(addressable) }},
	)
}

func (b *builder) assignable() []variable {
	return b.visible(func(v variable) bool { return !v.fixed && v.kind.targets != nil })
}

// target returns an int that may be assigned. There must be one.
func (b *builder) target() string { return b.targetIn(b.assignable()) }

func (b *builder) targetIn(variables []variable) string {
	v := pick(b, variables...)
	return b.fill(v.in(pick(b, v.kind.targets...)))
}
