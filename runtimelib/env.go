package runtimelib

// A nested generator's env is not saved: its parent gives it again, by one of
// the bindings that the parent's code uses. Equal values do not show which, so
// the choice is recorded when the generator is made.

// An Origin says who gave a generator its env. It is for generated code.
type Origin struct {
	maker   address
	binding int32
	// rebinding is set while this package itself calls SetEnv.
	rebinding bool
	// replaced is set once SetEnv has given the generator another env than it began with.
	replaced bool
}

// Replaced reports whether a range or defer may have taken its value from an earlier env.
func (o *Origin) Replaced() bool { return o.replaced }

type adoptable interface{ DuffOrigin() *Origin }

// Adopt records that maker made child with one of its bindings.
func Adopt[C adoptable, M any](child C, maker *M, binding int32) C {
	*child.DuffOrigin() = Origin{maker: addressOf(maker), binding: binding}
	return child
}

// Detach is called by SetEnv. It reports whether that call is the user's, after
// which the env is no longer the maker's.
func (o *Origin) Detach() bool {
	if o.rebinding {
		return false
	}
	*o = Origin{replaced: true}
	return true
}

// An envBinding is one way in which a parent gives a nested generator its env.
type envBinding struct {
	child any
	bind  func(parent, child address)
}

// BindEnv says how the table's generator gives a nested one its env.
func BindEnv[G, N any](t *Table, bind func(parent *G, child *N)) {
	ops := typeOf[G](t).machine
	ops.bindings = append(ops.bindings, envBinding{
		child: (*N)(nil),
		bind:  func(parent, child address) { bind(at[G](parent), at[N](child)) },
	})
}

// An ancestor is a machine that can give env, or a codec, to what is coded
// under it.
type ancestor struct {
	ops     *machineOps
	address address
	parent  *ancestor
}

func (a *ancestor) binds(t *typ, index int) bool {
	return index < len(a.ops.bindings) && a.ops.bindings[index].child == t.id
}

func (a *ancestor) give(t *typ, p address, index int) {
	origin := t.machine.origin(p)
	origin.rebinding = true
	a.ops.bindings[index].bind(a.address, p)
	*origin = Origin{maker: a.address, binding: int32(index)}
}

// maxHops bounds the search for the ancestor that gave a generator its env.
const maxHops = 64

func (c *Codec) bindEnv(t *typ, p address) {
	hops, index := c.count(0), c.count(0)
	giver := c.ancestor
	for i := 0; i < min(hops, maxHops) && giver != nil; i++ {
		giver = giver.parent
	}
	if c.Require(hops < maxHops && giver != nil && giver.binds(t, index)) {
		giver.give(t, p, index)
	}
}

// explainEnv writes which binding gives the generator at p its env.
func (c *Codec) explainEnv(t *typ, p address) {
	origin := t.machine.origin(p)
	for hops, giver := 0, c.ancestor; giver != nil && hops < maxHops; hops, giver = hops+1, giver.parent {
		if giver.address == origin.maker && giver.binds(t, int(origin.binding)) {
			c.count(hops)
			c.count(int(origin.binding))
			return
		}
	}
	c.matchEnv(t, p)
}

// matchEnv explains a generator that was made elsewhere, by the one binding
// that would give it the env that it has.
func (c *Codec) matchEnv(t *typ, p address) {
	for hops, giver := 0, c.ancestor; giver != nil && hops < maxHops; hops, giver = hops+1, giver.parent {
		matches, match := 0, 0
		for index := range giver.ops.bindings {
			if !giver.binds(t, index) {
				continue
			}
			sample := t.alloc(1)
			if giver.give(t, sample, index); sameEnv(t, p, sample) {
				matches, match = matches+1, index
			}
		}
		if matches > 1 {
			c.unsavable("this generator was made elsewhere, and its env equals several env params of its parent, so a restore could not choose")
		}
		if matches > 0 {
			c.count(hops)
			c.count(match)
			return
		}
	}
	c.unsavable("the env of this generator is not that of a parent, so a restore could not give it again")
}

func sameEnv(t *typ, a, b address) bool {
	for _, f := range t.fields {
		if !f.env || f.typ.size == 0 {
			continue
		}
		x, y := advance(a, f.offset), advance(b, f.offset)
		// Maps, slices and funcs cannot be compared, but copies have equal bytes.
		same := sameBytes(x, y, f.typ.size)
		if !same {
			attempt(func() { same = f.typ.load(x) == f.typ.load(y) })
		}
		if !same {
			return false
		}
	}
	return true
}

// A child is a nested generator that the survey has met.
type child struct {
	typ     *typ
	address address
}

// SpreadEnv gives the env of m to the generators that it made and still holds,
// and theirs in turn. It is for generated code.
func SpreadEnv(m Machine) {
	c := borrowCodec(m)
	defer c.release()
	root := c.catalogs[0].root
	c.children = map[address][]child{}
	// What cannot be saved does not stop the survey.
	c.survey(root)
	for work := []child{{root, c.root}}; len(work) > 0; work = work[1:] {
		maker := ancestor{ops: work[0].typ.machine, address: work[0].address}
		for _, made := range c.children[maker.address] {
			if index := int(made.typ.machine.origin(made.address).binding); maker.binds(made.typ, index) {
				maker.give(made.typ, made.address, index)
				made.typ.machine.origin(made.address).replaced = true
				work = append(work, made)
			}
		}
		delete(c.children, maker.address)
	}
}

func (c *Codec) noteChild(t *typ, p address) {
	if c.children != nil && t.machine.hasEnv {
		maker := t.machine.origin(p).maker
		c.children[maker] = append(c.children[maker], child{t, p})
	}
}
