//go:build re2go

package lexers

// The rules of lexers.duff.yaml for re2go, in its fastest form: over bytes, with
// no check of UTF-8, and with a NUL after the input in place of a length test.

/*!re2c
	re2c:yyfill:enable = 0;
	re2c:define:YYCTYPE = byte;
	re2c:define:YYPEEK = "in[pos]";
	re2c:define:YYSKIP = "pos++";
	re2c:define:YYBACKUP = "marker = pos";
	re2c:define:YYRESTORE = "pos = marker";
	d = [0-9];
*/

/*!rules:re2c:JSON
	* { goto end }
	[ \t\r\n]+ { continue }
	[{}[\]:,] { kind = Punctuation; goto found }
	"true" | "false" | "null" { kind = Keyword; goto found }
	"-"? ("0" | [1-9] d*) ("." d+)? ([eE] [+-]? d+)? { kind = Number; goto found }
	["] ([^"\\\x00-\x1f] | [\\] (["\\/bfnrt] | "u" [0-9a-fA-F]{4}))* ["] { kind = String; goto found }
*/

/*!rules:re2c:GoSource
	* { goto end }
	[ \t\r\n]+ { continue }
	"//" [^\n\x00]* | "/" "*" ([^*\x00] | "*"+ [^*/\x00])* "*"+ "/" { kind = Comment; goto found }
	"break" | "case" | "chan" | "const" | "continue" | "default" | "defer" | "else" | "fallthrough" | "for" | "func" | "go" | "goto" |
		"if" | "import" | "interface" | "map" | "package" | "range" | "return" | "select" | "struct" | "switch" | "type" | "var"
		{ kind = Keyword; goto found }
	[A-Za-z_\x80-\xff] [A-Za-z0-9_\x80-\xff]* { kind = Name; goto found }
	d [0-9A-Za-z_]* ("." [0-9A-Za-z_]*)? { kind = Number; goto found }
	["] ([^"\\\n\x00] | [\\] [^\n\x00])* ["] | "`" [^`\x00]* "`" | ['] ([^'\\\n\x00] | [\\] [^\n\x00])+ ['] { kind = String; goto found }
	[(){}[\],;.~] | "..." | [-+/*%&|^<>=!:] "="? | ("<<" | ">>" | "&^") "="? | "&&" | "||" | "<-" | "++" | "--" { kind = Punctuation; goto found }
*/

/*!rules:re2c:Log
	* { goto end }
	[ \t]+ { continue }
	"\n" { kind = LineEnd; goto found }
	d{4} "-" d{2} "-" d{2} "T" d{2} ":" d{2} ":" d{2} ("." d+)? "Z" { kind = Time; goto found }
	d+ "." d+ "." d+ "." d+ { kind = Address; goto found }
	d+ ("." d+)? { kind = Number; goto found }
	"DEBUG" | "INFO" | "WARN" | "ERROR" { kind = Keyword; goto found }
	[A-Za-z_/] [-A-Za-z0-9_./]* { kind = Name; goto found }
	["] ([^"\\\n\x00] | [\\] [^\n\x00])* ["] { kind = String; goto found }
	[-=:,[\]] { kind = Punctuation; goto found }
*/

type peerJSON struct {
	in  []byte
	pos int
}

func (l *peerJSON) next() (Token, bool) {
	in, pos, marker := l.in, l.pos, 0
	for {
		start, kind := pos, Kind(0)
		/*!use:re2c:JSON */
	found:
		l.pos = pos
		return Token{kind, in[start:pos:pos]}, true
	}
end:
	return Token{}, false
}

type peerGoSource struct {
	in  []byte
	pos int
}

func (l *peerGoSource) next() (Token, bool) {
	in, pos, marker := l.in, l.pos, 0
	for {
		start, kind := pos, Kind(0)
		/*!use:re2c:GoSource */
	found:
		l.pos = pos
		return Token{kind, in[start:pos:pos]}, true
	}
end:
	return Token{}, false
}

type peerLog struct {
	in  []byte
	pos int
}

func (l *peerLog) next() (Token, bool) {
	in, pos, marker := l.in, l.pos, 0
	for {
		start, kind := pos, Kind(0)
		/*!use:re2c:Log */
	found:
		l.pos = pos
		return Token{kind, in[start:pos:pos]}, true
	}
end:
	return Token{}, false
}

/*!include:re2c "formats.re" */

type peerCSV struct {
	in  []byte
	pos int
}

func (l *peerCSV) next() (Token, bool) {
	in, pos, marker := l.in, l.pos, 0
	for {
		start, kind := pos, Kind(0)
		/*!use:re2c:CSV */
	found:
		l.pos = pos
		return Token{kind, in[start:pos:pos]}, true
	}
end:
	return Token{}, false
}

type peerHTTP struct {
	in      []byte
	pos     int
	inValue bool
}

func (l *peerHTTP) next() (Token, bool) {
	in, pos, inValue := l.in, l.pos, l.inValue
	for {
		start, kind := pos, Kind(0)
		if inValue {
			/*!use:re2c:HTTPValue */
		} else {
			marker := 0
			/*!use:re2c:HTTP */
		}
	found:
		l.pos, l.inValue = pos, inValue
		return Token{kind, in[start:pos:pos]}, true
	}
end:
	return Token{}, false
}
