package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
)

const barWidth = 24

// meter shows progress as lines. On a terminal it also keeps one line below them up to date. Goroutines may share it.
type meter struct {
	mu     sync.Mutex
	out    io.Writer
	live   bool
	status string
}

func newMeter(out io.Writer) *meter {
	_, live := terminalOf(out)
	return &meter{out: out, live: live && os.Getenv("TERM") != "dumb" && os.Getenv("CI") == ""}
}

// line adds a line that stays.
func (m *meter) line(format string, args ...any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.draw(printable(fmt.Sprintf(format, args...)) + "\n")
}

// update replaces the live line. An empty status removes it.
func (m *meter) update(status string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.status = printable(status)
	m.draw("")
}

func (m *meter) draw(lines string) {
	if !m.live {
		fmt.Fprint(m.out, lines)
		return
	}
	// With wrapping off, a long status stays on the one line that the next draw erases.
	fmt.Fprintf(m.out, "\r\x1b[K%s\x1b[?7l%s\x1b[?7h", lines, m.status)
}

func bar(done, total int) string {
	filled := min(barWidth*done/max(total, 1), barWidth)
	return fmt.Sprintf("[%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat("-", barWidth-filled), done, total)
}
