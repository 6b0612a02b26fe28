package main

// A ratio is the time of one benchmark over that of another. Names with a * stand
// for a row for each benchmark that fits, and then their geometric mean.
type ratio struct {
	over, under string
	// At most one bound is set.
	atLeast, atMost float64
	meanAtLeast     float64
}

// ratios are printed in this order. Those whose benchmarks did not run are left out.
var ratios = []ratio{
	{over: "Nested/Pull", under: "Nested/BodyNext", atLeast: 15},
	{over: "Nested/Pull", under: "Nested/FuncNext", atLeast: 15},
	{over: "Nested/BodyNext", under: "Nested/Lowered", atMost: 1.1},
	{over: "Nested/FuncNext", under: "Nested/Lowered", atMost: 1.1},
	{over: "Nested/BodyNext", under: "Nested/Written"},
	{over: "Nested/Pull", under: "Nested/BodyFill", atLeast: 22},
	{over: "Nested/Pull", under: "Nested/FuncFill", atLeast: 22},
	{over: "Nested/Pull", under: "Nested/BodyAll"},
	{over: "Nested/BodySeq", under: "Nested/PlainSeq", atMost: 1.1},
	{over: "Nested/FuncSeq", under: "Nested/PlainSeq", atMost: 1.1},

	{over: "Fibonacci/Pull", under: "Fibonacci/BodyNext", atLeast: 30},
	{over: "Fibonacci/Pull", under: "Fibonacci/FuncNext", atLeast: 30},
	{over: "Fibonacci/BodyNext", under: "Fibonacci/Lowered", atMost: 1.1},
	{over: "Fibonacci/FuncNext", under: "Fibonacci/Lowered", atMost: 1.1},
	{over: "Fibonacci/BodyNext", under: "Fibonacci/Written"},
	{over: "Fibonacci/Pull", under: "Fibonacci/BodyFill", atLeast: 22},
	{over: "Fibonacci/Pull", under: "Fibonacci/FuncFill", atLeast: 22},
	{over: "Fibonacci/Pull", under: "Fibonacci/BodyAll"},
	{over: "Fibonacci/BodySeq", under: "Fibonacci/PlainSeq", atMost: 1.1},
	{over: "Fibonacci/FuncSeq", under: "Fibonacci/PlainSeq", atMost: 1.1},

	{over: "Defer/Pull", under: "Defer/BodyNext", atLeast: 10},
	{over: "Send/Pull", under: "Send/BodySend", atLeast: 10},

	{over: "Tree/Pull", under: "Tree/Fragment", atLeast: 12},
	{over: "Tree/Pull", under: "Tree/Func", atLeast: 12},
	{over: "Tree/Pull", under: "Tree/YieldFrom", atLeast: 12},
	{over: "Tree/NestedSeq", under: "Tree/Fragment", atLeast: 25},
	{over: "Tree/NestedSeq", under: "Tree/Func", atLeast: 25},
	{over: "Tree/NestedSeq", under: "Tree/YieldFrom", atLeast: 25},
	{over: "Tree/Fragment", under: "Tree/Lowered"},
	{over: "LeftChain/1000000/Lowered", under: "LeftChain/10/Lowered"},
	{over: "LeftChain/1000000/Fragment", under: "LeftChain/10/Fragment"},
	{over: "LeftChain/1000000/Func", under: "LeftChain/10/Func"},
	{over: "LeftChain/1000000/YieldFrom", under: "LeftChain/10/YieldFrom"},
	{over: "RightChain/1000000/Fragment", under: "RightChain/10/Fragment"},
	{over: "RightChain/1000000/Func", under: "RightChain/10/Func"},
	{over: "RightChain/1000000/YieldFrom", under: "RightChain/10/YieldFrom"},

	{over: "Fuel/Hash/Fuelled", under: "Fuel/Hash/Plain", atMost: 1.1},
	{over: "Fuel/Matrix/Fuelled", under: "Fuel/Matrix/Plain", atMost: 1.1},
	{over: "Fuel/Distance/Fuelled", under: "Fuel/Distance/Plain", atMost: 1.1},
	{over: "Fuel/Quicksort/Fuelled", under: "Fuel/Quicksort/Plain", atMost: 1.5},
	{over: "Fuel/Fib/Fuelled", under: "Fuel/Fib/Plain", atMost: 3},

	{over: "Lex/*/Re2go", under: "Lex/*/Fill", atLeast: 1, meanAtLeast: 1.5},
	{over: "Lex/*/Re2go", under: "Lex/*/Next", atLeast: 1},
	{over: "Lex/*/Chunks", under: "Lex/*/Fill", atMost: 1.1},

	{over: "Snapshot/CBOR", under: "Snapshot/Generated", atLeast: 10},
	{over: "Snapshot/CBORArray", under: "Snapshot/Generated"},
	{over: "Snapshot/Msgp", under: "Snapshot/Generated"},
	{over: "Snapshot/Gob", under: "Snapshot/Generated"},

	{over: "State4KiB/Protobuf", under: "State4KiB/Generated", atLeast: 2},
	{over: "State4KiB/Msgp", under: "State4KiB/Generated", atLeast: 2},
	{over: "State4KiB/CBOR", under: "State4KiB/Generated", atLeast: 2},
	{over: "State4KiB/Gob", under: "State4KiB/Generated", atLeast: 2},

	{over: "State1MiB/Protobuf", under: "State1MiB/Generated", atLeast: 2},
	{over: "State1MiB/Msgp", under: "State1MiB/Generated", atLeast: 2},
	{over: "State1MiB/CBOR", under: "State1MiB/Generated", atLeast: 2},
	{over: "State1MiB/Gob", under: "State1MiB/Generated", atLeast: 2},

	{over: "StateRecords/Protobuf", under: "StateRecords/Generated", atLeast: 1},
	{over: "StateRecords/Msgp", under: "StateRecords/Generated", atLeast: 1},
	{over: "StateRecords/CBOR", under: "StateRecords/Generated", atLeast: 1},
	{over: "StateRecords/Gob", under: "StateRecords/Generated", atLeast: 1},

	// Ten times the size: 10 is linear, and the caches add to that.
	{over: "Graph/Nodes/1000000", under: "Graph/Nodes/100000", atMost: 15},
	{over: "Graph/Frames/1000000", under: "Graph/Frames/100000", atMost: 15},
	{over: "Graph/Slices/1000000", under: "Graph/Slices/100000", atMost: 15},
}
