//go:build re2go

package lexers

//go:generate re2go --no-version --no-generation-date -i -o peer_re2go.go peer.re
//go:generate gofmt -w peer_re2go.go

func init() { ways = append(ways, way{"Re2go", byRe2go}) }

func byRe2go(in input) (sum digest) {
	padded := in.text[:len(in.text)+1]
	switch in.lexer {
	case "JSON":
		l := peerJSON{in: padded}
		for token, ok := l.next(); ok; token, ok = l.next() {
			sum.add(token)
		}
	case "GoSource":
		l := peerGoSource{in: padded}
		for token, ok := l.next(); ok; token, ok = l.next() {
			sum.add(token)
		}
	case "Log":
		l := peerLog{in: padded}
		for token, ok := l.next(); ok; token, ok = l.next() {
			sum.add(token)
		}
	case "CSV":
		l := peerCSV{in: padded}
		for token, ok := l.next(); ok; token, ok = l.next() {
			sum.add(token)
		}
	case "HTTP":
		l := peerHTTP{in: padded}
		for token, ok := l.next(); ok; token, ok = l.next() {
			sum.add(token)
		}
	}
	return sum
}
