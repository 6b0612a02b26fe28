package driver

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
)

const redrawAfter = 100 * time.Millisecond

// A progress is the last line of a terminal, redrawn in place.
type progress struct {
	terminal io.Writer // nil for none
	drawn    time.Time

	mu    sync.Mutex
	width int
}

func isTerminal(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (p *progress) show(now time.Time, name string, steps int64, elapsed time.Duration) {
	if p.terminal == nil || now.Sub(p.drawn) < redrawAfter {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	line := fmt.Sprintf("%-*s", p.width, fmt.Sprintf("%s: step %d, %v", name, steps, elapsed.Truncate(time.Second)))
	p.drawn, p.width = now, len(line)
	_, _ = io.WriteString(p.terminal, "\r"+line)
}

func (p *progress) erase() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.eraseLocked()
}

func (p *progress) eraseLocked() {
	if p.width > 0 {
		_, _ = io.WriteString(p.terminal, "\r"+strings.Repeat(" ", p.width)+"\r")
		p.width = 0
	}
}

// A sharedScreen is a writer that may lead to the terminal of a progress line.
type sharedScreen struct {
	progress *progress
	to       io.Writer
}

func (s sharedScreen) Write(data []byte) (int, error) {
	s.progress.mu.Lock()
	defer s.progress.mu.Unlock()
	s.progress.eraseLocked()
	return s.to.Write(data)
}
