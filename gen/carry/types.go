package carry

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/duffgen/duffgen/gen/schema"
)

// A verdict says whether values of an old type can be read as a new one.
type verdict struct {
	fits bool
	// rule, if set, is broken although they fit, unless the spec lists keep.
	rule, keep string
	why        string
}

// compare gives the verdict on two types. What is wrong with a struct's fields
// is reported here, since it is the same wherever the struct is.
func (p *planner) compare(old, now int) verdict {
	pair := [2]int{old, now}
	if p.verdicts[pair] == nil {
		p.verdicts[pair] = &verdict{fits: true} // for types that hold themselves
		*p.verdicts[pair] = p.judge(p.from.Types[old], p.to.Types[now])
	}
	return *p.verdicts[pair]
}

func (p *planner) judge(was, is schema.Type) verdict {
	changed := verdict{why: "it was a " + was.Name + ", and is now a " + is.Name}
	if was.Name == is.Name {
		changed.why = fmt.Sprintf("%s was a %s, and is now a %s", is.Name, was.Kind, is.Kind)
	}
	if was.Kind != is.Kind && !widens(was.Kind, is.Kind) || was.Len != is.Len {
		return changed
	}
	switch was.Kind {
	case schema.Map:
		if key := p.compare(was.Key, is.Key); !key.fits || key.rule != "" {
			return verdict{key.fits && p.compare(was.Elem, is.Elem).fits, key.rule, key.keep, key.why}
		}
		fallthrough
	case schema.Array, schema.Slice, schema.Pointer:
		return p.compare(was.Elem, is.Elem)
	case schema.Proxy:
		if saved := p.compare(was.Elem, is.Elem); !saved.fits || saved.rule != "" {
			return saved
		}
		if name := LocalName(is.Name); was.Save != is.Save && !p.kept(name) {
			return verdict{true, TypeChanged, name, fmt.Sprintf("a %s was saved as `%s`, and is now saved as `%s`", is.Name, was.Save, is.Save)}
		}
	case schema.Struct:
		p.fields(was, is)
		if strings.HasPrefix(was.Name, "struct") && strings.HasPrefix(is.Name, "struct") {
			return verdict{fits: true}
		}
	case schema.Self, schema.Interface, schema.Function, schema.Param, schema.Unsaved:
		return verdict{fits: true}
	case schema.Generator, schema.Marshaler:
		changed.fits = was.Name == is.Name
		return changed
	default:
	}
	changed.fits = true
	unnamed := !strings.Contains(was.Name+is.Name, ".") && schema.Kind(was.Name).Basic() && schema.Kind(is.Name).Basic()
	if changed.keep = LocalName(is.Name); p.kept(changed.keep) {
		return changed
	}
	if was.Name != is.Name && !unnamed {
		changed.rule = TypeChanged
	} else if why := p.renumbered(is.Name); why != "" {
		changed.rule, changed.why = ConstantsChanged, why
	}
	return changed
}

// LocalName returns a type's name as keep has it.
func LocalName(name string) string {
	name, _, _ = strings.Cut(strings.TrimLeft(name, "*"), "[")
	return name[strings.LastIndexByte(name, '.')+1:]
}

// widens reports whether every number of one kind is also one of another.
func widens(from, to schema.Kind) bool {
	split := func(kind schema.Kind, word int) (family string, bits int) {
		family = strings.TrimRight(string(kind), "0123456789")
		if bits, _ = strconv.Atoi(string(kind)[len(family):]); bits == 0 {
			bits = word
		}
		return family, bits
	}
	// An int may have been saved with 64 bits, and be restored with 32.
	was, wasBits := split(from, 64)
	is, isBits := split(to, 32)
	if !from.Basic() || !to.Basic() {
		return false
	}
	return was == is && isBits >= wasBits || was == "uint" && is == "int" && isBits > wasBits
}

func (p *planner) renumbered(typeName string) string {
	for _, old := range p.from.Constants {
		if old.Type != typeName || slices.Contains(p.to.Constants, old) {
			continue
		}
		for _, now := range p.to.Constants {
			if now.Type == typeName && now.Name == old.Name {
				return fmt.Sprintf("%s was %s, and is now %s", old.Name, old.Value, now.Value)
			}
			if now.Type == typeName && now.Value == old.Value && !slices.Contains(p.from.Constants, now) {
				return fmt.Sprintf("%s meant %s, and now means %s", old.Value, old.Name, now.Name)
			}
		}
	}
	return ""
}

func (p *planner) fields(was, is schema.Type) {
	find := func(fields []schema.Var, name string) int {
		return slices.IndexFunc(fields, func(f schema.Var) bool { return f.Name == name })
	}
	dropped := slices.IndexFunc(was.Fields, func(f schema.Var) bool { return find(is.Fields, f.Name) < 0 })
	for _, field := range is.Fields {
		path := LocalName(is.Name) + "." + field.Name
		problem := Problem{Site: -1, Keep: path}
		at := find(was.Fields, field.Name)
		verdict := verdict{fits: true}
		if at >= 0 {
			verdict = p.compare(was.Fields[at].Type, field.Type)
		}
		switch {
		case slices.Contains(p.Fields, Field{is.Name, field.Name}):
		case !verdict.fits:
			problem = Problem{Rule: TypeChanged, Site: -1, Statement: "(...)." + field.Name + " = ... (old...)." + field.Name}
			p.report(problem, "%s has changed: %s", path, verdict.why)
		case p.kept(path):
		case at < 0 && dropped >= 0:
			problem = Problem{Rule: FieldRenamed, Site: -1, Statement: "(...)." + field.Name + " = (old...)." + was.Fields[dropped].Name}
			p.report(problem, "%s is new and %s is gone, which may be a rename", path, was.Fields[dropped].Name)
		case at < 0 && p.loser(field.Name) != "":
			problem = Problem{Rule: FieldRenamed, Site: -1, Statement: "(...)." + field.Name + " = (old...)." + field.Name}
			p.report(problem, "%s is new and %s.%s is gone, which may be a move", path, p.loser(field.Name), field.Name)
		case verdict.rule != "":
			problem.Rule = verdict.rule
			p.report(problem, "%s has changed: %s", path, verdict.why)
		}
	}
}

// loser returns the name of a struct that had a field of this name and no longer does, or "".
func (p *planner) loser(field string) string {
	has := func(t schema.Type) bool {
		return slices.ContainsFunc(t.Fields, func(f schema.Var) bool { return f.Name == field })
	}
	for _, was := range p.from.Types {
		if has(was) && slices.ContainsFunc(p.to.Types, func(is schema.Type) bool { return is.Name == was.Name && !has(is) }) {
			return LocalName(was.Name)
		}
	}
	return ""
}
