package runner

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/baram-dev/baram/internal/connect/mask"
)

// shipped writes text in pieces of random sizes, and returns the chunks that the server gets.
func shipped(t *testing.T, limit int, text string, secrets ...string) (chunks []string) {
	var masker mask.Masker
	masker.Add(secrets...)
	log := newLog(&masker, limit, limit, t.TempDir(), func(seq int, chunk []byte) error {
		if seq != len(chunks) {
			t.Errorf("chunk %d has the number %d", len(chunks), seq)
		}
		chunks = append(chunks, string(chunk))
		return nil
	})
	random := rand.New(rand.NewPCG(1, uint64(len(text))))
	for len(text) > 0 {
		n := min(len(text), 1+random.IntN(300))
		_, _ = log.Write([]byte(text[:n]))
		text = text[n:]
	}
	log.close()
	return chunks
}

func TestLogKeepsBothEnds(t *testing.T) {
	const limit = 1000
	var numbers strings.Builder
	for i := range 3000 {
		fmt.Fprint(&numbers, i, " ")
	}
	for _, size := range []int{0, limit, limit + 1, 2 * limit, 2*limit + 1, 3 * limit, 9876} {
		text := numbers.String()[:size]
		lines := strings.Split(strings.Join(shipped(t, limit, text), ""), "\n")
		want := []string{text[:min(size, limit)]}
		if size > limit {
			want = append(want, "The log has reached 1000 bytes. Its last 1000 bytes follow when the task ends.")
			if size > 2*limit {
				want = append(want, fmt.Sprint(size-2*limit, " bytes of the log are dropped here."))
			}
			want = append(want, text[max(limit, size-limit):])
		}
		for i, line := range lines {
			if _, warning, ok := strings.Cut(line, "WARNING - "); ok {
				lines[i] = warning
			}
		}
		if got, want := strings.Join(lines, "\n"), strings.Join(want, "\n"); got != want {
			t.Errorf("of %d bytes the log has\n%s\nwant\n%s", size, got, want)
		}
	}
}

func TestLogMasksBeforeItCuts(t *testing.T) {
	log := strings.Join(shipped(t, 1001, strings.Repeat("<QQQQZZZZ>", 5000), "QQQQZZZZ"), "")
	if strings.ContainsAny(log, "QZ") || !strings.HasPrefix(log, "<***>") || !strings.HasSuffix(log, "<***>") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestLogChunksAreWholeText(t *testing.T) {
	text := strings.Repeat("바람", chunkSize/2)
	chunks := shipped(t, 1<<30, text+"\xff")
	for i, chunk := range chunks {
		if !utf8.ValidString(chunk) || len(chunk) > chunkSize {
			t.Errorf("chunk %d has %d bytes, or is not UTF-8", i, len(chunk))
		}
	}
	if strings.Join(chunks, "") != text+"\uFFFD" {
		t.Error("the chunks do not add up to the text")
	}
}

func TestLogHoldsNothingOfAGibibyte(t *testing.T) {
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	var masker mask.Masker
	masker.Add("hunter2")
	const limit = 32 << 20
	sent, block := 0, bytes.Repeat([]byte("0123456789abcdef"), 4096) // One line without end.
	before := live()
	log := newLog(&masker, limit, limit, t.TempDir(), func(_ int, chunk []byte) error {
		sent += len(chunk)
		return nil
	})
	for range 1 << 30 / len(block) {
		_, _ = log.Write(block)
	}
	grown := live() - before
	log.close()
	if grown > 4<<20 || sent < 2*limit || sent > 2*limit+1000 {
		t.Errorf("the heap grew by %d bytes, and %d were sent", grown, sent)
	}
}
