package plugin

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

// A progress is one line that is rewritten in place. Anywhere but on a terminal it is silent.
type progress struct {
	mu       sync.Mutex
	terminal io.Writer
	width    int
}

func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &progress{terminal: w}
	}
	return &progress{terminal: io.Discard}
}

func (p *progress) show(stage string, done, total int) {
	p.write(fmt.Sprintf("%s: %d of %d", stage, done, total))
}

func (p *progress) clear() { p.write("") }

// write covers the last line with spaces, which needs no escape sequence on any system.
func (p *progress) write(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprint(p.terminal, "\r", line, strings.Repeat(" ", max(p.width-len(line), 0)), "\r")
	p.width = len(line)
}
