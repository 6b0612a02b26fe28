// Package migrate carries the snapshots of frozen versions forward. It is for
// generated code, and a program links it only if some generator has a frozen
// version: importing it is what makes a restore fall back on it.
//
// A generator with frozen versions has one more method, and its UnmarshalBinary
// is rendered with snapshot.Data.Frozen set. For the entry
//
//	migrate:
//	  - from: v1
//	    body: |
//	      cents = int64(old.euros) * 100
//	      for _, line := range lines { line.count++ }
//
// it is:
//
//	func (*Checkout) DuffHistory() []migrate.Step {
//		return []migrate.Step{{
//			Name:   "v1",
//			Schema: `{"name":"Checkout",...}`, // format.Literal of the old schema
//			Sites:  []migrate.Site{{To: 0, Vars: []int{-1, 1}}, {To: 1}, {To: -1}},
//			State:  []int{0, -1},
//			Bodies: []migrate.Body{{Run: func(f *migrate.Frame) {
//				var old struct{ euros int32 }
//				var cents int64
//				var lines []*lineV2
//				migrate.Old(f, "euros", &old.euros, migrate.Int[int32]())
//				migrate.New(f, "cents", &cents, migrate.Int[int64]())
//				migrate.NewState(f, "lines", &lines, migrate.Slice[[]*lineV2](migrate.Pointer[*lineV2](viewLineV2())))
//				f.Run(func() {
//					cents = int64(old.euros) * 100
//					for _, line := range lines { line.count++ }
//				})
//			}}},
//		}}
//	}
//
//	type lineV2 struct {
//		count int
//		next  *lineV2
//		err   migrate.Opaque
//	}
//
//	func viewLineV2() migrate.View[lineV2] {
//		return migrate.Struct(func(v *lineV2) []migrate.Field {
//			return []migrate.Field{
//				migrate.FieldOf("count", &v.count, migrate.Int[int]()),
//				migrate.FieldOf("next", &v.next, migrate.Pointer[*lineV2](viewLineV2())),
//				migrate.FieldOf("err", &v.err, migrate.Any()),
//			}
//		})
//	}
//
// Old, New, OldState and NewState take a variable's name in the schema; a boxed
// one is bound as the variable, not as its pointer. A body with In uses
// SharedState in place of NewState. f.Point() is the old point.
//
// The views are Bool[T](), Int[T](), Uint[T](), Float[T](), Complex[T](),
// String[T](), Slice[S](elem), Pointer[P](elem), Map[M](key, elem),
// Array(func(a *A) []E { return a[:] }, elem), Struct(fields), Time(),
// BigInt[big.Int](), Marshaler[T](), Any() for an Opaque, and Lazy(viewFunc) for
// a type that contains itself other than through a struct. A Struct lists every
// saved field, so a type with a field that has no view is declared again with
// an Opaque in its place.
package migrate

// A Step takes the snapshots of one frozen version to the next version, which
// is that of the following Step or, after the last, the current one. Struct
// fields, the types in interfaces and sentinels go by name, and
// numbers are widened. What has no source starts as zero.
type Step struct {
	// Name is what the version was frozen as, and Also the later freezes that found it unchanged.
	Name string
	Also []string
	// Schema is that of the frozen version, as format.Parse reads it.
	Schema string
	// Next is the id of the next version, where that is not the following one.
	Next string
	// Sites is indexed by old site.
	Sites []Site
	// State has, for each new state field, the index of the old one or -1.
	State []int
	// Funcs has, for each old func value, the index of the new one or -1.
	Funcs []int
	// Fields names the struct fields that the bodies set. Where the old value of
	// one does not convert it starts as zero; for any other that is an error.
	Fields []SetField
	// Bodies run in order, once the values have moved.
	Bodies []Body
}

// A SetField is a field of a type of the new schema.
type SetField struct{ Type, Name string }

// A Site moves one site.
type Site struct {
	// To is the new site, or -1 if snapshots that stand here are refused.
	To int
	// Vars has, for each variable of the new live set, its index in the old one
	// or -1. A variable may be boxed on one side only.
	Vars []int
}

// A Body is code that completes a Step.
type Body struct {
	// In names a function of the new schema: Run is called for each of its
	// frames, outermost first. If it is empty, Run is called once, for the root.
	In string
	// Run binds variables and then calls f.Run.
	Run func(f *Frame)
}
