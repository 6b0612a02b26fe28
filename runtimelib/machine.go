package runtimelib

// A Machine is a generator as the snapshot codec sees it. Generated DuffCodec
// methods return one, so that a parent can save a generator of any package.
type Machine struct {
	address   address
	id        any
	version   uint64
	headerSum uint32
	describe  func(*Table)
}

// A Nestable is a generator that can be saved inside another.
type Nestable interface{ DuffCodec() Machine }

// MachineOf is for generated code. g may be nil.
func MachineOf[G any](g *G, version uint64, headerSum uint32, describe func(*Table)) Machine {
	return Machine{addressOf(g), (*G)(nil), version, headerSum, describe}
}

type restorable interface{ DuffRestored() error }

type machineOps struct {
	code     func(c *Codec, p address)
	failure  func(p address) *error
	restored func(p address) error // only with onRestore hooks
	hasEnv   bool
	origin   func(p address) *Origin // only with env
	bindings []envBinding
	codecs   map[any]*userCodec // by the id of the type
}

// DescribeMachine adds the generator itself, and the pointer to it. code walks
// its live variables, failure returns its error field if it has failed, and
// fields lists its state and then its env.
func DescribeMachine[G any](t *Table, code func(*Codec, *G), failure func(*G) *error, fields func(*G) []Field) {
	machine := define[G](t, kindMachine)
	machine.fields = layOut(fields)
	machine.machine = &machineOps{
		code:    func(c *Codec, p address) { code(c, at[G](p)) },
		failure: func(p address) *error { return failure(at[G](p)) },
		origin:  func(p address) *Origin { return any(at[G](p)).(adoptable).DuffOrigin() },
	}
	if _, ok := any((*G)(nil)).(restorable); ok {
		machine.machine.restored = func(p address) error { return any(at[G](p)).(restorable).DuffRestored() }
	}
	for _, f := range machine.fields {
		machine.machine.hasEnv = machine.machine.hasEnv || f.env
	}
	DescribePointer[*G](t)
}

// DescribeNested adds another generator.
func DescribeNested[G any, P interface {
	*G
	Nestable
}](t *Table) {
	DescribeUnsaved[G](t)
	t.catalog.open(P(nil).DuffCodec())
}

// DescribeParam adds the generator's next type parameter.
func DescribeParam[T any](t *Table) {
	DescribeUnsaved[T](t)
	t.args = append(t.args, typeOf[T](t))
	if generator, ok := any(*new(T)).(Nestable); ok {
		// A method promoted from an embedded generator may need a value.
		attempt(func() { t.catalog.open(generator.DuffCodec()) })
	}
}

// CodeValue saves or restores the variable at p, whose type is at an index of
// the current machine's table.
func CodeValue[T any](c *Codec, index int, name string, p *T) {
	t := c.table.types[index]
	if t.id != any((*T)(nil)) {
		panic("runtimelib: " + name + " is not of the type that was generated; run duffgen generate")
	}
	outer := c.enter(name)
	if c.scanning {
		c.scan(t, addressOf(p))
	} else {
		c.value(t, addressOf(p))
	}
	c.trail = outer
}

// machine codes a generator. The root's version is in the snapshot's header.
func (c *Codec) machine(t *typ, p address) {
	ops, table, parent, nested := t.machine, c.table, c.ancestor, c.nested
	c.table, c.nested = t.table, p != c.root
	if c.scanning {
		c.noteEnv(t, p)
		c.noteChild(t, p)
	} else {
		c.introduce(t, p)
	}
	if c.reading && c.nested && ops.restored != nil {
		c.hooked = append(c.hooked, child{t, p})
	}
	if len(ops.bindings)+len(ops.codecs) > 0 && c.charge(1, sizeOf[ancestor]()) {
		c.ancestor = &ancestor{ops, p, parent}
	}
	if c.err == nil || c.scanning {
		ops.code(c, p)
	}
	if failure := ops.failure(p); failure != nil {
		c.table = t.table.catalog.tables[builtinScope]
		// A failure that is nil would read as an item.
		c.Require(!c.reading || c.pos < len(c.buf) && c.buf[c.pos] != nilValue)
		CodeValue(c, errorIndex, "its failure", failure)
	}
	c.table, c.ancestor, c.nested = table, parent, nested
}

// introduce codes what comes before a machine's point.
func (c *Codec) introduce(t *typ, p address) {
	if t.table.catalog.conflict {
		c.fail(errConflict())
	}
	if c.nested && c.version(t.table.version) != t.table.version {
		c.fail(errNestedVersion())
	}
	for _, arg := range t.table.args {
		saved := arg.kind != kindUnsaved
		wasSaved := saved
		CodeBool(c, &wasSaved)
		if wasSaved != saved || saved && !sameType(c.typeName(arg), arg) {
			c.fail(&StatusError{Status: ErrVersion, Detail: "it was saved with other type arguments"})
		}
	}
	if !c.nested || !t.machine.hasEnv {
		return
	}
	if c.reading {
		c.bindEnv(t, p)
	} else {
		c.explainEnv(t, p)
	}
}

func sameType(t, u *typ) bool { return t != nil && t.id == u.id }

// attempt reports whether f returns without a panic.
func attempt(f func()) (ok bool) {
	defer func() { _ = recover() }()
	f()
	return true
}

// An approach is a way to save. Each takes longer than the one before.
type approach uint8

const (
	byClaims approach = iota
	bySurvey
	withPaths // by a survey, keeping the path to each value for the error
)

// Save appends a snapshot of m to b. It is for generated code.
func Save(b []byte, m Machine) ([]byte, error) {
	saved, err := save(b, m, byClaims)
	if err != nil {
		saved, err = save(b, m, bySurvey)
	}
	if err != nil && StatusOf(err) == ErrUnsavable {
		return save(b, m, withPaths)
	}
	return saved, err
}

func save(b []byte, m Machine, how approach) ([]byte, error) {
	c := borrowCodec(m)
	defer c.release()
	c.claiming, c.tracing = how == byClaims, how == withPaths
	root := c.catalogs[0].root
	if !c.claiming {
		if c.survey(root); c.err == nil {
			c.merge()
			c.checkCells()
		}
		if c.err != nil {
			return b, c.err
		}
		c.regionAt(c.root).number = 0
	}
	c.StartSave(b, m.version)
	c.codeObjects(root)
	return c.FinishSave(m.headerSum)
}

// Restore reads a snapshot into m, which is zero but for its env. It is for
// generated code.
func Restore(data []byte, m Machine) error {
	c := borrowCodec(m)
	defer c.release()
	if err := c.StartRestore(data, m.version, m.headerSum); err != nil {
		return err
	}
	c.codeObjects(c.catalogs[0].root)
	if err := c.FinishRestore(); err != nil {
		return err
	}
	c.complete()
	// A generator is met after the one that holds it, whose hooks may use it.
	for i := len(c.hooked) - 1; i >= 0 && c.err == nil; i-- {
		c.err = c.hooked[i].typ.machine.restored(c.hooked[i].address)
	}
	return c.err
}
