package driver

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/duffgen/duffgen/runtimelib"
)

// countdown follows the generated API, so that the driver is tested apart from the compiler.
type countdown struct {
	runtimelib.Generator[uint8]
	runtimelib.Savable
	left uint8
}

func (c *countdown) Next() (uint8, error) {
	switch c.left {
	case 0:
		return 0, runtimelib.ErrStopIteration
	case 13:
		return 0, errors.New("unlucky")
	case 20:
		return 0, runtimelib.ErrNeedInput
	}
	c.left--
	return c.left + 1, nil
}

func (c *countdown) Send(left uint8) (uint8, error) { c.left = left; return c.Next() }
func (c *countdown) Result() (string, int)          { return "liftoff", 0 }
func (c *countdown) Point() string                  { return "hold" }
func (c *countdown) Release()                       {}
func (c *countdown) MarshalBinary() ([]byte, error) { return []byte{c.left}, nil }

var countdownProgram = Program{
	Name:   "countdown",
	Params: []Param{{Name: "from"}},
	New:    func(from uint8) *countdown { return &countdown{left: from} },
	Restore: func(data []byte) (*countdown, error) {
		if len(data) != 1 {
			return nil, runtimelib.ErrCorrupt
		}
		return &countdown{left: data[0]}, nil
	},
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, syscall.EPIPE }

func TestHowARunEnds(t *testing.T) {
	for name, c := range map[string]struct {
		before, in      string
		limit           int64
		closed          bool
		out, log, after string
		code            int
	}{
		"limit":       {before: "\x05", limit: 2, out: "5\n4\n", after: "\x03"},
		"no items":    {before: "\x05", limit: 0, after: "\x05"},
		"end":         {before: "\x01", limit: -1, out: "1\n", log: `result: ["liftoff",0]`, after: "\x00"},
		"failure":     {before: "\x0e", limit: -1, out: "14\n", log: "unlucky", after: "\x0e", code: exitFailed},
		"empty":       {limit: -1, log: "it is empty", code: exitFailed},
		"damaged":     {before: "xx", limit: -1, log: "damaged", after: "xx", code: exitFailed},
		"closed pipe": {before: "\x05", limit: 2, closed: true, log: "repeats", after: "\x05", code: exitUsage},
		"no reply":    {before: "\x15", limit: -1, out: "21\n", log: "waits for a reply at hold", after: "\x14"},
		"replies":     {before: "\x14", in: "\ufeff20\r\n\r\n7", limit: 1, out: "7\n", after: "\x06"},
		"bad reply":   {before: "\x14", in: "\n-1\n", limit: 1, log: "line 2", after: "\x14", code: exitUsage},
	} {
		t.Run(name, func(t *testing.T) {
			var out, log strings.Builder
			var stdout io.Writer = &out
			if c.closed {
				stdout = closedPipe{}
			}
			s := newSession(countdownProgram, strings.NewReader(c.in), stdout, &log)
			s.limit, s.statePath = c.limit, filepath.Join(t.TempDir(), "state")
			if err := os.WriteFile(s.statePath, []byte(c.before), 0o666); err != nil {
				t.Fatal(err)
			}
			code := s.exitCode(drive[uint8](s))
			after, err := os.ReadFile(s.statePath)
			if err != nil || code != c.code || out.String() != c.out || string(after) != c.after || !strings.Contains(log.String(), c.log) {
				t.Errorf("exit %d, output %q, state %q, %v, log %q\nwant %#v", code, &out, after, err, &log, c)
			}
		})
	}
}
