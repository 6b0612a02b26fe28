module github.com/duffgen/duffgen/examples/bench

go 1.26.0

require github.com/duffgen/duffgen v0.0.0

require google.golang.org/protobuf v1.36.12

require github.com/klauspost/compress v1.20.5

require (
	github.com/fxamacker/cbor/v2 v2.10.0
	github.com/philhofer/fwd v1.2.0 // indirect
	github.com/tinylib/msgp v1.6.5
	github.com/x448/float16 v0.8.4 // indirect
)

replace github.com/duffgen/duffgen => ../..
