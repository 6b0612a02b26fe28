package carry

// Answers are what the migrate entries from one version say.
type Answers struct {
	// Points maps the names of old sites to those of new ones, or to Refuse.
	Points map[string]string
	// Keep lists what has changed while its saved value still holds: a variable
	// or state field, a Type.Field, a Type whose constants have changed, or a function.
	Keep []string
	// Assigned lists the variables and state fields that the bodies assign to, in
	// whole or in part, by their names in the new schema.
	Assigned []Name
	// Fields lists the struct fields that the bodies set.
	Fields []Field
	// In lists the functions, other than the root, that a body runs for.
	In []string
}

// A Field is one of a struct type, by the names in the new schema.
type Field struct{ Type, Name string }

// Refuse, in Answers.Points, gives up the snapshots that stand at a point.
const Refuse = "none"

// A Name is a variable of a function, or with no Func a state field.
type Name struct{ Func, Var string }

// A Step says where each part of an old snapshot goes. Struct fields and the types
// in interfaces go by name, and numbers are widened. What has
// no source starts as zero.
type Step struct {
	// Sites is indexed by old site. A refused one has a To of -1.
	Sites []SiteStep
	// State has, for each new state field, the index of the old one or -1.
	State []int
	// Funcs has, for each old func value, the index of the new one or -1.
	Funcs []int
	// Initialise are Go statements that give new state fields their initial
	// values. They run before the bodies.
	Initialise []string
}

// A SiteStep moves one site.
type SiteStep struct {
	To int
	// Vars has, for each variable of the new live set, its index in the old
	// one or -1. A variable may be boxed on one side only.
	Vars []int
}

// A Problem is a change that cannot be carried without an answer.
type Problem struct {
	// Rule is the name of the rule that it breaks.
	Rule    string
	Message string
	// Site is the new site that it concerns, or -1.
	Site int
	// The answer to start from is one of these: an entry of points, one of keep,
	// or a statement for the body of the function In (empty for the root).
	Point         [2]string
	Keep          string
	In, Statement string
}
