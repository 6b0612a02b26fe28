package runtimelib

// A Machine is a generator as the snapshot codec sees it. Generated DuffCodec
// methods return one, so that a parent can save a generator of any package.
type Machine struct{}
