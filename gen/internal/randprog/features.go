package randprog

import (
	"fmt"
	"strings"
)

// Features is a set of what programs may hold. Every program may hold ints,
// bools, arrays, structs, if, switch, for, labels, break and continue.
type Features uint32

// The forms of a program. A set needs at least one.
const (
	// Iterators are Go functions that return an iter.Seq.
	Iterators Features = 1 << iota
	// Bodies are specs.
	Bodies
	// PlainFunctions are Go functions that trace where the other forms yield.
	PlainFunctions

	// The rest say what a program of any form may use.

	Widths // integers of several sizes
	Strings
	Slices
	Maps
	Pointers
	TypeSwitches
	Gotos
	RangeFuncs
	AwkwardNames // locals named like builtins, or like the parts of a machine
	Traces
	Helpers // fragments in a body, and functions of the package elsewhere
	Recursion
	Closures
	StoredClosures // reassigned, or kept in slices and structs
	ReturnedClosures
	MethodValues
	Generics
	Defers
	DefersInLoops
	Panics
	// YieldsWhilePanicking lets the defers of a program that panics yield.
	YieldsWhilePanicking
	State
	Receives
	TryYields
	Delegation
	// Fuel gives every program preempt.
	Fuel
	// MaxDepth gives every generator a maxDepth, which some programs go past.
	MaxDepth

	endOfFeatures
)

// The sets for each use.
const (
	// Go is what the Go target must compile and save.
	Go = (endOfFeatures - 1) &^ (PlainFunctions | YieldsWhilePanicking | Fuel | MaxDepth)
	// Heapless is the subset for C.
	Heapless = Bodies | Widths | Gotos | AwkwardNames | Helpers | Defers | State | Receives |
		Recursion | MaxDepth | TryYields | Delegation | Panics
	// Preemptible is for running on fuel.
	Preemptible = Go | PlainFunctions | Fuel

	forms = Iterators | Bodies | PlainFunctions
)

var featureNames = map[string]Features{
	"Iterators": Iterators, "Bodies": Bodies, "PlainFunctions": PlainFunctions, "Widths": Widths,
	"Strings": Strings, "Slices": Slices, "Maps": Maps, "Pointers": Pointers, "TypeSwitches": TypeSwitches,
	"Gotos": Gotos, "RangeFuncs": RangeFuncs, "AwkwardNames": AwkwardNames, "Traces": Traces,
	"Helpers": Helpers, "Recursion": Recursion, "Closures": Closures, "StoredClosures": StoredClosures,
	"ReturnedClosures": ReturnedClosures, "MethodValues": MethodValues, "Generics": Generics,
	"Defers": Defers, "DefersInLoops": DefersInLoops, "Panics": Panics,
	"YieldsWhilePanicking": YieldsWhilePanicking, "State": State, "Receives": Receives,
	"TryYields": TryYields, "Delegation": Delegation, "Fuel": Fuel, "MaxDepth": MaxDepth,
	"Go": Go, "Heapless": Heapless, "Preemptible": Preemptible,
}

// ParseFeatures reads names of features and sets, each of which is added or,
// after a minus sign, removed: "Go,-Panics,-Bodies".
func ParseFeatures(list string) (Features, error) {
	var set Features
	for item := range strings.SplitSeq(list, ",") {
		name, remove := strings.CutPrefix(strings.TrimSpace(item), "-")
		switch named, ok := featureNames[name]; {
		case !ok:
			return 0, fmt.Errorf("no feature is named %q", name)
		case remove:
			set &^= named
		default:
			set |= named
		}
	}
	if set&forms == 0 {
		return 0, fmt.Errorf("%q holds none of Iterators, Bodies and PlainFunctions", list)
	}
	return set, nil
}
