package spec

// A scope holds the names declared so far.
type scope map[string]Text

func (r *reader) declare(names scope, what string, name Text) {
	if first, taken := names[name.Value]; taken {
		r.errorf(name.Pos, "%s %s is declared twice", what, name.Value).Notef("the first is on line %d", first.Pos.Line)
	} else if name.IsSet() {
		names[name.Value] = name
	}
}

// checkNames refuses a name that stands twice in one list.
func (r *reader) checkNames(file *File) {
	r.checkFragments(file.Fragments)
	generators := scope{}
	for _, g := range file.Generators {
		r.declare(generators, "generator", g.Name)
		r.checkFragments(g.Fragments)
		env := scope{}
		for _, name := range g.Env {
			r.declare(env, "env param", name)
		}
	}
}

func (r *reader) checkFragments(list []*Fragment) {
	fragments := scope{}
	for _, f := range list {
		r.declare(fragments, "fragment", f.Name)
	}
}
