package tasksdk

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"

	"github.com/tinylib/msgp/msgp"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

// Reply is the body of an answer, with its "type". It is nil for a request that expects none. Its values may be anything
// that encoding/json writes, or a lazyValue, or a list of those.
type Reply map[string]any

// lazyValue is an XCom that is fetched as its reply is written. What it takes of a budget is released after that.
type lazyValue func(*budget.Share) (json.RawMessage, error)

// ErrorReply is the answer that the SDK expects for a few errors, such as VARIABLE_NOT_FOUND, and handles by itself.
func ErrorReply(kind string, detail map[string]any) Reply {
	return Reply{"type": "ErrorResponse", "error": kind, "detail": detail}
}

// mostInMemory is how much of a frame is held in memory.
const mostInMemory = 1 << 20

// frame is the answer to a request: its id, a body and an error. Its length goes first, so all of it is made before any
// is sent. A long one waits in a file, so that this process holds one large value at a time.
type frame struct {
	pending []byte
	file    *os.File
	inFile  int64
}

// send writes an answer. It ignores a failed write: a process that has died is reported by its exit.
func send(socket io.Writer, id int64, reply Reply, failure error) {
	var f frame
	defer f.close()
	if failure == nil {
		failure = f.encode(id, reply, nil)
	}
	if failure != nil {
		f.close()
		// Nothing in this can fail to be encoded.
		_ = f.encode(id, nil, ErrorReply("API_SERVER_ERROR", map[string]any{"status_code": statusOf(failure), "message": failure.Error()}))
	}
	length := binary.BigEndian.AppendUint32(nil, uint32(f.inFile)+uint32(len(f.pending)))
	if f.file == nil {
		_, _ = socket.Write(append(length, f.pending...))
		return
	}
	_, _ = io.Copy(socket, io.MultiReader(bytes.NewReader(length), io.NewSectionReader(f.file, 0, f.inFile), bytes.NewReader(f.pending)))
}

func (f *frame) encode(id int64, body, failure Reply) error {
	f.pending = msgp.AppendInt64(msgp.AppendArrayHeader(nil, 3), id)
	for _, part := range []Reply{body, failure} {
		if part == nil {
			f.pending = msgp.AppendNil(f.pending)
			continue
		}
		f.pending = msgp.AppendMapHeader(f.pending, uint32(len(part)))
		for key, value := range part {
			f.pending = msgp.AppendString(f.pending, key)
			if err := f.add(value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *frame) add(value any) (err error) {
	var text []byte
	var share budget.Share
	defer share.Release()
	switch value := value.(type) {
	case []lazyValue:
		f.pending = msgp.AppendArrayHeader(f.pending, uint32(len(value)))
		for i := 0; i < len(value) && err == nil; i++ {
			err = f.add(value[i])
		}
		return err
	case lazyValue:
		text, err = value(&share)
	default:
		text, err = rawjson.Marshal(value)
	}
	if err != nil {
		return err
	}
	f.pending, err = appendPacked(f.pending, text)
	if err != nil {
		return fmt.Errorf("%w: %w", protocol.ErrRefused, err)
	}
	if len(f.pending) > mostInMemory {
		return f.spill()
	}
	return nil
}

func (f *frame) spill() (err error) {
	if f.file == nil {
		f.file, err = os.CreateTemp("", "baram-reply-")
		if err != nil {
			return err
		}
		_ = os.Remove(f.file.Name()) // It is gone once it is closed.
	}
	f.inFile += int64(len(f.pending))
	if f.inFile > math.MaxUint32-2*mostInMemory {
		return fmt.Errorf(
			"%w: these XComs are over the 4 GiB that the task SDK can be sent at once: read them one by one",
			protocol.ErrRefused,
		)
	}
	_, err = f.file.Write(f.pending)
	f.pending = nil
	return err
}

func (f *frame) close() {
	if f.file != nil {
		_ = f.file.Close()
	}
	*f = frame{}
}

// statusOf gives the status that Airflow's API server would have. Some operators look at it.
func statusOf(err error) int {
	switch {
	case errors.Is(err, protocol.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, protocol.ErrOver):
		return http.StatusConflict
	case errors.Is(err, protocol.ErrRefused):
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}
