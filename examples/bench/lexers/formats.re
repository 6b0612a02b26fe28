// The rules of formats.duff.yaml, for re2go and for re2c.

/*!rules:re2c:CSV
	* { goto end; }
	"," { continue; }
	"\r"? "\n" { kind = LineEnd; goto found; }
	"-"? [0-9]+ ("." [0-9]+)? { kind = Number; goto found; }
	[^",\r\n\x00]+ { kind = Name; goto found; }
	["] ([^"\x00] | ["]["])* ["] { kind = String; goto found; }
*/

/*!rules:re2c:HTTP
	* { goto end; }
	" " { continue; }
	"\r\n" { kind = LineEnd; goto found; }
	"GET" | "HEAD" | "POST" | "PUT" | "DELETE" | "HTTP/1." [01] { kind = Keyword; goto found; }
	"/" [!-~]* { kind = Address; goto found; }
	('host' | 'accept' | 'cookie' | 'connection' | 'content-length' | 'content-type' | 'user-agent' | 'authorization') ":"
		{ kind = Keyword; inValue = true; goto found; }
	[-A-Za-z0-9]+ ":" { kind = Name; inValue = true; goto found; }
*/

/*!rules:re2c:HTTPValue
	* { goto end; }
	[ \t]+ { continue; }
	[^ \t\r\n\x00] [^\r\n\x00]* { kind = String; goto found; }
	"\r\n" { inValue = false; continue; }
*/
