package python

import (
	"bufio"
	"encoding/json"
	"errors"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// streamed is an answer that is a list, whose items are made and sent one at a time.
type streamed struct {
	count int
	// item returns JSON on one line. What it takes of a budget is released once the item is sent.
	item func(i int, share *budget.Share) ([]byte, error)
}

// reply writes the line that answers a call. It ignores failed writes: a fork that has died is reported by its exit.
func reply(out *bufio.Writer, value any, err error) {
	_, _ = out.WriteString(`{"value":`)
	if list, ok := value.(streamed); ok {
		err = list.write(out)
	} else {
		err = writeValue(out, value, err)
	}
	if err != nil { // The SDK looks for an error first, so it may follow half a list.
		message, _ := json.Marshal(err.Error())
		_, _ = out.WriteString(`,"kind":"` + kindOf(err) + `","error":` + string(message))
	}
	_, _ = out.WriteString("}\n")
	_ = out.Flush()
}

// writeValue writes null in place of a value that came with an error, or that JSON cannot hold.
func writeValue(out *bufio.Writer, value any, err error) error {
	var encoded []byte
	if err == nil {
		encoded, err = json.Marshal(value)
	}
	if err != nil {
		encoded = []byte("null")
	}
	_, _ = out.Write(encoded)
	return err
}

func (s streamed) write(out *bufio.Writer) (err error) {
	_ = out.WriteByte('[')
	for i := 0; i < s.count && err == nil; i++ {
		err = s.writeItem(out, i)
	}
	_ = out.WriteByte(']')
	return err
}

func (s streamed) writeItem(out *bufio.Writer, i int) error {
	var share budget.Share
	defer share.Release()
	encoded, err := s.item(i, &share)
	if err != nil {
		return err
	}
	share.ReleaseSoon()
	if i > 0 {
		_ = out.WriteByte(',')
	}
	_, err = out.Write(encoded)
	return err
}

// kindOf names the exception that the SDK raises for an error.
func kindOf(err error) string {
	switch {
	case errors.Is(err, protocol.ErrNotFound):
		return "not_found"
	case errors.Is(err, protocol.ErrRunExists):
		return "run_exists"
	}
	return ""
}
