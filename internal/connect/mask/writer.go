package mask

import (
	"io"
	"strings"
)

// Writer masks a stream, in which a secret may be split across writes. It holds back only an ending that could be
// the start of a secret, so output is not delayed otherwise. It is not safe for concurrent use.
type Writer struct {
	masker *Masker
	to     io.Writer
	held   string
}

// Writer returns a stream that writes to w. Secrets added later apply to it too. Call Flush at the stream's end.
func (m *Masker) Writer(w io.Writer) *Writer { return &Writer{masker: m, to: w} }

func (w *Writer) Write(p []byte) (int, error) {
	forms := w.masker.Forms()
	text := w.held + string(p)
	cut := unfinished(text, forms)
	spans := find(text, forms)
	for len(spans) > 0 && spans[len(spans)-1].end > cut {
		cut = min(cut, spans[len(spans)-1].start) // A whole secret may overlap the unfinished one.
		spans = spans[:len(spans)-1]
	}
	w.held = strings.Clone(text[cut:])
	if err := w.emit(hide(text[:cut], spans)); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Flush writes what is held back. A secret that is split across a Flush is not hidden.
func (w *Writer) Flush() error {
	text := w.held
	w.held = ""
	return w.emit(w.masker.String(text))
}

func (w *Writer) emit(text string) error {
	if text == "" {
		return nil
	}
	_, err := io.WriteString(w.to, text)
	return err
}

// unfinished returns where the longest ending of text that begins a secret starts, or len(text) if there is none.
func unfinished(text string, forms []string) int {
	cut := len(text)
	for _, form := range forms {
		for i := max(0, len(text)-len(form)+1); i < cut; i++ {
			if text[i] == form[0] && strings.HasPrefix(form, text[i:]) {
				cut = i
			}
		}
	}
	return cut
}
