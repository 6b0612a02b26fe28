//go:build stubs

package machines

import "github.com/duffgen/duffgen/runtimelib"

// These stand for generated methods while the package is type-checked.

func (*Graph) Next()                             {}
func (*Graph) Throw()                            {}
func (*Graph) Close()                            {}
func (*Graph) Release()                          {}
func (*Graph) Point()                            {}
func (*Graph) Outcome()                          {}
func (*Graph) DuffCodec() (m runtimelib.Machine) { return m }

func (*Child) Next()                             {}
func (*Child) Throw()                            {}
func (*Child) Close()                            {}
func (*Child) Release()                          {}
func (*Child) Point()                            {}
func (*Child) Outcome()                          {}
func (*Child) DuffCodec() (m runtimelib.Machine) { return m }

func (*Generic[T]) Next()                             {}
func (*Generic[T]) Throw()                            {}
func (*Generic[T]) Close()                            {}
func (*Generic[T]) Release()                          {}
func (*Generic[T]) Point()                            {}
func (*Generic[T]) Outcome()                          {}
func (*Generic[T]) DuffCodec() (m runtimelib.Machine) { return m }

func (*inProcess) Next()    {}
func (*inProcess) Throw()   {}
func (*inProcess) Close()   {}
func (*inProcess) Release() {}
func (*inProcess) Point()   {}
func (*inProcess) Outcome() {}
