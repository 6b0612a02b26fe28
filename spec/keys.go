package spec

// The tables below drive reading, "did you mean" and the JSON Schema. A key
// with no value is reserved: it is known, and refused as not supported.

var fileKeys = mapping[File]{
	noun: "a spec",
	keys: []key[File]{
		{name: "package", doc: "The Go package of the generated file. By default, the package in this folder.",
			value: field(identifier, func(f *File) *Text { return &f.Package })},
		{name: "runtime", doc: "The import path of a private copy of runtimelib.",
			value: field(textOf(goLine), func(f *File) *Text { return &f.Runtime })},
		{name: "imports", doc: `Packages, each "path" or "alias path". Unambiguous standard packages may be left out.`,
			value: field(imports, func(f *File) *[]Import { return &f.Imports })},
		{name: "declarations", doc: "Go types, constants and functions. The package's own are visible too.",
			value: field(textOf(goLines), func(f *File) *Text { return &f.Declarations })},
		{name: "fragments", doc: "Named pieces of body that every generator of this spec may call. They may yield.",
			value: field(listOf(fragmentKeys), func(f *File) *[]*Fragment { return &f.Fragments })},
		{name: "generators", required: true, doc: "The machines to generate.",
			value: field(listOf(generatorKeys), func(f *File) *[]*Generator { return &f.Generators })},
		{name: "lexers"},
		{name: "targets"},
		{name: "extern"},
		{name: "register"},
		{name: "copy"},
		{name: "codecs"},
	},
}

var fragmentKeys = mapping[Fragment]{
	noun: "a fragment",
	keys: []key[Fragment]{
		{name: "name", required: true, doc: "The Go identifier by which bodies call the fragment.",
			value: field(identifier, func(f *Fragment) *Text { return &f.Name })},
		{name: "params", doc: paramsDoc,
			value: field(params, func(f *Fragment) *[]Text { return &f.Params })},
		{name: "returns", doc: "A Go result list.",
			value: field(textOf(goLine), func(f *Fragment) *Text { return &f.Returns })},
		{name: "body", required: true, doc: "Go statements. They see the params and state of the calling generator.",
			value: field(textOf(goLines), func(f *Fragment) *Text { return &f.Body })},
	},
}

const paramsDoc = "A Go parameter list, with or without its parentheses, as one string or a list of items."

var generatorKeys = mapping[Generator]{
	noun:  "a generator",
	oneOf: []string{"body", "func"},
	keys: []key[Generator]{
		{name: "name", required: true, doc: "The name of the generated type, with any type parameters: Merge[T cmp.Ordered].",
			value: generatorName},
		{name: "doc", doc: "The doc comment of the generated type.",
			value: field(textOf(prose), func(g *Generator) *Text { return &g.Doc })},
		{name: "params", doc: paramsDoc,
			value: field(params, func(g *Generator) *[]Text { return &g.Params })},
		{name: "env", doc: "The names of the params that are never saved, and are given again on restore.",
			value: field(names, func(g *Generator) *[]Text { return &g.Env })},
		{name: "state", doc: "Fields that live as long as the generator: Go var declarations without the keyword. Capitalised ones are exported.",
			value: field(textsOf(goLinesList), func(g *Generator) *[]Text { return &g.State })},
		{name: "yields", doc: "The Go type of the values yielded. By default, struct{}.",
			value: field(textOf(goLine), func(g *Generator) *Text { return &g.Yields })},
		{name: "receives", doc: "The Go type that Send passes and yield returns.",
			value: field(textOf(goLine), func(g *Generator) *Text { return &g.Receives })},
		{name: "returns", doc: "A Go result list. A last error that is not nil is what Next reports.",
			value: field(textOf(goLine), func(g *Generator) *Text { return &g.Returns })},
		{name: "body", doc: "Go statements, which suspend at yield(v).",
			value: field(textOf(goLines), func(g *Generator) *Text { return &g.Body })},
		{name: "func", doc: "A function of the package to compile in place of a body: Name or Type.Method.",
			excludes: []string{"body", "params", "yields", "returns", "state", "receives", "fragments"},
			value:    field(textOf(goLine), func(g *Generator) *Text { return &g.Func })},
		{name: "fragments", doc: "Named pieces of body that only this generator may call.",
			value: field(listOf(fragmentKeys), func(g *Generator) *[]*Fragment { return &g.Fragments })},
		{name: "snapshot", doc: "false makes an in-process generator, which cannot be saved and may hold anything across a yield.",
			value: field(negated, func(g *Generator) *bool { return &g.InProcess })},
		{name: "maxDepth", doc: "The most frames that recursion may take.",
			value: field(count, func(g *Generator) *int { return &g.MaxDepth })},
		{name: "preempt"},
		{name: "callees"},
		{name: "transient"},
		{name: "register"},
		{name: "copy"},
		{name: "codecs"},
		{name: "migrate", doc: "How the snapshots of frozen versions become those of the version after.",
			value: field(listOf(migrationKeys), func(g *Generator) *[]*Migration { return &g.Migrate })},
		{name: "durable", doc: "true makes generate fail where it would replace a version that is neither frozen nor dropped.",
			value: field(boolean, func(g *Generator) *bool { return &g.Durable })},
		{name: "targets"},
		{name: "extern"},
	},
}
