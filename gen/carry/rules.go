package carry

// The rules. docs/upgrades.md explains each, and testdata/carry has a fixture
// for each, named after it.
const (
	// PointGone: a point keeps its label or, unlabelled, its unique statement.
	PointGone = "point-gone"
	// PointKind: a point that waited for a reply still does, and the reverse.
	PointKind = "point-kind"
	// LoopsChanged: a point keeps its enclosing loops.
	LoopsChanged = "loops-changed"
	// DefersChanged: a point keeps its pending defers.
	DefersChanged = "defers-changed"
	// CallChanged: a call in progress keeps its function and its arguments.
	CallChanged = "call-changed"
	// TailCall: nothing is added after a recursive call that took over its caller's frame.
	TailCall = "tail-call"
	// DelegateMigrated: the migrate body of a delegate that is compiled in has its like here.
	DelegateMigrated = "delegate-migrated"
	// VariableNew: a variable that is needed at a point was saved there.
	VariableNew = "variable-new"
	// DefinitionsChanged: a variable keeps the statements that set it.
	DefinitionsChanged = "definitions-changed"
	// TypeChanged: a value keeps its type, or its number is widened.
	TypeChanged = "type-changed"
	// FieldRenamed: fields may be dropped or added, but not both at once.
	FieldRenamed = "field-renamed"
	// ConstantsChanged: the constants of a saved type keep their values.
	ConstantsChanged = "constants-changed"
	// NameGone: what snapshots hold by its name is still there under that name.
	NameGone = "name-gone"
	// ClosureChanged: a closure that a snapshot can hold keeps its source.
	ClosureChanged = "closure-changed"
)
